/* Loads a native binary: an archive with an ELF file for each GPU. It refuses SPIR-V, so that no
 * test can pass on other code than what a GPU would be given. */
#include "kernel.h"
#include "simulator.h"

#include <ar.h>
#include <elf.h>
#include <stdlib.h>
#include <string.h>

struct bytes {
    const uint8_t *start;
    size_t count;
};

/* Empty unless the whole part lies inside. */
static struct bytes part_of(struct bytes whole, uint64_t offset, uint64_t count)
{
    if (offset > whole.count || count > whole.count - offset)
        return (struct bytes){0};
    return (struct bytes){whole.start + offset, count};
}

static bool read_at(struct bytes whole, uint64_t offset, void *out, size_t count)
{
    struct bytes part = part_of(whole, offset, count);
    return part.start && memcpy(out, part.start, count);
}

static bool has_text_at(struct bytes whole, uint64_t offset, const char *text, size_t count)
{
    struct bytes part = part_of(whole, offset, count);
    return part.start && memcmp(part.start, text, count) == 0;
}

static struct bytes find_member(struct bytes archive, const char *version)
{
    struct ar_hdr header;
    char name[32];
    size_t length = (size_t)snprintf(name, sizeof name, "64.%s/", version);
    if (!has_text_at(archive, 0, ARMAG, SARMAG))
        return (struct bytes){0};
    for (uint64_t at = SARMAG; read_at(archive, at, &header, sizeof header);) {
        header.ar_fmag[0] = 0;
        uint64_t count = strtoul(header.ar_size, NULL, 10);
        if (memcmp(header.ar_name, name, length) == 0)
            return part_of(archive, at + sizeof header, count);
        if (count > archive.count)
            break;
        at += sizeof header + count + count % 2;
    }
    return (struct bytes){0};
}

static struct bytes find_section(struct bytes elf, const char *name)
{
    Elf64_Ehdr header;
    Elf64_Shdr names, section;
    if (!read_at(elf, 0, &header, sizeof header) ||
        !read_at(elf, header.e_shoff + header.e_shstrndx * sizeof names, &names, sizeof names))
        return (struct bytes){0};
    for (size_t i = 0; i < header.e_shnum; i++)
        if (read_at(elf, header.e_shoff + i * sizeof section, &section, sizeof section) &&
            has_text_at(elf, names.sh_offset + section.sh_name, name, strlen(name) + 1))
            return part_of(elf, section.sh_offset, section.sh_size);
    return (struct bytes){0};
}

static bool load_constants(struct program *program, struct bytes constants)
{
    if (!constants.count)
        return true;
    struct allocation *allocation = program->state = calloc(1, sizeof *allocation);
    if (!allocation)
        return false;
    allocation->size = constants.count;
    return backend_allocate(allocation, 0) &&
           memcpy(allocation->base, constants.start, constants.count);
}

static bool load_code(const struct program *program, struct signature *signature, struct bytes elf)
{
    struct kernel *kernel = signature->state;
    char name[MAX_NAME_BYTES + 8];
    snprintf(name, sizeof name, ".text.%s", kernel->name);
    struct bytes text = find_section(elf, name);
    kernel->code = text.count ? code_get(kernel->name, text.start, text.count) : NULL;
    kernel->constants = program->state;

    /* A group must fit one core, where a thread with 256 registers takes the room of two. */
    const struct generation *generation = simulator.gpu->generation;
    uint32_t threads =
        generation->eus_per_core * (kernel->registers > 192 ? 4 : generation->threads_per_eu);
    signature->max_group_size = (threads < 64 ? threads : 64) * kernel->simd_width;
    return kernel->code;
}

ze_result_t backend_load(struct program *program, const ze_module_desc_t *desc, struct text *log)
{
    if (desc->format != ZE_MODULE_FORMAT_NATIVE) {
        text_add_line(log, "the simulator runs native binaries only, and refuses SPIR-V");
        return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
    }
    struct bytes elf =
        find_member((struct bytes){desc->pInputModule, desc->inputSize}, simulator.gpu->version);
    struct bytes info = find_section(elf, ".ze_info");
    if (!info.count) {
        text_add_line(log, "this is no archive with a binary for %s", simulator.gpu->version);
        return ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
    }
    struct text native = {0}, info_text = {0};
    bool is_loaded = text_add(&native, desc->pInputModule, desc->inputSize) &&
                     text_add(&info_text, info.start, info.count) &&
                     read_kernels(program, info_text.bytes, log) &&
                     load_constants(program, find_section(elf, ".data.const"));
    program->native = native.bytes;
    program->native_bytes = native.size;
    free(info_text.bytes);
    for (uint32_t i = 0; is_loaded && i < program->kernel_count; i++)
        is_loaded = load_code(program, &program->kernels[i], elf);
    /* The library would try SPIR-V next, and report only that refusal. */
    if (!is_loaded && log->size)
        report("%s", log->bytes);
    return is_loaded ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
}

void backend_unload(struct program *program)
{
    struct allocation *constants = program->state;
    if (constants && constants->base)
        backend_free(constants);
    free(constants);
    for (uint32_t i = 0; i < program->kernel_count; i++)
        free(program->kernels[i].state);
    free(program->kernels);
    free((void *)program->native);
}
