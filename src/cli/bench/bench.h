/* The parts of `zefill bench`: groups.c and rows.c list the work, measure.c checks it, timer.c
 * times it, and print.c prints it. */
#ifndef ZEFILL_CLI_BENCH_H
#define ZEFILL_CLI_BENCH_H

#include "rows.h"

typedef enum { FLUSH_READ, FLUSH_WRITE, FLUSH_NONE, FLUSH_DEFAULT } flush_t;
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
    bool quiet; /* show no progress */
} settings_t;

extern const settings_t default_settings;

/* Sets `flush_bytes`, and those of `runs`, `shrink` and `flush` that are still the default. */
void settings_suit_device(settings_t *settings, const device_t *device);

/* Says on stderr that row `index` has begun. On a terminal, progress_end() wipes that. */
void progress_begin(const rows_t *rows, size_t index);
void progress_end(void);

/* How many kernels this program has appended, the library's included. On Windows it stays 0. */
extern unsigned launches_so_far;

/* The piece in which a device's caches write to memory. */
typedef struct {
    size_t bytes;
    const char *name; /* in the plural */
} write_unit_t;

write_unit_t write_unit(const device_t *device);

/* The bytes in the units that an allocated job stores to. For a large tensor it is an estimate,
 * from an even sample of the units. */
size_t floor_bytes(const job_t *job, write_unit_t unit);

/* All 0 where not measured. */
typedef struct {
    double median_us, min_us, max_us;
    double host_us; /* the median time to append the work */
    unsigned launches;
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

/* Appends some work, and dies if it cannot. `signal` is NULL unless the work is one command. */
typedef void work_t(const device_t *device, const void *what, ze_event_handle_t signal);

timing_t timer_measure(const bench_timer_t *timer, work_t *work, const void *what,
                       bool is_one_command);

typedef enum { ROW_OK, ROW_SKIPPED, ROW_FAILED } status_t;

typedef struct {
    status_t status;
    text_t reason;
    timing_t zefill, flat, driver_fill;
} result_t;

/* Runs the row on poisoned memory, checks it, and times it if it is right. Sets `row->bytes`. */
result_t measure_row(const bench_timer_t *timer, row_t *row);

/* Measures and prints the rows. Returns how many failed. */
size_t bench_rows(const bench_timer_t *timer, const rows_t *rows);

void print_begin(const device_t *device, const settings_t *settings, double empty_us);
/* `previous` is the row printed last, or NULL. */
void print_row(const settings_t *settings, const row_t *row, const row_t *previous,
               const result_t *result);
void print_end(const device_t *device, const settings_t *settings);

#endif
