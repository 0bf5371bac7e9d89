#include "calls.h"

#include <stdlib.h>

/* Whether `inst` may name a function without calling it. */
static bool takes_function(inst_t inst)
{
    switch (opcode(inst)) {
    case SpvOpEnqueueKernel:
    case SpvOpGetKernelNDrangeSubGroupCount:
    case SpvOpGetKernelNDrangeMaxSubGroupSize:
    case SpvOpGetKernelWorkGroupSize:
    case SpvOpGetKernelPreferredWorkGroupSizeMultiple:
    case SpvOpGetKernelLocalSizeForSubgroupCount:
    case SpvOpGetKernelMaxNumSubgroups:
    case SpvOpConstantFunctionPointerINTEL:
        return true;
    default:
        return false;
    }
}

/* Marks `root` and all that it calls in `reached`. Returns the widths of the forms among the newly
 * marked, or-ed together. */
static uint32_t reach(const module_t *module, const form_t *forms, uint32_t root, bool *reached)
{
    uint32_t widths = 0;
    words_t pending = {0};
    put(&pending, &root, 1);
    while (pending.count) {
        uint32_t id = pending.data[--pending.count];
        inst_t inst = definition(module, id);
        if (opcode(inst) != SpvOpFunction || reached[id])
            continue;
        reached[id] = true;
        widths |= forms[id].width;
        for (; opcode(inst) != SpvOpFunctionEnd; inst = next(inst))
            if (opcode(inst) == SpvOpFunctionCall)
                put(&pending, WORDS(operand(inst, 3)));
    }
    free(pending.data);
    return widths;
}

void drop_unused_functions(const module_t *module, const form_t *forms, bool *dropped)
{
    bool *used = allocate(module->bound, sizeof(*used));
    for (inst_t inst = module->globals; inst < module->end; inst = next(inst)) {
        if (opcode(inst) == SpvOpEntryPoint)
            reach(module, forms, operand(inst, 2), used);
        if (is_linkage(inst) && !is_import(inst))
            reach(module, forms, operand(inst, 1), used);
        for (uint32_t i = 3; takes_function(inst) && i < length(inst); i++)
            reach(module, forms, inst[i], used);
    }

    bool unused = false;
    for (inst_t inst = module->functions; inst < module->end; inst = next(inst)) {
        if (opcode(inst) == SpvOpFunction)
            unused = !used[result_id(inst)];
        if (unused && result_id(inst))
            dropped[result_id(inst)] = true;
    }
    free(used);
}

static uint32_t required_size(const module_t *module, uint32_t kernel)
{
    for (inst_t inst = module->globals; inst < module->functions; inst = next(inst))
        if (opcode(inst) == SpvOpExecutionMode && operand(inst, 1) == kernel &&
            operand(inst, 2) == SpvExecutionModeSubgroupSize)
            return operand(inst, 3);
    return 0;
}

bool require_sub_group_sizes(module_t *module, const form_t *forms, words_t *modes)
{
    for (inst_t inst = module->globals; inst < module->functions; inst = next(inst)) {
        if (opcode(inst) != SpvOpEntryPoint)
            continue;
        uint32_t kernel = operand(inst, 2);
        bool *reached = allocate(module->bound, sizeof(*reached));
        uint32_t width = reach(module, forms, kernel, reached);
        free(reached);
        if (width == 0)
            continue;

        const char *name = string_operand(inst, 3);
        uint32_t size = required_size(module, kernel);
        if (width == (8 | 16))
            return module_fail(module, "kernel %s uses the forms for sub-groups of both 8 and 16",
                               name);
        if (size && size != width)
            return module_fail(module,
                               "kernel %s requires sub-group size %u, but uses the form for "
                               "sub-groups of %u (the one whose A is %s)",
                               name, size, width, width == 8 ? "int" : "short");
        if (!size)
            PUT(modes, SpvOpExecutionMode, kernel, SpvExecutionModeSubgroupSize, width);
    }
    return true;
}
