/* Reads .ze_info, which is YAML in a fixed shape: `key: value` lines, with a dash before the first
 * key of each kernel and of each item of its payload. */
#include "kernel.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    enum item_kind kind;
} item_kinds[] = {
    {"arg_bypointer", ITEM_POINTER},
    {"buffer_address", ITEM_POINTER},
    {"arg_byvalue", ITEM_VALUE},
    {"local_size", ITEM_GROUP_SIZE},
    {"enqueued_local_size", ITEM_GROUP_SIZE},
    {"group_count", ITEM_GROUP_COUNT},
    {"global_size", ITEM_GLOBAL_SIZE},
    {"const_base", ITEM_CONSTANTS},
    {"local_id", ITEM_LOCAL_IDS},
    {"global_id_offset", ITEM_ZERO},
    {"private_base_stateless", ITEM_ZERO},
    {"buffer_offset", ITEM_ZERO},
    {"scratch_pointer", ITEM_ZERO},
    {"indirect_data_pointer", ITEM_PAYLOAD},
};

static bool add_item(struct kernel *kernel, const char *type)
{
    for (size_t i = 0; i < sizeof item_kinds / sizeof *item_kinds; i++) {
        if (strcmp(type, item_kinds[i].name) == 0 && kernel->item_count < MAX_PAYLOAD_ITEMS) {
            kernel->items[kernel->item_count++].kind = item_kinds[i].kind;
            return true;
        }
    }
    return false;
}

/* Returns false for what the simulator cannot provide. */
static bool read_line(struct signature *signature, const char *key, const char *value)
{
    struct kernel *kernel = signature->state;
    struct payload_item *item = &kernel->items[kernel->item_count ? kernel->item_count - 1 : 0];
    const struct {
        const char *key;
        uint32_t *number;
    } numbers[] = {
        {"simd_size", &kernel->simd_width},
        {"grf_count", &kernel->registers},
        {"inline_data_payload_size", &kernel->inline_bytes},
        {"offset_to_skip_per_thread_data_load", &kernel->entry_without_ids},
        {"slm_size", &signature->local_bytes},
        {"intel_reqd_sub_group_size", &signature->sub_group_size},
        {"offset", &item->offset},
        {"size", &item->bytes},
        {"arg_index", &item->argument},
        {"source_offset", &item->argument_offset},
    };
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (strcmp(key, numbers[i].key) == 0)
            *numbers[i].number = (uint32_t)strtoul(value, NULL, 10);
    uint32_t *size = signature->group_size;
    if (strcmp(key, "required_work_group_size") == 0)
        return sscanf(value, "[ %u, %u, %u", &size[0], &size[1], &size[2]) == 3;
    if (strcmp(key, "bti_value") == 0) /* Its arg_index must not land in the last real item. */
        return add_item(kernel, "buffer_offset");
    if (strcmp(key, "arg_type") == 0)
        return add_item(kernel, value);
    if (strcmp(key, "addrmode") == 0 && strcmp(value, "stateless") != 0)
        return kernel->has_surface = strcmp(value, "stateful") == 0 && item->argument == 0;
    return strcmp(key, "per_thread_memory_buffers") != 0;
}

/* Works out the parameters and the payload's size from its items. */
static bool finish_kernel(struct signature *signature)
{
    struct kernel *kernel = signature->state;
    for (const struct payload_item *item = kernel->items; item < kernel->items + kernel->item_count;
         item++) {
        uint32_t end = (item->offset + item->bytes + 31) / 32 * 32;
        if (item->kind == ITEM_LOCAL_IDS)
            kernel->local_id_bytes = item->bytes;
        else if (end > kernel->argument_bytes)
            kernel->argument_bytes = end;
        if (item->kind != ITEM_POINTER && item->kind != ITEM_VALUE)
            continue;
        if (item->argument >= MAX_PARAMETERS)
            return false;
        struct parameter *parameter = &signature->parameters[item->argument];
        parameter->kind = item->kind == ITEM_POINTER ? PARAMETER_POINTER : PARAMETER_VALUE;
        parameter->is_size_inexact = item->kind == ITEM_VALUE;
        if (item->argument_offset + item->bytes > parameter->size)
            parameter->size = item->argument_offset + item->bytes;
        if (item->argument >= signature->parameter_count)
            signature->parameter_count = item->argument + 1;
    }
    /* The compiler leaves out an argument that the kernel never reads. */
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (!signature->parameters[i].size)
            signature->parameters[i] = (struct parameter){.size = 1, .is_size_inexact = true};
    return kernel->simd_width && kernel->registers <= MAX_REGISTERS &&
           kernel->argument_bytes <= MAX_ARGUMENT_BYTES;
}

/* These two are in a module with constants only to have them relocated. */
static bool is_launched(const char *name)
{
    return strcmp(name, "Intel_Symbol_Table_Void_Program") != 0 &&
           strcmp(name, "relocate_tables") != 0;
}

static struct signature *find_kernel(const struct program *program, const char *name)
{
    for (uint32_t i = 0; i < program->kernel_count; i++)
        if (strcmp(program->kernels[i].name, name) == 0)
            return &program->kernels[i];
    return NULL;
}

static struct signature *add_kernel(struct program *program, const char *name)
{
    struct signature *kernels =
        realloc(program->kernels, (program->kernel_count + 1) * sizeof *kernels);
    if (!kernels)
        return NULL;
    program->kernels = kernels;
    struct kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel)
        return NULL;
    snprintf(kernel->name, sizeof kernel->name, "%s", name);
    kernels[program->kernel_count] = (struct signature){.name = kernel->name, .state = kernel};
    return &kernels[program->kernel_count++];
}

bool read_kernels(struct program *program, char *info, struct text *log)
{
    struct signature *signature = NULL;
    bool is_in_kernels = false;
    for (char *rest, *line = strtok_r(info, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        char *key = line + strspn(line, " -"), *value = strchr(key, ':');
        if (!value)
            continue;
        *value++ = 0;
        value += strspn(value, " ");
        if (key == line) {
            is_in_kernels = strcmp(key, "kernels") == 0;
            signature = NULL;
        } else if (strcmp(line, "  - name") == 0) {
            signature = is_in_kernels && is_launched(value) ? add_kernel(program, value)
                                                            : find_kernel(program, value);
        } else if (signature && !is_in_kernels && strcmp(key, "index") == 0) {
            /* A later section lists every argument, also those that the kernel never reads. */
            signature->parameter_count += signature->parameter_count < MAX_PARAMETERS;
        } else if (signature && is_in_kernels && !read_line(signature, key, value)) {
            text_add_line(log, "the simulator lacks what kernel %s needs: `%s: %s`",
                          signature->name, key, value);
            return false;
        }
    }
    for (uint32_t i = 0; i < program->kernel_count; i++) {
        if (!finish_kernel(&program->kernels[i])) {
            text_add_line(log, "kernel %s is beyond the simulator's limits",
                          program->kernels[i].name);
            return false;
        }
    }
    return true;
}
