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

static bool read_section_header(struct bytes elf, size_t index, Elf64_Shdr *out)
{
    Elf64_Ehdr header;
    return read_at(elf, 0, &header, sizeof header) && index < header.e_shnum &&
           read_at(elf, header.e_shoff + index * sizeof *out, out, sizeof *out);
}

static struct bytes section_at(struct bytes elf, size_t index)
{
    Elf64_Shdr section;
    return read_section_header(elf, index, &section)
               ? part_of(elf, section.sh_offset, section.sh_size)
               : (struct bytes){0};
}

static struct bytes find_section(struct bytes elf, const char *name)
{
    Elf64_Ehdr header;
    Elf64_Shdr section;
    if (!read_at(elf, 0, &header, sizeof header))
        return (struct bytes){0};
    struct bytes names = section_at(elf, header.e_shstrndx);
    for (size_t i = 0; read_section_header(elf, i, &section); i++)
        if (has_text_at(names, section.sh_name, name, strlen(name) + 1))
            return section_at(elf, i);
    return (struct bytes){0};
}

/* The constants lie across a multiple of 4 GiB, as allocations do. Their address is the same in
 * every run, so that code which holds it can share one listing. */
static bool load_constants(struct program *program, struct bytes section, struct window *out)
{
    enum { ALIGNMENT = 64 };
    const uint64_t line = 0x1001ULL << 32;
    program->state = aligned_alloc(ALIGNMENT, (section.count / ALIGNMENT + 1) * ALIGNMENT);
    *out = (struct window){
        .start = line - section.count / 2 / ALIGNMENT * ALIGNMENT,
        .bytes = section.count,
        .host = program->state,
    };
    return out->host && (!section.count || memcpy(out->host, section.start, section.count));
}

/* Writes the addresses of constants into the code, as a driver does. The one undefined symbol is an
 * offset into the payload, which stays 0. */
static bool relocate(struct bytes elf, const struct kernel *kernel, struct text *code)
{
    enum { LOW_HALF = 2, HIGH_HALF = 3 };
    char name[MAX_NAME_BYTES + 16];
    snprintf(name, sizeof name, ".rel.text.%s", kernel->name);
    struct bytes entries = find_section(elf, name), symbols = find_section(elf, ".symtab");
    Elf64_Rel entry;
    for (uint64_t at = 0; read_at(entries, at, &entry, sizeof entry); at += sizeof entry) {
        Elf64_Sym symbol;
        if (!read_at(symbols, ELF64_R_SYM(entry.r_info) * sizeof symbol, &symbol, sizeof symbol))
            return false;
        if (symbol.st_shndx == SHN_UNDEF)
            continue;
        uint64_t type = ELF64_R_TYPE(entry.r_info);
        if ((type != LOW_HALF && type != HIGH_HALF) || entry.r_offset > code->size - 4 ||
            section_at(elf, symbol.st_shndx).start != find_section(elf, ".data.const").start)
            return false;
        uint32_t half =
            (uint32_t)((kernel->constants.start + symbol.st_value) >> (type == HIGH_HALF ? 32 : 0));
        memcpy(code->bytes + entry.r_offset, &half, sizeof half);
    }
    return true;
}

static bool load_code(struct signature *signature, struct bytes elf, struct window constants,
                      struct text *log)
{
    struct kernel *kernel = signature->state;
    char name[MAX_NAME_BYTES + 16];
    snprintf(name, sizeof name, ".text.%s", kernel->name);
    struct bytes section = find_section(elf, name);
    struct text code = {0};
    kernel->constants = constants;
    if (section.count >= 4 && text_add(&code, section.start, section.count) &&
        relocate(elf, kernel, &code))
        kernel->code = code_get(kernel->name, (const uint8_t *)code.bytes, code.size);
    else
        text_add_line(log, "kernel %s has no code, or refers to data outside .data.const",
                      kernel->name);
    free(code.bytes);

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
    struct window constants;
    struct text native = {0}, info_text = {0};
    bool is_loaded = text_add(&native, desc->pInputModule, desc->inputSize) &&
                     text_add(&info_text, info.start, info.count) &&
                     read_kernels(program, info_text.bytes, log) &&
                     load_constants(program, find_section(elf, ".data.const"), &constants);
    program->native = native.bytes;
    program->native_bytes = native.size;
    free(info_text.bytes);
    for (uint32_t i = 0; is_loaded && i < program->kernel_count; i++)
        is_loaded = load_code(&program->kernels[i], elf, constants, log);
    /* The library would try SPIR-V next, and report only that refusal. */
    if (!is_loaded && log->size)
        report("%s", log->bytes);
    return is_loaded ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
}

void backend_unload(struct program *program)
{
    free(program->state);
    for (uint32_t i = 0; i < program->kernel_count; i++)
        free(program->kernels[i].state);
    free(program->kernels);
    free((void *)program->native);
}
