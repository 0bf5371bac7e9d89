/* oneDNN's answers, from version 2 or 3, in zefill's types. */
#ifndef TESTS_CONFORMANCE_ONEDNN_ORACLE_H
#define TESTS_CONFORMANCE_ONEDNN_ORACLE_H

#include <zefill/zefill.h>

typedef struct {
    const char *name;
    int value;
    bool is_alias;
} oracle_tag_t;

/* Every format tag in oneDNN's header. */
extern const oracle_tag_t oracle_tags[];
extern const size_t oracle_tag_count;

/* A dense tensor, or with `origin` a view into one. */
typedef struct {
    const oracle_tag_t *tag;
    zefill_dtype_t dtype; /* S8, F16 or F32 */
    int ndims;
    const int64_t *dims;
    const int64_t *origin, *view_dims;
} oracle_tensor_t;

/* Sets `*bytes` to the size of the dense tensor. Returns false if oneDNN refuses. */
bool oracle_layout(const oracle_tensor_t *tensor, zefill_layout_t *out, size_t *bytes);

/* Runs oneDNN's own zero padding, on host memory. */
void oracle_zero_pad(const oracle_tensor_t *tensor, void *data);

#endif
