"""The faults that scripts/plant-faults plants: each replaces a piece of a file in kernels/."""

from dataclasses import dataclass

EMULATOR, SIMULATOR = "emulator", "simulator"


@dataclass(frozen=True)
class Fault:
    name: str
    file: str
    right: str
    wrong: str
    tests: tuple[str, ...]  # arguments for the conformance suite
    devices: tuple[str, ...] = (EMULATOR, SIMULATOR)  # each must catch it
    runs: int = 1


FAULTS = [
    Fault(
        "a tail off by one",
        "flat/flat.cl.h",
        "item < parts.tail_bytes",
        "item <= parts.tail_bytes",
        ("flat",),
    ),
    Fault("a pattern's tail out of phase", "flat/fill.cl", "tail_phase + item", "item", ("flat",)),
    Fault(
        "a 32-bit size",
        "flat/flat.cl.h",
        "body + bytes;",
        "body + (uint)bytes;",
        ("huge", "--test", "zero_out_past_4_gib"),
    ),
    # Only the simulator puts small buffers across a multiple of 4 GiB.
    Fault(
        "a dropped address carry",
        "flat/flat.cl.h",
        "store_byte(ptr + parts.head_bytes + parts.body_bytes + item, value)",
        "store_byte((__global uchar *)upsample((uint)((ulong)ptr >> 32),"
        " (uint)((ulong)ptr + parts.head_bytes + parts.body_bytes + item)), value)",
        ("flat",),
        devices=(SIMULATOR,),
    ),
    Fault(
        "a missing barrier",
        "flat/fill.cl",
        "barrier(CLK_LOCAL_MEM_FENCE);",
        "",
        ("flat",),
        devices=(SIMULATOR,),
    ),
    Fault(
        "a swapped nibble",
        "tensor/box.cl.h",
        "(edge >= first ? LOW_NIBBLE : 0) | (edge + 1 < end ? HIGH_NIBBLE : 0)",
        "(edge >= first ? HIGH_NIBBLE : 0) | (edge + 1 < end ? LOW_NIBBLE : 0)",
        ("tensors",),
    ),
    Fault(
        "a lost carry in the count",
        "tensor/tensor.cl",
        "atomic_add(count + 1, 1U)",
        "atomic_add(count + 1, 0U)",
        ("tensors",),
    ),
    Fault(
        "a 32-bit offset in a box",
        "tensor/box.cl.h",
        "index * box->axes[i].stride",
        "index * (uint)box->axes[i].stride",
        ("huge", "--test", "seeded_layouts_with_far_*"),
    ),
    Fault(
        "an id one past the end",
        "tensor/tensor.cl",
        "id >= args.id_end",
        "id > args.id_end",
        ("slices",),
    ),
    # The simulator runs one thread at a time, so it has no races.
    Fault(
        "data read and stored back",
        "tensor/box.cl.h",
        "*at = (uchar)words.x;",
        "{ volatile __global uchar *pair = (__global uchar *)((size_t)at ^ 1);"
        " *at = (uchar)words.x; *pair = *pair; }",
        ("races",),
        devices=(EMULATOR,),
        runs=20,  # A race needs two cores at one moment, which a busy machine seldom gives.
    ),
    Fault(
        "a random run one element too long",
        "random/run.cl.h",
        "lead + run->count,",
        "lead + run->count + 1,",
        ("random_edges",),
    ),
    Fault(
        "a lost carry in the stream's counter",
        "random/run.cl.h",
        "first.low > UINT_MAX - TEAM - units || ",
        "",
        ("random_edges",),
    ),
    Fault(
        "rows that share a seed",
        "random/run.cl.h",
        "seeds[row]",
        "seeds[0]",
        ("random_streams",),
    ),
]
