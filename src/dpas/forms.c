#include "forms.h"

#include <string.h>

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

size_t find_forms(const module_t *module, form_t *forms)
{
    size_t count = 0;
    for (inst_t inst = module->globals; inst < module->functions; inst = next(inst)) {
        if (!is_import(inst))
            continue;
        name_t name = linkage_name(inst);
        if (!name_matches(name.text, "intel_sub_group_?8_?8_matrix_mad_k32"))
            continue;
        const char *types = name.text + strlen("intel_sub_group_");
        char a_sign = types[0], b_sign = types[strlen("i8_")];
        form_t form = {.a_signed = a_sign == 'i', .b_signed = b_sign == 'i'};
        if (strchr("iu", a_sign) && strchr("iu", b_sign) &&
            read_signature(module, definition(module, operand(inst, 1)), &form)) {
            forms[operand(inst, 1)] = form;
            count++;
        }
    }
    return count;
}
