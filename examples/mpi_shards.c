/* Each MPI rank fills its own columns of one weight matrix, with no communication. The matrix is
 * the same for any number of ranks:
 *
 *   mpiexec -n 3 ./mpi_shards
 */
#include <mpi.h>

#include "runtime.h"

enum { ROWS = 37, COLUMNS = 101 };

static const zefill_random_t weights = {.distribution = ZEFILL_NORMAL, .stddev = 0.02, .seed = 7};

/* Fills columns `first` to `end` on a device, and copies them to `out`. */
static void fill_columns(uint32_t *out, int rank, int first, int end)
{
    /* The layout is column-major. The values depend on the logical index alone. */
    zefill_layout_t shard;
    CHECK(zefill_layout_from_tag(&shard, ZEFILL_F32, 2, (int64_t[]){ROWS, end - first}, "ba"));
    size_t bytes = zefill_layout_bytes(&shard);

    struct runtime rt = runtime_open(rank);
    void *memory = runtime_alloc(&rt, bytes);
    const int64_t whole[] = {ROWS, COLUMNS}, origin[] = {0, first};
    CHECK(zefill_fill_random_shard(rt.zefill, rt.list, memory, &shard, whole, origin, &weights,
                                   NULL, 0, NULL));
    CHECK(zeCommandListAppendBarrier(rt.list, NULL, 0, NULL));
    CHECK(zeCommandListAppendMemoryCopy(rt.list, out, memory, bytes, NULL, 0, NULL));
    CHECK(zeCommandListClose(rt.list));
    runtime_run(&rt);
    CHECK(zeMemFree(rt.context, memory));
    runtime_close(&rt);
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    static uint32_t matrix[COLUMNS][ROWS], expected[ROWS][COLUMNS];
    int first = COLUMNS * rank / ranks, end = COLUMNS * (rank + 1) / ranks;
    if (first < end)
        fill_columns(matrix[first], rank, first, end);

    /* The rest only checks. A rank's other columns are 0, so OR gathers the shards. */
    MPI_Allreduce(MPI_IN_PLACE, matrix, ROWS * COLUMNS, MPI_UINT32_T, MPI_BOR, MPI_COMM_WORLD);
    CHECK(zefill_fill_random_host(expected, ZEFILL_F32, ROWS * COLUMNS, &weights));
    uint32_t checksum = 0, wrong = 0;
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            checksum = checksum * 31 + matrix[column][row];
            wrong += matrix[column][row] != expected[row][column];
        }
    }
    if (rank == 0)
        printf("ranks %d, checksum %08x, %u values differ from the host's\n", ranks, checksum,
               wrong);
    MPI_Finalize();
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
