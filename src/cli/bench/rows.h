/* The work that `zefill bench` times, in named groups of rows. */
#ifndef ZEFILL_CLI_ROWS_H
#define ZEFILL_CLI_ROWS_H

#include "../job.h"

typedef struct {
    const char *group;
    char name[128];
    job_t job;
    bool is_singly; /* the job's work in single calls */
    size_t bytes;   /* floor_bytes(), once the job is allocated */
} row_t;

typedef struct {
    row_t *items;
    size_t count;
    /* For the rows that are being added: */
    const char *group;
    const device_t *device;
    unsigned shrink, seed;
} rows_t;

/* The set of built-in groups in a list such as "zero,pad". Dies on an unknown name. */
unsigned rows_parse_groups(const char *names);
void rows_add_groups(rows_t *rows, unsigned groups);

/* The operation that a user names for a problem file. Dies unless it takes just one layout. */
const operation_t *rows_parse_operation(const char *name);
void rows_add_problems(rows_t *rows, const char *path, const operation_t *operation);

/* ---- For the files that define the groups ---- */

void rows_add(rows_t *rows, const char *name, job_t job);

/* The job, and then the same work in single calls. */
void rows_add_pair(rows_t *rows, const char *name, job_t job);

/* Whether all that an operation needs to know is one layout. */
bool takes_one_layout(const operation_t *operation);

typedef struct {
    zefill_dtype_t dtype;
    const char *tag, *dims;
} shape_t;

/* The layout at `factor` times its size, shrunk as the run asks. */
zefill_layout_t scaled_layout(const rows_t *rows, shape_t shape, int factor);

/* A job on 1 GiB, or on what stands for it. */
job_t flat_job(const rows_t *rows, const char *operation, zefill_dtype_t dtype);

/* A row that fills that much with random data. */
void add_pairing(rows_t *rows, zefill_distribution_t distribution, zefill_dtype_t dtype);

/* A row that zeroes the padding, if there is any, and one that fills the data. */
void add_constants(rows_t *rows, const char *name, const zefill_layout_t *layout);

/* "f16 nChw16c 1x3x8x8" */
text_t shape_text(const char *tag, const zefill_layout_t *layout);

/* Ordinary parameters for a pairing of distribution and type. */
zefill_random_t plain_random(zefill_distribution_t distribution, zefill_dtype_t dtype);
const char *distribution_name(zefill_distribution_t distribution);

typedef void group_t(rows_t *rows);
group_t add_zero, add_patterns, add_random, add_draws, add_modes; /* flat_rows.c */
group_t add_pad, add_pad10, add_tensor, add_cliffs, add_layouts;  /* tensor_rows.c */
group_t add_constant_tags, add_random_tags;                       /* tag_rows.c */
group_t add_batch, add_models, add_serving;                       /* batch_rows.c */

#endif
