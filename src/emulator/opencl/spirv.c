#include "spirv.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_WORDS = 5, BOUND_WORD = 3, MAX_BOUND = 0x3fffff };

/* What is known of an id. Each field applies to some kinds of id, and is zero for the rest. */
struct id {
    uint32_t size, alignment;   /* a type's, in memory */
    struct parameter parameter; /* a pointer type's, as a kernel parameter */
    uint32_t value;             /* a constant's low word */
    const void *specialised;    /* the client's value for a specialisation constant */
    uint32_t kernel_number;     /* a function's place among the kernels, from 1 */
    bool packed;
};

struct reader {
    struct spirv *out;
    const ze_module_constants_t *constants;
    struct id *ids;
    uint32_t bound;
    struct signature *kernel; /* the one whose parameters come next, if any */
    uint32_t *words;          /* the current instruction */
    uint32_t length;
    const char *error;
};

static uint32_t word(struct reader *reader, uint32_t index)
{
    if (index < reader->length)
        return reader->words[index];
    reader->error = "an instruction lacks operands";
    return 0;
}

static struct id *id(struct reader *reader, uint32_t index)
{
    if (word(reader, index) < reader->bound)
        return &reader->ids[word(reader, index)];
    reader->error = "an id is out of bounds";
    return reader->ids;
}

/* The kernel whose function has the id in the given operand, if any. */
static struct signature *find_kernel(struct reader *reader, uint32_t index)
{
    uint32_t number = id(reader, index)->kernel_number;
    return number ? &reader->out->kernels[number - 1] : NULL;
}

static void read_entry_point(struct reader *reader)
{
    struct spirv *out = reader->out;
    if (reader->length < 4 || !memchr(reader->words + 3, 0, (reader->length - 3) * 4UL)) {
        reader->error = "an entry point has no name";
        return;
    }
    struct signature *kernels = realloc(out->kernels, (out->kernel_count + 1) * sizeof *kernels);
    if (!kernels) {
        reader->error = "out of memory";
        return;
    }
    out->kernels = kernels;
    kernels[out->kernel_count++] = (struct signature){.name = (const char *)(reader->words + 3)};
    if (!id(reader, 2)->kernel_number)
        id(reader, 2)->kernel_number = out->kernel_count;
    reader->kernel = NULL;
}

static void read_execution_mode(struct reader *reader)
{
    struct signature *kernel = find_kernel(reader, 1);
    if (kernel && word(reader, 2) == SpvExecutionModeSubgroupSize)
        kernel->sub_group_size = word(reader, 3);
    if (kernel && word(reader, 2) == SpvExecutionModeLocalSize) {
        for (uint32_t i = 0; i < 3; i++)
            kernel->group_size[i] = word(reader, 3 + i);
    }
}

static void read_decoration(struct reader *reader)
{
    const ze_module_constants_t *constants = reader->constants;
    if (word(reader, 2) == SpvDecorationCPacked)
        id(reader, 1)->packed = true;
    if (word(reader, 2) == SpvDecorationSpecId && constants) {
        for (uint32_t i = 0; i < constants->numConstants; i++) {
            if (constants->pConstantIds[i] == word(reader, 3))
                id(reader, 1)->specialised = constants->pConstantValues[i];
        }
    }
}

/* Specialising the words themselves works on every route into OpenCL. */
static void read_constant(struct reader *reader, uint32_t opcode)
{
    const void *value = id(reader, 2)->specialised;
    if (opcode == SpvOpSpecConstantTrue || opcode == SpvOpSpecConstantFalse) {
        if (value)
            reader->words[0] =
                reader->length << 16 |
                (*(const char *)value ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse);
        return;
    }
    if (value && id(reader, 1)->size + 12UL <= reader->length * 4UL)
        memcpy(reader->words + 3, value, id(reader, 1)->size);
    id(reader, 2)->value = word(reader, 3);
}

static uint32_t round_up(uint32_t size, uint32_t alignment)
{
    return alignment ? (size + alignment - 1) / alignment * alignment : size;
}

/* Lays types out by the rules of OpenCL C. */
static void read_type(struct reader *reader, uint32_t opcode)
{
    struct id *type = id(reader, 1);
    switch (opcode) {
    case SpvOpTypeVector:
        type->size = type->alignment = id(reader, 2)->size * round_up(word(reader, 3), 2);
        break;
    case SpvOpTypeArray:
        type->size = id(reader, 2)->size * id(reader, 3)->value;
        type->alignment = id(reader, 2)->alignment;
        break;
    case SpvOpTypeStruct:
        for (uint32_t i = 2; i < reader->length; i++) {
            uint32_t alignment = type->packed ? 1 : id(reader, i)->alignment;
            type->size = round_up(type->size, alignment) + id(reader, i)->size;
            if (alignment > type->alignment)
                type->alignment = alignment;
        }
        type->size = round_up(type->size, type->alignment);
        break;
    case SpvOpTypePointer:
        type->size = type->alignment = sizeof(void *);
        if (word(reader, 2) == SpvStorageClassFunction) /* how a struct is passed by value */
            type->parameter =
                (struct parameter){.kind = PARAMETER_VALUE, .size = id(reader, 3)->size};
        else if (word(reader, 2) == SpvStorageClassWorkgroup)
            type->parameter = (struct parameter){.kind = PARAMETER_LOCAL, .size = sizeof(size_t)};
        else
            type->parameter = (struct parameter){.kind = PARAMETER_POINTER, .size = sizeof(void *)};
        return;
    default:
        type->size = type->alignment = word(reader, 2) / 8;
    }
    type->parameter = (struct parameter){.kind = PARAMETER_VALUE, .size = type->size};
}

static void read_parameter(struct reader *reader)
{
    struct signature *kernel = reader->kernel;
    if (kernel && kernel->parameter_count == MAX_PARAMETERS)
        reader->error = "a kernel has more than 256 parameters";
    else if (kernel)
        kernel->parameters[kernel->parameter_count++] = id(reader, 1)->parameter;
}

static void read_instruction(struct reader *reader, uint32_t opcode)
{
    switch (opcode) {
    case SpvOpEntryPoint:
        read_entry_point(reader);
        break;
    case SpvOpExecutionMode:
        read_execution_mode(reader);
        break;
    case SpvOpDecorate:
        read_decoration(reader);
        break;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
    case SpvOpTypeVector:
    case SpvOpTypeArray:
    case SpvOpTypeStruct:
    case SpvOpTypePointer:
        read_type(reader, opcode);
        break;
    case SpvOpConstant:
    case SpvOpSpecConstant:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
        read_constant(reader, opcode);
        break;
    case SpvOpFunction:
        reader->kernel = find_kernel(reader, 2);
        break;
    case SpvOpFunctionParameter:
        read_parameter(reader);
        break;
    default:
        break;
    }
}

const char *spirv_read(struct spirv *out, const ze_module_desc_t *desc)
{
    *out = (struct spirv){.size = desc->inputSize};
    if (out->size <= HEADER_WORDS * 4 || out->size % 4)
        return "the module's size is not that of SPIR-V";
    out->words = malloc(out->size);
    if (!out->words)
        return "out of memory";
    memcpy(out->words, desc->pInputModule, out->size);
    uint32_t bound = out->words[BOUND_WORD];
    if (out->words[0] != SpvMagicNumber || bound == 0 || bound > MAX_BOUND)
        return "the module does not start with a SPIR-V header";

    struct reader reader = {.out = out, .constants = desc->pConstants, .bound = bound};
    reader.ids = calloc(bound, sizeof *reader.ids);
    if (!reader.ids)
        return "out of memory";
    uint32_t opcode = 0;
    for (size_t at = HEADER_WORDS; at < out->size / 4 && !reader.error; at += reader.length) {
        reader.words = out->words + at;
        reader.length = reader.words[0] >> 16;
        opcode = reader.words[0] & 0xffff;
        if (reader.length == 0 || reader.length > out->size / 4 - at)
            reader.error = "an instruction is cut short";
        else
            read_instruction(&reader, opcode);
    }
    free(reader.ids);
    if (!reader.error && opcode != SpvOpFunctionEnd)
        return "the module does not end with a whole function";
    return reader.error;
}

void spirv_free(struct spirv *spirv)
{
    free(spirv->words);
    free(spirv->kernels);
}
