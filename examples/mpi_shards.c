/* Each MPI rank starts its own part of a small mixture of experts, from one table, in one call and
 * with no communication. The model is the same for any number of ranks:
 *
 *   mpiexec -n 3 ./mpi_shards
 *
 * The attention's matrices are split between the ranks, and each expert lives on one rank. */
#include <mpi.h>

#include "runtime.h"

enum { WIDTH = 37, HIDDEN = 101, EXPERTS = 8, TENSORS = 2 + 2 * EXPERTS };
enum { ELEMENTS = WIDTH * HIDDEN, BY_EXPERT = -1 };

struct tensor {
    int64_t dims[2];
    int split_dim; /* or BY_EXPERT */
};

static struct tensor tensor_numbered(int number)
{
    const struct tensor table[] = {
        {{WIDTH, HIDDEN}, 1}, /* the attention's input, by columns */
        {{HIDDEN, WIDTH}, 0}, /* its output, by rows */
        {{WIDTH, HIDDEN}, BY_EXPERT},
        {{HIDDEN, WIDTH}, BY_EXPERT},
    };
    return table[number < 2 ? number : 2 + number % 2];
}

/* A tensor's stream follows its number in the model, and not its place in a rank's batch. */
static zefill_random_t weights_of(int number)
{
    return (zefill_random_t){ZEFILL_NORMAL, .seed = 7, .subsequence = number, .stddev = 0.02};
}

/* What an entry of the batch points to. */
struct shard {
    struct tensor whole;
    int64_t origin[2];
    zefill_layout_t layout;
    zefill_random_t random;
};

/* Returns false if the rank has no part of the tensor. */
static bool find_shard(struct shard *out, int number, int rank, int ranks)
{
    *out = (struct shard){tensor_numbered(number), .random = weights_of(number)};
    int64_t dims[] = {out->whole.dims[0], out->whole.dims[1]};
    int split = out->whole.split_dim;
    if (split != BY_EXPERT) {
        out->origin[split] = dims[split] * rank / ranks;
        dims[split] = dims[split] * (rank + 1) / ranks - out->origin[split];
    }
    CHECK(zefill_layout_from_tag(&out->layout, ZEFILL_F32, 2, dims, "ab"));
    return split != BY_EXPERT || (number / 2 - 1) % ranks == rank;
}

/* Starts this rank's tensors on a device, and copies them to their places in `model`. */
static void start_shards(uint32_t model[TENSORS][ELEMENTS], int rank, int ranks)
{
    static struct shard shards[TENSORS];
    static uint32_t values[TENSORS][ELEMENTS];
    struct runtime rt = runtime_open(rank);
    zefill_init_t entries[TENSORS];
    int count = 0;
    for (int number = 0; number < TENSORS; number++) {
        struct shard *shard = &shards[count];
        if (find_shard(shard, number, rank, ranks))
            entries[count++] = (zefill_init_t){
                runtime_alloc(&rt, sizeof *values), &shard->layout,          &shard->random,
                .whole_dims = shard->whole.dims,    .origin = shard->origin, .own_stream = 1};
    }
    CHECK(zefill_init_batch(rt.zefill, rt.list, entries, count, NULL, 0, NULL));

    CHECK(zeCommandListAppendBarrier(rt.list, NULL, 0, NULL));
    for (int i = 0; i < count; i++)
        CHECK(zeCommandListAppendMemoryCopy(rt.list, values[i], entries[i].ptr, sizeof *values,
                                            NULL, 0, NULL));
    CHECK(zeCommandListClose(rt.list));
    runtime_run(&rt);
    for (int i = 0; i < count; i++) {
        const struct shard *shard = &shards[i];
        int64_t columns = shard->layout.dims[1];
        for (int64_t k = 0; k < shard->layout.dims[0] * columns; k++) {
            int64_t row = shard->origin[0] + k / columns, column = shard->origin[1] + k % columns;
            model[shard->random.subsequence][row * shard->whole.dims[1] + column] = values[i][k];
        }
        CHECK(zeMemFree(rt.context, entries[i].ptr));
    }
    runtime_close(&rt);
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    static uint32_t model[TENSORS][ELEMENTS], expected[ELEMENTS];
    start_shards(model, rank, ranks);

    /* The rest only checks. What a rank does not hold is 0, so OR gathers the shards. */
    MPI_Allreduce(MPI_IN_PLACE, model, TENSORS * ELEMENTS, MPI_UINT32_T, MPI_BOR, MPI_COMM_WORLD);
    uint32_t checksum = 0, wrong = 0;
    for (int number = 0; number < TENSORS; number++) {
        zefill_random_t weights = weights_of(number);
        CHECK(zefill_fill_random_host(expected, ZEFILL_F32, ELEMENTS, &weights));
        for (int i = 0; i < ELEMENTS; i++) {
            checksum = checksum * 31 + model[number][i];
            wrong += model[number][i] != expected[i];
        }
    }
    if (rank == 0)
        printf("ranks %d, checksum %08x, %u values differ from the host's\n", ranks, checksum,
               wrong);
    MPI_Finalize();
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
