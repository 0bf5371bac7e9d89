/* The parts of `zefill bench`: rows.c lists the work, timer.c times it, report.c prints it. */
#ifndef ZEFILL_CLI_BENCH_H
#define ZEFILL_CLI_BENCH_H

#include "../job.h"

typedef enum { FLUSH_READ, FLUSH_WRITE, FLUSH_NONE } flush_t;
extern const char *const flush_names[];
extern const char *const store_names[];

enum { MAX_RUNS = 99 };

typedef struct {
    unsigned runs;
    unsigned shrink; /* the built-in sizes are divided by this */
    flush_t flush;
    size_t flush_bytes;
    bool driver_fill;
    bool json;
} settings_t;

typedef struct {
    const char *group;
    char name[128];
    job_t job;
    size_t bytes; /* what the rate is counted in: the bytes written, or the floor for padding */
} row_t;

typedef struct {
    row_t *items;
    size_t count;
} rows_t;

/* The set of built-in groups in a list such as "zero,pad". Dies on an unknown name. */
unsigned rows_parse_groups(const char *names);
void rows_add_groups(rows_t *rows, unsigned groups, const device_t *device, unsigned shrink);
void rows_add_problems(rows_t *rows, const char *path);

/* In microseconds. */
typedef struct {
    double median, min, max;
} timing_t;

typedef struct {
    const device_t *device;
    const settings_t *settings;
    job_t flush;
    ze_event_pool_handle_t pool;
    ze_event_handle_t events[MAX_RUNS + 1][2];
} bench_timer_t;

void timer_open(bench_timer_t *timer, const device_t *device, const settings_t *settings);
void timer_close(bench_timer_t *timer);

/* Times a row whose job is allocated, or else zeCommandListAppendMemoryFill of as many bytes. */
timing_t timer_measure(const bench_timer_t *timer, const row_t *row, bool driver_fill);

typedef enum { ROW_OK, ROW_SKIPPED, ROW_FAILED } status_t;

typedef struct {
    status_t status;
    text_t reason;
    timing_t zefill, driver_fill; /* 0 where not measured */
} result_t;

void report_begin(const device_t *device, const settings_t *settings, double empty_us);
/* `previous` is the row reported last, or NULL. */
void report_row(const settings_t *settings, const row_t *row, const row_t *previous,
                const result_t *result);
void report_end(const settings_t *settings);

#endif
