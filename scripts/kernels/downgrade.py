"""Lowers what ocloc writes to SPIR-V 1.2."""

from array import array

OP_ENTRY_POINT, OP_TYPE_INT, OP_VARIABLE, OP_DECORATE, OP_POINTER_TO_INT = 15, 21, 59, 71, 117
INTEGER_COMPARISONS = {401: 170, 402: 171}  # for OpPtrEqual and OpPtrNotEqual
INPUT = 1
BOUND = 3  # the word of the header that holds the first unused id
NO_WRAP_DECORATIONS = (4469, 4470)


def as_version_1_2(code: bytes) -> bytes:
    """Drivers as old as 22.43 take SPIR-V up to 1.2. ocloc cannot be held to that: a local
    variable, a signed sum or a test for NULL makes it write 1.4. What that adds is dropped, or put
    the old way. spirv-val then catches whatever else is newer."""
    words = array("I", code)
    instructions, at = [], 5
    while at < len(words):
        instructions.append(words[at : at + (words[at] >> 16)])
        at += words[at] >> 16
    inputs = {op[2] for op in instructions if op[0] & 0xFFFF == OP_VARIABLE and op[3] == INPUT}
    result = words[:5]
    result[1] = min(result[1], 0x10200)
    for op in instructions:
        if op[0] & 0xFFFF == OP_DECORATE and op[2] in NO_WRAP_DECORATIONS:
            continue
        if op[0] & 0xFFFF == OP_ENTRY_POINT:
            name_end = 3 + op[3:].tobytes().index(0) // 4 + 1
            op = op[:name_end] + array("I", [used for used in op[name_end:] if used in inputs])
            op[0] = len(op) << 16 | OP_ENTRY_POINT
        if comparison := INTEGER_COMPARISONS.get(op[0] & 0xFFFF):
            ulong = next(t[1] for t in instructions if t[0] & 0xFFFF == OP_TYPE_INT and t[2] == 64)
            for operand in (3, 4):
                result += array(
                    "I", [4 << 16 | OP_POINTER_TO_INT, ulong, result[BOUND], op[operand]]
                )
                op[operand] = result[BOUND]
                result[BOUND] += 1
            op[0] = len(op) << 16 | comparison
        result += op
    return result.tobytes()
