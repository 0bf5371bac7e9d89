#include "obstacles.h"

#include <stdio.h>
#include <string.h>

#define BLOCK_2D "a 2D block read, write or prefetch"
#define PREFETCH "a sub-group block prefetch"
#define CONVERSION "a conversion for the matrix engine's types"
#define INTERNAL "an internal built-in of Intel's compiler"
#define INSTRUCTION_FORM "a matrix operation in the SPIR-V instruction form"

/* The first pattern that matches an import decides; a NULL cause means that every GPU runs it.
 * Intel adds built-ins with each new GPU, so one that is not listed here is refused. */
static const struct {
    const char *pattern, *cause;
} imports[] = {
    {"intel_sub_group_?8_?8_matrix_mad_k32",
     "declared with types that the extension does not define"},
    {"intel_sub_group_*_split_matrix_mad*", "a split operation, which spans two sub-groups"},
    {"intel_sub_group_bf16_*matrix_mad*", "a bf16 operation"},
    {"intel_sub_group_f16_*matrix_mad*", "an f16 operation"},
    {"intel_sub_group_*4_*matrix_mad*", "a 4-bit operation"},
    {"intel_sub_group_*matrix_mad*", "an operation on types other than int8"},
    {"intel_sub_group_2d_block_*", BLOCK_2D},
    {"intel_subgroup_block_*", BLOCK_2D},
    {"intel_sub_group_block_prefetch*", PREFETCH},
    {"intel_convert_*", CONVERSION},
    {"intel_sub_group_block_read*", NULL},
    {"intel_sub_group_block_write*", NULL},
    {"intel_sub_group_media_block_*", NULL},
    {"intel_sub_group_shuffle*", NULL},
    {"intel_sub_group_broadcast", NULL},
    {"intel_sub_group_reduce_*", NULL},
    {"intel_sub_group_scan_*", NULL},
    {"intel_sub_group_ballot", NULL},
    {"intel_sub_group_avc_*", NULL},
    {"intel_work_group_barrier_*", NULL},
    {"intel_atomic_*bfloat*", "a bf16 operation"},
    {"intel_atomic_*", NULL},
    {"intel_bfi", NULL},
    {"intel_bfrev", NULL},
    {"intel_?bfe", NULL},
    {"intel_get_*slice_id", NULL},
    {"intel_get_eu_*id", NULL},
    {"intel_get_cycle_counter", NULL},
    {"intel_*", "a built-in that Iris Xe is not known to have"},
    {"__builtin_IB_subgroup_block_*_flat_*", BLOCK_2D},
    {"__builtin_IB_*2d_block*", BLOCK_2D},
    {"__builtin_IB_*dpas*", INTERNAL},
    {"__builtin_IB_*lsc_*", INTERNAL},
    {"__builtin_IB_*tobf*", CONVERSION},
    {"__builtin_IB_bfto*", CONVERSION},
    {"__builtin_IB_*tf32*", CONVERSION},
    {"llvm.genx.*dpas*", INTERNAL},
    {"llvm.genx.lsc.*", INTERNAL},
    {"llvm.genx.GenISA.LSC*", INTERNAL},
    {"__spirv_*MatrixMultiplyAccumulate*", INSTRUCTION_FORM},
    {"__spirv_*JointMatrix*", INSTRUCTION_FORM},
    {"__spirv_*CooperativeMatrix*", INSTRUCTION_FORM},
    {"__spirv_Subgroup2DBlock*", BLOCK_2D},
    {"__spirv_SubgroupBlockPrefetch*", PREFETCH},
    {"__spirv_Convert*BF16*", CONVERSION},
    {"__spirv_RoundFToTF32*", CONVERSION},
};

/* A number stands only where the Khronos header of Debian 12 is too old to have the name. */
static const struct instruction {
    uint32_t opcode;
    bool has_result;
    const char *name, *cause;
} instructions[] = {
    {.opcode = SpvOpCooperativeMatrixMulAddNV,
     true,
     "OpCooperativeMatrixMulAddNV",
     INSTRUCTION_FORM},
    {.opcode = 4457, true, "OpCooperativeMatrixLoadKHR", INSTRUCTION_FORM},
    {.opcode = 4458, false, "OpCooperativeMatrixStoreKHR", INSTRUCTION_FORM},
    {.opcode = 4459, true, "OpCooperativeMatrixMulAddKHR", INSTRUCTION_FORM},
    {.opcode = 6116, true, "OpConvertFToBF16INTEL", CONVERSION},
    {.opcode = 6117, true, "OpConvertBF16ToFINTEL", CONVERSION},
    {.opcode = 6120, true, "OpJointMatrixLoadINTEL", INSTRUCTION_FORM},
    {.opcode = 6121, false, "OpJointMatrixStoreINTEL", INSTRUCTION_FORM},
    {.opcode = 6122, true, "OpJointMatrixMadINTEL", INSTRUCTION_FORM},
    {.opcode = 6128, true, "OpJointMatrixSUMadINTEL", INSTRUCTION_FORM},
    {.opcode = 6129, true, "OpJointMatrixUSMadINTEL", INSTRUCTION_FORM},
    {.opcode = 6130, true, "OpJointMatrixUUMadINTEL", INSTRUCTION_FORM},
    {.opcode = 6221, false, "OpSubgroupBlockPrefetchINTEL", PREFETCH},
    {.opcode = 6231, false, "OpSubgroup2DBlockLoadINTEL", BLOCK_2D},
    {.opcode = 6232, false, "OpSubgroup2DBlockLoadTransformINTEL", BLOCK_2D},
    {.opcode = 6233, false, "OpSubgroup2DBlockLoadTransposeINTEL", BLOCK_2D},
    {.opcode = 6234, false, "OpSubgroup2DBlockPrefetchINTEL", BLOCK_2D},
    {.opcode = 6235, false, "OpSubgroup2DBlockStoreINTEL", BLOCK_2D},
    {.opcode = 6237, true, "OpSubgroupMatrixMultiplyAccumulateINTEL", INSTRUCTION_FORM},
    {.opcode = 6426, true, "OpRoundFToTF32INTEL", CONVERSION},
};

/* The extensions of those instructions that add no type, with their capabilities. */
static const struct {
    const char *name;
    uint32_t first_capability, last_capability;
} extensions[] = {
    {"SPV_INTEL_bfloat16_conversion", .first_capability = 6115, .last_capability = 6115},
    {"SPV_INTEL_subgroup_buffer_prefetch", .first_capability = 6220, .last_capability = 6220},
    {"SPV_INTEL_2d_block_io", .first_capability = 6228, .last_capability = 6230},
    {"SPV_INTEL_subgroup_matrix_multiply_accumulate", .first_capability = 6236,
     .last_capability = 6236},
    {"SPV_INTEL_tensor_float32_conversion", .first_capability = 6425, .last_capability = 6425},
};

/* Mnemonics of Intel's virtual instruction set. */
static const char *const assembly_words[] = {"dpas", "lsc_"};

static const struct instruction *find_instruction(inst_t inst)
{
    for (size_t i = 0; i < COUNT_OF(instructions); i++)
        if (opcode(inst) == instructions[i].opcode)
            return &instructions[i];
    return NULL;
}

static bool found(obstacle_t *out, const char *name, const char *cause)
{
    snprintf(out->name.text, sizeof out->name.text, "%s", name);
    out->cause = cause;
    return cause != NULL;
}

static bool is_obstacle_import(inst_t linkage, obstacle_t *out)
{
    name_t name = linkage_name(linkage);
    for (size_t i = 0; i < COUNT_OF(imports); i++)
        if (name_matches(name.text, imports[i].pattern))
            return found(out, name.text, imports[i].cause);
    return false;
}

static bool is_obstacle_instruction(const module_t *module, inst_t inst, obstacle_t *out)
{
    if (opcode(inst) == SpvOpAsmCallINTEL) {
        const char *text = string_operand(definition(module, operand(inst, 3)), 5);
        for (size_t i = 0; i < COUNT_OF(assembly_words); i++)
            if (strstr(text, assembly_words[i]))
                return found(out, assembly_words[i], "inline assembly");
    }
    const struct instruction *known = find_instruction(inst);
    return known && found(out, known->name, known->cause);
}

bool find_obstacle(const module_t *module, const form_t *forms, const bool *reached,
                   obstacle_t *out)
{
    for (inst_t inst = module->globals; inst < module->functions; inst = next(inst)) {
        uint32_t id = operand(inst, 1);
        if (is_import(inst) && reached[id] && !forms[id].rows && is_obstacle_import(inst, out))
            return true;
    }
    bool is_reached = false;
    for (inst_t inst = module->functions; inst < module->end; inst = next(inst)) {
        if (opcode(inst) == SpvOpFunction)
            is_reached = reached[result_id(inst)];
        if (is_reached && is_obstacle_instruction(module, inst, out))
            return true;
    }
    return false;
}

uint32_t obstacle_result_id(inst_t inst)
{
    const struct instruction *known = find_instruction(inst);
    return known && known->has_result ? operand(inst, 2) : 0;
}

bool announces_obstacle(inst_t inst)
{
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (opcode(inst) == SpvOpExtension && !strcmp(string_operand(inst, 1), extensions[i].name))
            return true;
        if (opcode(inst) == SpvOpCapability && operand(inst, 1) >= extensions[i].first_capability &&
            operand(inst, 1) <= extensions[i].last_capability)
            return true;
    }
    return false;
}
