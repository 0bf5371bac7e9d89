#include "forms.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INSTRUCTION_FORM "the SPIR-V instruction form"

/* Imports that need the matrix engine and have no lowering. The first match names the cause. */
static const struct {
    const char *pattern, *cause;
} refused_imports[] = {
    {"intel_sub_group_*_split_matrix_mad*", "a split operation, which spans two sub-groups"},
    {"intel_sub_group_bf16_*matrix_mad*", "a bf16 operation"},
    {"intel_sub_group_f16_*matrix_mad*", "an f16 operation"},
    {"intel_sub_group_*[iu]4_*matrix_mad*", "a 4-bit operation"},
    {"intel_sub_group_*matrix_mad*", "an operation on types other than int8"},
    {"__builtin_IB_*dpas*", "an internal built-in of Intel's compiler"},
    {"llvm.genx.*dpas*", "an internal built-in of Intel's compiler"},
    {"__spirv_*MatrixMultiplyAccumulate*", INSTRUCTION_FORM},
    {"__spirv_*MatrixMulAdd*", INSTRUCTION_FORM},
    {"__spirv_*Matrix*Mad*", INSTRUCTION_FORM},
};

/* By number, since older SPIR-V headers lack them. */
static const struct {
    uint32_t opcode;
    const char *name;
} refused_instructions[] = {
    {4459, "OpCooperativeMatrixMulAddKHR"},
    {5361, "OpCooperativeMatrixMulAddNV"},
    {6122, "OpJointMatrixMadINTEL"},
    {6128, "OpJointMatrixSUMadINTEL"},
    {6129, "OpJointMatrixUSMadINTEL"},
    {6130, "OpJointMatrixUUMadINTEL"},
    {6237, "OpSubgroupMatrixMultiplyAccumulateINTEL"},
};

static bool refuse(module_t *module, const char *name, const char *cause)
{
    return module_fail(module,
                       "cannot lower %s: it is %s. Only the 32 forms of "
                       "intel_sub_group_{i8,u8}_{i8,u8}_matrix_mad_k32 can be lowered",
                       name, cause);
}

/* An overloaded function is linked as _Z, the length of its name, the name, and the parameters. */
static void demangle(char *name, size_t size, const char *symbol)
{
    size_t kept = size - 1;
    if (!strncmp(symbol, "_Z", 2)) {
        char *rest;
        size_t stated = strtoul(symbol + 2, &rest, 10);
        symbol = rest;
        kept = stated < kept ? stated : kept;
    }
    snprintf(name, size, "%.*s", (int)kept, symbol);
}

typedef struct {
    uint32_t count, bits; /* `bits` is 0 unless the components are integers */
} shape_t;

static shape_t shape_of(const module_t *module, uint32_t type_id)
{
    inst_t type = definition(module, type_id);
    shape_t shape = {.count = 1};
    if (opcode(type) == SpvOpTypeVector) {
        shape.count = operand(type, 3);
        type = definition(module, operand(type, 2));
    }
    shape.bits = opcode(type) == SpvOpTypeInt ? operand(type, 2) : 0;
    return shape;
}

/* The name gives the signs. The rows and the width follow from the type of A. */
static bool read_signature(const module_t *module, inst_t function, form_t *form)
{
    if (opcode(function) != SpvOpFunction)
        return false;
    uint32_t types[3];
    inst_t inst = next(function);
    for (int i = 0; i < 3; i++, inst = next(inst)) {
        if (opcode(inst) != SpvOpFunctionParameter)
            return false;
        types[i] = operand(inst, 1);
    }
    shape_t a = shape_of(module, types[0]), b = shape_of(module, types[1]);
    shape_t acc = shape_of(module, types[2]);
    form->rows = a.count;
    form->width = a.bits == 32 ? 8 : 16;
    return opcode(inst) == SpvOpFunctionEnd && operand(function, 1) == types[2] &&
           (a.count == 1 || a.count == 2 || a.count == 4 || a.count == 8) &&
           (a.bits == 16 || a.bits == 32) && b.count == 8 && b.bits == 32 && acc.count == a.count &&
           acc.bits == 32;
}

static bool read_import(module_t *module, inst_t linkage, form_t *form)
{
    char name[128];
    demangle(name, sizeof(name), string_operand(linkage, 3));
    if (!fnmatch("intel_sub_group_[iu]8_[iu]8_matrix_mad_k32", name, 0)) {
        const char *signs = name + strlen("intel_sub_group_");
        form->a_signed = signs[0] == 'i';
        form->b_signed = signs[3] == 'i';
        return read_signature(module, definition(module, operand(linkage, 1)), form) ||
               refuse(module, name, "declared with types that the extension does not define");
    }
    for (size_t i = 0; i < sizeof(refused_imports) / sizeof(*refused_imports); i++)
        if (!fnmatch(refused_imports[i].pattern, name, 0))
            return refuse(module, name, refused_imports[i].cause);
    return true;
}

bool find_forms(module_t *module, form_t *forms, size_t *count)
{
    *count = 0;
    for (inst_t inst = module->globals; inst < module->end; inst = next(inst)) {
        for (size_t i = 0; i < sizeof(refused_instructions) / sizeof(*refused_instructions); i++)
            if (opcode(inst) == refused_instructions[i].opcode)
                return refuse(module, refused_instructions[i].name, INSTRUCTION_FORM);
        if (opcode(inst) == SpvOpAsmINTEL && strstr(string_operand(inst, 5), "dpas"))
            return refuse(module, "dpas", "inline assembly");
        if (is_import(inst)) {
            form_t *form = &forms[operand(inst, 1)];
            if (!read_import(module, inst, form))
                return false;
            *count += form->rows != 0;
        }
    }
    return true;
}
