/* Zero-pad on a file of problems. Each line holds types, a tag and dims: s8,f16 aBcd16b 2x9x7x7 */
#include "check.h"
#include "groups.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n"

typedef struct {
    int passed, failed;
} tally_t;

static zefill_dtype_t parse_dtype(const char *name)
{
    for (zefill_dtype_t dtype = ZEFILL_F64; zefill_dtype_name(dtype); dtype++)
        if (strcasecmp(name, zefill_dtype_name(dtype)) == 0)
            return dtype;
    return 0;
}

/* Returns the number of dims, or 0 if `text` is malformed. */
static int parse_dims(char *text, int64_t *dims)
{
    for (int ndims = 0; ndims < ZEFILL_MAX_DIMS; text++) {
        const char *start = text;
        dims[ndims++] = strtoll(start, &text, 10);
        if (text == start || *text != 'x')
            return text != start && !*text ? ndims : 0;
    }
    return 0;
}

/* Returns what went wrong, or NULL. */
static const char *run_case(const char *type, const char *tag, int ndims, const int64_t *dims)
{
    zefill_layout_t layout;
    if (!parse_dtype(type))
        return "there is no such type";
    if (zefill_layout_from_tag(&layout, parse_dtype(type), ndims, dims, tag) != ZE_RESULT_SUCCESS)
        return zefill_last_error();
    if (reference_bytes(&layout) > gpu.properties.maxMemAllocSize - 2 * GUARD_BYTES)
        return "the device cannot allocate it";
    buffer_t buffer = buffer_new(reference_bytes(&layout), 0, POISON_FF);
    ze_command_list_handle_t list = list_new();
    ze_result_t result = append_tensor_op(ZERO_PAD, list, buffer.ptr, &layout, 0);
    list_run(list);
    expect_tensor_op(ZERO_PAD, buffer.expected, &layout, 0);
    const char *failure = result != ZE_RESULT_SUCCESS ? zefill_last_error()
                          : buffer_matches(&buffer)   ? NULL
                                                      : "wrong bytes";
    buffer_free(&buffer);
    return failure;
}

static void run_line(char *line, const char *path, int number, tally_t *tally)
{
    line[strcspn(line, "#")] = '\0';
    char *rest = NULL, *types = strtok_r(line, BLANKS, &rest);
    if (!types)
        return;
    char *tag = strtok_r(NULL, BLANKS, &rest), *dims_text = strtok_r(NULL, BLANKS, &rest);
    int64_t dims[ZEFILL_MAX_DIMS];
    int ndims = dims_text && !strtok_r(NULL, BLANKS, &rest) ? parse_dims(dims_text, dims) : 0;
    if (!ndims) {
        fprintf(stderr, "%s:%d: expected types, a tag and dims, such as f16 aBcd16b 2x9x7x7\n",
                path, number);
        tally->failed++;
        return;
    }
    for (char *type = strtok_r(types, ",", &rest); type; type = strtok_r(NULL, ",", &rest)) {
        const char *failure = run_case(type, tag, ndims, dims);
        if (failure)
            fprintf(stderr, "%s:%d: %s %s %s: %s\n", path, number, type, tag, dims_text, failure);
        ++*(failure ? &tally->failed : &tally->passed);
        if ((tally->passed + tally->failed) % 1000 == 0)
            fprintf(stderr, "%d cases so far\n", tally->passed + tally->failed);
    }
}

int run_problems(const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file) {
        fprintf(stderr, "%s: %s\n", path, strerror(errno));
        return 1;
    }
    tally_t tally = {0};
    char *line = NULL;
    size_t capacity = 0;
    for (int number = 1; getline(&line, &capacity, file) >= 0; number++)
        run_line(line, path, number, &tally);
    free(line);
    fclose(file);
    printf("%d of %d cases passed\n", tally.passed, tally.passed + tally.failed);
    return tally.passed ? tally.failed : 1;
}
