"""The one change that is made to the compiler's output: a false key is blanked.

The compiler counts, as indirect_stateless_count, each access whose address depends on any load: of
an id, of a seed, or of a member of the arguments. The driver then takes the kernel to follow
pointers that it found in memory. For a host that allows those, as SYCL does, it moves every shared
allocation to the device before the launch. No option changes the count, and no kernel that reads
ids can avoid it. So the key goes, where the SPIR-V proves that the module has no such pointer."""

import re

from downgrade import instructions, is_op, khronos


def makes_pointers(spirv: bytes) -> bool:
    """Whether a pointer to global memory can come from anything but an argument of its own: from a
    number, or from memory other than an item's own variables. OpenCL C 1.2 allows none in a struct
    among the arguments."""
    storage = khronos("StorageClass")
    reaches_global = storage["CrossWorkgroup"], storage["Generic"]
    holders: set[int] = set()  # the types that are or hold such pointers
    to_holders: set[int] = set()  # the types that point to those
    for op in instructions(spirv):
        if is_op(op, "OpTypePointer") and op[3] in holders:
            if op[2] != storage["Function"]:
                return True
            to_holders.add(op[1])
        elif is_op(op, "OpTypePointer") and op[2] in reaches_global:
            holders.add(op[1])
        elif is_op(op, "OpTypeArray") or is_op(op, "OpTypeStruct"):
            holders.update([op[1]] if holders.intersection(op[2:]) else [])
        elif is_op(op, "OpConvertUToPtr") or (is_op(op, "OpBitcast") and op[1] in to_holders):
            return True
    return False


def without_key(binary: bytes) -> bytes:
    """Every other byte stays where it is."""
    return re.sub(rb"indirect_stateless_count: +\d+", lambda key: b" " * len(key[0]), binary)
