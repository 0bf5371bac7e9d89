"""Reads the SPIR-V that ocloc writes, and lowers it to version 1.2."""

import runpy
import subprocess
import sys
from array import array
from collections.abc import Iterator
from functools import cache
from pathlib import Path

HEADER_WORDS = 5
VERSION_WORD = 1
BOUND_WORD = 3  # the first unused id


@cache
def khronos(kind: str) -> dict[str, int]:
    """An enumeration of the Khronos header, such as "Op"."""
    query = ["pkg-config", "--variable=includedir", "SPIRV-Headers"]
    folder = subprocess.run(query, stdout=subprocess.PIPE, text=True, check=False).stdout.strip()
    if not folder:
        sys.exit("compiling the kernels needs the SPIR-V headers")
    return dict(runpy.run_path(str(Path(folder, "spirv/unified1/spirv.py")))["spv"][kind])


def instructions(code: bytes) -> Iterator["array[int]"]:
    words, at = array("I", code), HEADER_WORDS
    while at < len(words):
        yield words[at : at + (words[at] >> 16)]
        at += words[at] >> 16


def is_op(instruction: "array[int]", name: str) -> bool:
    return instruction[0] & 0xFFFF == khronos("Op")[name]


def make(name: str, *operands: int) -> "array[int]":
    return array("I", [len(operands) + 1 << 16 | khronos("Op")[name], *operands])


def variables(code: bytes, storage: str) -> set[int]:
    """The ids of the variables in a storage class."""
    wanted = khronos("StorageClass")[storage]
    return {op[2] for op in instructions(code) if is_op(op, "OpVariable") and op[3] == wanted}


def as_version_1_2(code: bytes) -> bytes:
    """Drivers as old as 22.43 take SPIR-V up to 1.2. ocloc cannot be held to that: a local
    variable, a signed sum or a test for NULL makes it write 1.4. What that adds is dropped, or put
    the old way. spirv-val then catches whatever else is newer. The names of values go too, as
    they are a quarter of a packed module. Those of local memory stay: PoCL 5 finds it by name."""
    no_wrap = [khronos("Decoration")[name] for name in ("NoSignedWrap", "NoUnsignedWrap")]
    inputs, in_local_memory = variables(code, "Input"), variables(code, "Workgroup")
    result = array("I", code)[:HEADER_WORDS]
    result[VERSION_WORD] = min(result[VERSION_WORD], 0x10200)
    for op in instructions(code):
        if is_op(op, "OpDecorate") and op[2] in no_wrap:
            continue
        if is_op(op, "OpName") and op[1] not in in_local_memory:
            continue
        if is_op(op, "OpEntryPoint"):
            name_end = 3 + op[3:].tobytes().index(0) // 4 + 1
            interface = (used for used in op[name_end:] if used in inputs)
            result += make("OpEntryPoint", *op[1:name_end], *interface)
        elif is_op(op, "OpPtrEqual") or is_op(op, "OpPtrNotEqual"):
            ulong = next(t[1] for t in instructions(code) if is_op(t, "OpTypeInt") and t[2] == 64)
            left, right = result[BOUND_WORD], result[BOUND_WORD] + 1
            result[BOUND_WORD] += 2
            result += make("OpConvertPtrToU", ulong, left, op[3])
            result += make("OpConvertPtrToU", ulong, right, op[4])
            comparison = "OpIEqual" if is_op(op, "OpPtrEqual") else "OpINotEqual"
            result += make(comparison, op[1], op[2], left, right)
        else:
            result += op
    return result.tobytes()
