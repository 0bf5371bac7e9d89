/* The work that `zefill bench` times, in named groups of rows. */
#ifndef ZEFILL_CLI_ROWS_H
#define ZEFILL_CLI_ROWS_H

#include "../job.h"

typedef struct {
    const char *group;
    char name[128];
    job_t job;
    size_t bytes; /* floor_bytes(), once the job is allocated */
} row_t;

typedef struct {
    row_t *items;
    size_t count;
    /* For the rows that are being added: */
    const char *group;
    const device_t *device;
    unsigned shrink;
} rows_t;

/* The set of built-in groups in a list such as "zero,pad". Dies on an unknown name. */
unsigned rows_parse_groups(const char *names);
void rows_add_groups(rows_t *rows, unsigned groups);

/* A job on 1 GiB, or on what stands for it. */
job_t flat_job(const rows_t *rows, const char *operation, zefill_dtype_t dtype);

void rows_add(rows_t *rows, const char *name, job_t job);

/* Adds built-in problems, which shrink. */
void rows_add_lines(rows_t *rows, const char *lines);

/* Adds a user's problems, which do not. `operation` is for the lines that name none. */
void rows_add_file(rows_t *rows, const char *path, const operation_t *operation);

/* Whether all that an operation needs to know is one layout. */
bool takes_one_layout(const operation_t *operation);

/* The operation that a user names. Dies as in words.h unless it takes one layout. */
const operation_t *parse_operation(const char *name, const char *where);

/* By zefill_distribution_t. It ends with NULL. */
extern const char *const distribution_names[];

/* Ordinary parameters for a pairing of distribution and type. */
zefill_random_t plain_random(zefill_distribution_t distribution, zefill_dtype_t dtype);

/* The same with narrower draws, and with no more integers than those can choose among. */
zefill_random_t with_draw_bits(zefill_random_t random, uint32_t draw_bits);

/* Such as "normal bf16, 16-bit draws" for the shape "bf16". */
text_t random_name(const zefill_random_t *random, const char *shape);

/* Whether the library takes that pairing. If not, zefill_last_error() says why. */
bool can_draw(const zefill_random_t *random, zefill_dtype_t dtype);

#endif
