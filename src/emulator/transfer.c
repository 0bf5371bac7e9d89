/* The appends that copy and fill memory. */
#include "appends.h"
#include "device.h"
#include "list.h"

#include <string.h>

/* One side of a copy. */
struct rows {
    char *start;
    size_t pitch, slice_pitch;
};

struct copy {
    struct rows to, from;
    size_t width, height, depth;
};

struct fill {
    char *start;
    size_t size, pattern_size;
    char pattern[2 * MAX_PATTERN_BYTES]; /* twice over, so that every rotation is in it */
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Memory that the context does not know, such as malloc's, has no bounds to check. */
static bool overruns(ze_context_handle_t context, const char *start, size_t size)
{
    struct allocation allocation;
    return allocation_find(context, start, &allocation) &&
           size > allocation.size - (size_t)(start - allocation.base);
}

static bool overlap(const char *a, const char *b, size_t size)
{
    return smaller((uintptr_t)a - (uintptr_t)b, (uintptr_t)b - (uintptr_t)a) < size;
}

static char *row(const struct rows *rows, size_t y, size_t z)
{
    return rows->start + y * rows->pitch + z * rows->slice_pitch;
}

static bool run_copy(const struct run *run, const void *payload)
{
    const struct copy *copy = payload;
    for (size_t z = 0; z < copy->depth; z++) {
        for (size_t y = 0; y < copy->height; y++) {
            char *to = row(&copy->to, y, z), *from = row(&copy->from, y, z);
            /* The append checked a region's first row only. */
            if (overlap(to, from, copy->width)) {
                report("a row of a region copy overlaps its source");
                return false;
            }
            if (!backend_copy(to, from, copy->width, run->span))
                return false;
        }
    }
    return true;
}

static size_t extent(const struct copy *copy, const struct rows *rows)
{
    if (!copy->width || !copy->height)
        return 0;
    return (size_t)(row(rows, copy->height - 1, copy->depth - 1) - rows->start) + copy->width;
}

static ze_result_t append_rows(ze_command_list_handle_t list, const struct copy *copy,
                               struct events events)
{
    if (!copy->to.start || !copy->from.start)
        return ZE_RESULT_ERROR_INVALID_NULL_POINTER;
    if (overruns(list->context, copy->to.start, extent(copy, &copy->to)) ||
        overruns(list->context, copy->from.start, extent(copy, &copy->from)))
        return ZE_RESULT_ERROR_INVALID_SIZE;
    if (overlap(copy->to.start, copy->from.start, copy->width))
        return ZE_RESULT_ERROR_OVERLAPPING_REGIONS;
    const struct command command = {
        .action = run_copy, .payload = copy, .payload_bytes = sizeof *copy, .events = events};
    return list_append(list, &command);
}

static ze_result_t append_copy(ze_command_list_handle_t list, void *to, const void *from,
                               size_t size, ze_event_handle_t signal, uint32_t wait_count,
                               ze_event_handle_t *waits)
{
    const struct copy copy = {{.start = to}, {.start = (char *)from}, size, 1, 1};
    return append_rows(list, &copy, (struct events){signal, wait_count, waits});
}

static ze_result_t append_copy_from_context(ze_command_list_handle_t list, void *to,
                                            ze_context_handle_t context, const void *from,
                                            size_t size, ze_event_handle_t signal,
                                            uint32_t wait_count, ze_event_handle_t *waits)
{
    return append_copy(list, to, from, size, signal, wait_count, waits);
}

/* A depth of 0 marks a 2D region, whose slice pitch is ignored. */
static struct rows region_rows(const void *base, const ze_copy_region_t *region, size_t pitch,
                               size_t slice_pitch)
{
    struct rows rows = {(char *)base, pitch, region->depth ? slice_pitch : 0};
    if (base)
        rows.start = row(&rows, region->originY, region->originZ) + region->originX;
    return rows;
}

static ze_result_t append_copy_region(ze_command_list_handle_t list, void *to,
                                      const ze_copy_region_t *to_region, uint32_t to_pitch,
                                      uint32_t to_slice_pitch, const void *from,
                                      const ze_copy_region_t *region, uint32_t from_pitch,
                                      uint32_t from_slice_pitch, ze_event_handle_t signal,
                                      uint32_t wait_count, ze_event_handle_t *waits)
{
    if (to_region->width != region->width || to_region->height != region->height ||
        to_region->depth != region->depth)
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    const struct copy copy = {
        .to = region_rows(to, to_region, to_pitch, to_slice_pitch),
        .from = region_rows(from, region, from_pitch, from_slice_pitch),
        .width = region->width,
        .height = region->height,
        .depth = region->depth ? region->depth : 1,
    };
    return append_rows(list, &copy, (struct events){signal, wait_count, waits});
}

static bool run_fill(const struct run *run, const void *payload)
{
    const struct fill *fill = payload;
    return backend_fill(run->context, fill->start, fill->size, fill->pattern, fill->pattern_size,
                        run->span);
}

static ze_result_t append_fill(ze_command_list_handle_t list, void *start, const void *pattern,
                               size_t pattern_size, size_t size, ze_event_handle_t signal,
                               uint32_t wait_count, ze_event_handle_t *waits)
{
    if (!start || !pattern)
        return ZE_RESULT_ERROR_INVALID_NULL_POINTER;
    if (!pattern_size || pattern_size > engines[list->ordinal].maxMemoryFillPatternSize ||
        pattern_size & (pattern_size - 1) || overruns(list->context, start, size))
        return ZE_RESULT_ERROR_INVALID_SIZE;
    struct fill fill = {.start = start, .size = size, .pattern_size = pattern_size};
    memcpy(fill.pattern, pattern, pattern_size);
    memcpy(fill.pattern + pattern_size, pattern, pattern_size);
    const struct command command = {
        .action = run_fill,
        .payload = &fill,
        .payload_bytes = sizeof fill,
        .events = {signal, wait_count, waits},
    };
    return list_append(list, &command);
}

/* Prefetches and advice are hints, which a driver may ignore. */
static ze_result_t append_prefetch(ze_command_list_handle_t list, const void *start, size_t size)
{
    return ZE_RESULT_SUCCESS;
}

static ze_result_t append_advice(ze_command_list_handle_t list, ze_device_handle_t device,
                                 const void *start, size_t size, ze_memory_advice_t advice)
{
    return ZE_RESULT_SUCCESS;
}

void add_transfer_appends(ze_command_list_dditable_t *table)
{
    table->pfnAppendMemoryCopy = append_copy;
    table->pfnAppendMemoryCopyFromContext = append_copy_from_context;
    table->pfnAppendMemoryCopyRegion = append_copy_region;
    table->pfnAppendMemoryFill = append_fill;
    table->pfnAppendMemoryPrefetch = append_prefetch;
    table->pfnAppendMemAdvise = append_advice;
}
