#include "code.h"

#include "decode/decode.h"
#include "execute/thread.h"
#include "gpu.h"
#include "program.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { COMPACT_INSTRUCTION_BYTES = 8, INSTRUCTION_BYTES = 16 };

static struct code *first_code;

const struct code *code_list(void)
{
    return first_code;
}

struct instruction *code_at(const struct code *code, int64_t offset)
{
    size_t low = 0, high = code->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (code->instructions[middle].address < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < code->count && code->instructions[low].address == offset ? &code->instructions[low]
                                                                          : NULL;
}

/* Intel's disassembler reads the code from a file that it inherits. */
static void read_instructions(struct code *code)
{
    const struct generation *generation = settings.model->generation;
    int file = memfd_create("kernel", 0);
    char *command, *line = NULL;
    if (write(file, code->bytes, code->byte_count) < 0 ||
        asprintf(&command,
                 "'%s' -d -p=%s --numeric-labels -Xprint-pc -Xprint-hex-floats -Xno-print-bfnexprs "
                 "/dev/fd/%d 2>/dev/null",
                 DISASSEMBLER, generation->iga_platform, file) < 0)
        fault("the host has no room for a kernel");
    FILE *listing = popen(command, "r"); /* NOLINT(cert-env33-c) */
    size_t capacity = code->byte_count / COMPACT_INSTRUCTION_BYTES, line_bytes = 0;
    code->instructions = resize(NULL, (capacity + 1) * sizeof *code->instructions);
    while (listing && getline(&line, &line_bytes, listing) > 0)
        if (strncmp(line, "/* [", 4) == 0 && code->count < capacity)
            decode_instruction(&code->instructions[code->count++],
                               strndup(line, strcspn(line, "\n")), &generation->dialect);
    code->instructions[code->count] = (struct instruction){.text = "(past the kernel's end)"};
    if (!listing || pclose(listing) > 0 || !code->count)
        fault("this failed on kernel \"%s\": %s", code->name, command);
    free(line);
    free(command);
    close(file);
}

static void decode(struct code *code)
{
    read_instructions(code);
    for (struct instruction *in = code->instructions; in < code->instructions + code->count; in++) {
        for (int i = 0; i < 2 && is_flow(in->opcode); i++)
            if (!(in->jumps[i] = code_at(code, (int64_t)in->address + in->jump_bytes[i])))
                in->opcode = OP_UNKNOWN;
        prepare_instruction(in);
        size_t written = in->message ? in->message->result : (size_t)in->destination.offset;
        uint32_t registers = written / settings.model->generation->dialect.register_bytes + 1;
        if (written < offsetof(struct registers, accumulator) && registers > code->registers)
            code->registers = registers;
        code->has_dpas |= in->opcode == OP_DPAS;
    }
}

/* Nothing gives a kernel's length, but the compiler pads it with zeros, which are no instruction.
 */
static size_t measure(const uint8_t *start, const uint8_t *limit)
{
    const uint8_t *end = start;
    while (end + INSTRUCTION_BYTES <= limit && end[0] & 0x7f)
        end += end[3] & 0x20 ? COMPACT_INSTRUCTION_BYTES : INSTRUCTION_BYTES;
    return (size_t)(end - start);
}

struct code *code_find(const struct space *space, uint64_t entry)
{
    uint64_t address = entry;
    const char *name = kernel_around(&address);
    struct window window = space_find(space, address);
    const uint8_t *bytes = space_at(space, address, INSTRUCTION_BYTES);
    size_t byte_count = measure(bytes, window.host + window.bytes);
    struct code *code = first_code;
    while (code && (code->byte_count != byte_count || strcmp(code->name, name) != 0 ||
                    memcmp(code->bytes, bytes, byte_count) != 0))
        code = code->next;
    if (!code) {
        code = resize(NULL, sizeof *code + byte_count);
        *code = (struct code){first_code, strdup(name), memcpy(code + 1, bytes, byte_count),
                              byte_count};
        decode(code);
        first_code = code;
    }
    code->address = address;
    if (!code_at(code, (int64_t)(entry - address)))
        fault("there is no kernel at 0x%" PRIx64, entry);
    return code;
}
