#include "probe.h"
#include "program.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>

#define OP(name, ...)                                                                              \
    (sizeof((uint32_t[]){0, __VA_ARGS__}) / 4 << SpvWordCountShift | SpvOp##name), __VA_ARGS__
#define BARE_OP(name) (1 << SpvWordCountShift | SpvOp##name)
#define LETTERS(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)

bool probe_block_io(void)
{
    enum {
        ID_VOID = 1,
        ID_UINT,
        ID_UINT4,
        ID_POINTER,
        ID_TYPE,
        ID_KERNEL,
        ID_P,
        ID_START,
        ID_BLOCK
    };
    /* kernel void k(global uint *p) { intel_sub_group_block_write4(p, ..._block_read4(p)); } */
    /* clang-format off */
    uint32_t words[] = {
        SpvMagicNumber, 0x10000, 0, ID_BLOCK + 1, 0,
        OP(Capability, SpvCapabilityAddresses),
        OP(Capability, SpvCapabilityKernel),
        OP(Capability, SpvCapabilitySubgroupBufferBlockIOINTEL),
        OP(Extension, LETTERS('S', 'P', 'V', '_'), LETTERS('I', 'N', 'T', 'E'),
           LETTERS('L', '_', 's', 'u'), LETTERS('b', 'g', 'r', 'o'), LETTERS('u', 'p', 's', 0)),
        OP(MemoryModel, SpvAddressingModelPhysical64, SpvMemoryModelOpenCL),
        OP(EntryPoint, SpvExecutionModelKernel, ID_KERNEL, LETTERS('k', 0, 0, 0)),
        OP(TypeVoid, ID_VOID),
        OP(TypeInt, ID_UINT, 32, 0),
        OP(TypeVector, ID_UINT4, ID_UINT, 4),
        OP(TypePointer, ID_POINTER, SpvStorageClassCrossWorkgroup, ID_UINT),
        OP(TypeFunction, ID_TYPE, ID_VOID, ID_POINTER),
        OP(Function, ID_VOID, ID_KERNEL, SpvFunctionControlMaskNone, ID_TYPE),
        OP(FunctionParameter, ID_POINTER, ID_P),
        OP(Label, ID_START),
        OP(SubgroupBlockReadINTEL, ID_UINT4, ID_BLOCK, ID_P),
        OP(SubgroupBlockWriteINTEL, ID_P, ID_BLOCK),
        BARE_OP(Return),
        BARE_OP(FunctionEnd),
    };
    /* clang-format on */
    struct text log = {0};
    cl_program program =
        program_build(&(struct spirv){.words = words, .size = sizeof words}, 1, &log);
    free(log.bytes);
    if (program)
        clReleaseProgram(program);
    return program != NULL;
}
