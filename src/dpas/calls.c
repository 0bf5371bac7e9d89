#include "calls.h"

#include "obstacles.h"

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

/* Marks the kernels, the functions whose address is taken, and all that they call. */
static void reach_from_kernels(const module_t *module, const form_t *forms, bool *reached)
{
    for (inst_t inst = module->globals; inst < module->end; inst = next(inst)) {
        if (opcode(inst) == SpvOpEntryPoint)
            reach(module, forms, operand(inst, 2), reached);
        for (uint32_t i = 3; takes_function(inst) && i < length(inst); i++)
            reach(module, forms, inst[i], reached);
    }
}

static bool has_kernel(const module_t *module)
{
    for (inst_t inst = module->globals; inst < module->functions; inst = next(inst))
        if (opcode(inst) == SpvOpEntryPoint)
            return true;
    return false;
}

static bool reaches_obstacle(const module_t *module, const form_t *forms, uint32_t function)
{
    obstacle_t obstacle;
    bool *reached = allocate(module->bound, sizeof(*reached));
    reach(module, forms, function, reached);
    bool found = find_obstacle(module, forms, reached, &obstacle);
    free(reached);
    return found;
}

size_t find_used_functions(const module_t *module, const form_t *forms, bool *used)
{
    size_t lost_exports = 0;
    bool is_library = !has_kernel(module);
    reach_from_kernels(module, forms, used);
    for (inst_t inst = module->globals; inst < module->functions; inst = next(inst)) {
        if (!is_linkage(inst) || is_import(inst) || used[operand(inst, 1)])
            continue;
        if (!is_library && reaches_obstacle(module, forms, operand(inst, 1)))
            lost_exports++;
        else
            reach(module, forms, operand(inst, 1), used);
    }
    return lost_exports;
}

void drop_unused_functions(const module_t *module, const bool *used, bool *dropped)
{
    bool unused = false;
    for (inst_t inst = module->functions; inst < module->end; inst = next(inst)) {
        if (opcode(inst) == SpvOpFunction)
            unused = !used[result_id(inst)];
        uint32_t id = result_id(inst) ? result_id(inst) : obstacle_result_id(inst);
        if (unused && id && id < module->bound)
            dropped[id] = true;
    }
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
