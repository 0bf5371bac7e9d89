#include "job.h"

#include <stdlib.h>
#include <string.h>

const uint8_t *job_pattern(void)
{
    static uint8_t pattern[ZEFILL_MAX_PATTERN_BYTES];
    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = (uint8_t)(0x31 + 7 * i);
    return pattern;
}

/* Whole guards, so that every tensor has the job's misalignment and no other. */
static size_t slot_bytes(const job_t *job, const zefill_layout_t *layout)
{
    return ((job->misalignment + zefill_layout_bytes(layout)) / JOB_GUARD + 3) * JOB_GUARD;
}

/* A prime step scatters the ids over the slices, and the lengths over their range. */
static void make_arrays(const device_t *device, job_t *job)
{
    const int64_t step = 389, count = (int64_t)job->id_count;
    for (int64_t k = 0; k < count; k++) {
        job->arrays.ids[k] = k * step % job->layout.dims[0];
        job->arrays.lengths[k] = k * step % count * job->layout.dims[1] / count;
    }
    void *memory = NULL;
    ze_host_mem_alloc_desc_t host = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    if (job->has_ids_on_host)
        REQUIRE(zeMemAllocHost(device->context, &host, sizeof job->arrays, 0, &memory));
    else if (!(memory = device_alloc(device, sizeof job->arrays)))
        device_fail(text_of("%s has no free memory", device->properties.name));
    job->device_arrays = memory;
    REQUIRE(zeCommandListAppendMemoryCopy(device->list, memory, &job->arrays, sizeof job->arrays,
                                          NO_EVENTS));
}

static void make_arguments(const device_t *device, job_t *job, size_t count)
{
    const job_arrays_t *arrays = job->device_arrays;
    arguments_t *arguments = &job->arguments;
    *arguments = (arguments_t){
        .zefill = device->zefill,
        .list = device->list,
        .tensors = job->tensors,
        .count = count,
        .value = job->value ? job->value : job_pattern(),
        .pattern_bytes = job->pattern_bytes,
        .mode = job->mode,
        .slices = {.dim = 0, .id_type = ZEFILL_S64, .ids = arrays->ids, .count = job->id_count},
        .tails = {.dim = 1, .length_type = ZEFILL_S64, .lengths = arrays->lengths},
        .seeds = (const uint64_t *)arrays->ids,
        .offsets = (const uint64_t *)arrays->lengths,
        .amount = JOB_AMOUNT,
        .total = device->counter,
    };
    memcpy(arguments->whole_dims, job->layout.dims, sizeof arguments->whole_dims);
    job->is_shard |= (job->operation->takes & TAKES_SHARD) != 0;
    if (job->is_shard) {
        int last = job->layout.ndims - 1;
        arguments->origin[last] = arguments->whole_dims[last];
        arguments->whole_dims[last] *= 2;
    }
}

bool job_alloc(const device_t *device, job_t *job)
{
    size_t count = job->network ? job->network->count : job->copies ? job->copies : 1, bytes = 0;
    zefill_init_t copy = {.layout = &job->layout, .random = &job->random};
    if (job->is_shard) {
        copy.whole_dims = job->arguments.whole_dims;
        copy.origin = job->arguments.origin;
    }
    zefill_init_t *tensors = resize(NULL, count, sizeof *tensors);
    for (size_t i = 0; i < count; i++) {
        tensors[i] = job->network ? job->network->entries[i] : copy;
        bytes += slot_bytes(job, tensors[i].layout);
    }
    job->memory = device_alloc(device, bytes);
    if (!job->memory) {
        free(tensors);
        return false;
    }
    job->tensors = tensors;
    for (size_t i = 0, at = 0; i < count; at += slot_bytes(job, tensors[i++].layout))
        tensors[i].ptr = job->memory + at + JOB_GUARD + job->misalignment;
    make_arrays(device, job);
    make_arguments(device, job, count);

    uint32_t poison = JOB_POISON * 0x01010101U;
    uint64_t zero = 0;
    REQUIRE(zeCommandListAppendMemoryFill(device->list, job->memory, &poison, sizeof poison, bytes,
                                          NO_EVENTS));
    REQUIRE(zeCommandListAppendMemoryCopy(device->list, device->counter, &zero, sizeof zero,
                                          NO_EVENTS));
    device_run(device);
    return true;
}

void job_free(const device_t *device, job_t *job)
{
    REQUIRE(zeMemFree(device->context, job->memory));
    REQUIRE(zeMemFree(device->context, job->device_arrays));
    free(job->tensors);
    job->memory = NULL;
}

ze_result_t job_append(const job_t *job, ze_event_handle_t signal)
{
    arguments_t arguments = job->arguments;
    arguments.signal = signal;
    size_t calls = job->operation->takes & TAKES_BATCH ? 1 : arguments.count;
    ze_result_t result = ZE_RESULT_SUCCESS;
    for (size_t i = 0; i < calls && result == ZE_RESULT_SUCCESS; i++, arguments.tensors++)
        result = job->operation->append(&arguments);
    return result;
}

effect_t job_effect(const job_t *job, int64_t located)
{
    const operation_t *operation = job->operation;
    if (located < 0)
        return located == ZEFILL_PADDING ? operation->padding : EFFECT_NONE;
    if (!(operation->takes & TAKES_SLICES))
        return operation->data;

    int64_t rest = located;
    for (int d = job->layout.ndims - 1; d > 1; d--)
        rest /= job->layout.dims[d];
    int64_t slice = rest / job->layout.dims[1], place = rest % job->layout.dims[1];
    for (size_t k = 0; k < job->id_count; k++)
        if (job->arrays.ids[k] == slice &&
            (!(operation->takes & TAKES_TAILS) || place >= job->arrays.lengths[k]))
            return operation->data;
    return EFFECT_NONE;
}
