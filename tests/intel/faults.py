"""The faults that scripts/plant-faults plants: each replaces a piece of a file."""

from dataclasses import dataclass

EMULATOR, VIRTUAL = "emulator", "virtual GPU"


@dataclass(frozen=True)
class Fault:
    name: str
    file: str
    right: str
    wrong: str
    tests: tuple[str, ...]  # arguments for the conformance suite
    devices: tuple[str, ...] = (EMULATOR, VIRTUAL)  # each must catch it
    runs: int = 1


FAULTS = [
    Fault(
        "a tail off by one",
        "kernels/flat/flat.cl.h",
        "item < sections.tail_bytes",
        "item <= sections.tail_bytes",
        ("flat",),
    ),
    Fault(
        "a pattern's tail out of phase",
        "kernels/flat/fill.cl",
        "tail_phase + item",
        "item",
        ("flat",),
    ),
    Fault(
        "a 32-bit size",
        "kernels/flat/flat.cl.h",
        "from_end = first - bytes;",
        "from_end = first - (uint)bytes;",
        ("huge", "--test", "zero_out_past_4_gib"),
    ),
    Fault(
        "a pointer that wraps",
        "kernels/flat/flat.cl.h",
        "from_end < 0;",
        "(ulong)end + from_end < (ulong)end;",
        ("huge", "--test", "*_at_the_end_of_memory"),
        devices=(VIRTUAL,),
    ),
    # Only the virtual GPU puts small buffers across a multiple of 4 GiB.
    Fault(
        "a dropped address carry",
        "kernels/flat/flat.cl.h",
        "store_byte(ptr + sections.head_bytes + sections.body_bytes + item, value)",
        "store_byte((__global uchar *)upsample((uint)((ulong)ptr >> 32),"
        " (uint)((ulong)ptr + sections.head_bytes + sections.body_bytes + item)), value)",
        ("flat",),
        devices=(VIRTUAL,),
    ),
    Fault(
        "a missing barrier",
        "kernels/flat/fill.cl",
        "barrier(CLK_LOCAL_MEM_FENCE);",
        "",
        ("flat",),
        devices=(VIRTUAL,),
    ),
    Fault(
        "a swapped nibble",
        "kernels/tensor/box.cl.h",
        "(edge >= first ? LOW_NIBBLE : 0) | (edge + 1 < end ? HIGH_NIBBLE : 0)",
        "(edge >= first ? HIGH_NIBBLE : 0) | (edge + 1 < end ? LOW_NIBBLE : 0)",
        ("tensors",),
    ),
    Fault(
        "a lost carry in the count",
        "kernels/tensor/tensor.cl",
        "atomic_add(count + 1, 1U)",
        "atomic_add(count + 1, 0U)",
        ("tensors",),
    ),
    Fault(
        "a 32-bit offset in a box",
        "kernels/tensor/box.cl.h",
        "index * box->axes[i].stride",
        "index * (uint)box->axes[i].stride",
        ("huge", "--test", "seeded_layouts_with_far_*"),
    ),
    Fault(
        "an id one past the end",
        "kernels/tensor/tensor.cl",
        "id >= args->id_end",
        "id > args->id_end",
        ("slices",),
    ),
    Fault(
        "a slice's tail one element late",
        "kernels/tensor/tensor.cl",
        "max(length, 0L)",
        "max(length + 1, 0L)",
        ("slices",),
    ),
    Fault(
        "a batch that loses a team to the slot before",
        "kernels/common/slots.h",
        "if (team >= first_teams[row + column])",
        "if (team > first_teams[row + column])",
        ("batches",),
    ),
    Fault(
        "a batch with one pointer twice",
        "kernels/common/slots.h",
        "out->ptr = pointers[index];",
        "out->ptr = pointers[index - (index == 39)];",
        ("slices",),
    ),
    Fault(
        "a group that shares an offset",
        "kernels/random/random.cl.h",
        "source.offset += slot_number(slot, 2);",
        "",
        ("models",),
    ),
    Fault(
        "a group of different whole tensors",
        "src/lib/api/groups.c",
        "COUNT_OF(by_dim) - !random",
        "COUNT_OF(by_dim) - 1",
        ("models",),
    ),
    Fault(
        "a tile stored before it is drawn",
        "kernels/random/tiles.cl.h",
        "barrier(CLK_LOCAL_MEM_FENCE);\n        if (share.stored)",
        "if (share.stored)",
        ("random_tensors",),
        devices=(VIRTUAL,),
    ),
    Fault(
        "a tile that stores its gaps",
        "kernels/random/tile_setup.cl.h",
        "if (is_within(coordinates, corner.fields.x, corner.fields.y, args->guards))",
        "",
        ("random_tensors",),
    ),
    # It looks at the bytes alone. A batch's test would notice that no barrier is appended.
    Fault(
        "a dropped barrier between launches",
        "src/lib/device/append.c",
        "TRY(DRIVER(zeCommandListAppendBarrier, call->list, NULL, 0, NULL));",
        "(void)0;",
        ("tensors", "seeded"),
        devices=(VIRTUAL,),
    ),
    Fault(
        "data read and stored back",
        "kernels/tensor/box.cl.h",
        "*at = (uchar)words.x;",
        "{ volatile __global uchar *pair = (__global uchar *)((size_t)at ^ 1);"
        " *at = (uchar)words.x; *pair = *pair; }",
        ("races",),
        runs=20,  # A race needs two cores at one moment, which a busy machine seldom gives.
    ),
    Fault(
        "a random run one element too long",
        "kernels/random/run.cl.h",
        "lead + run->count,",
        "lead + run->count + 1,",
        ("random_edges",),
    ),
    Fault(
        "a lost carry in the stream's counter",
        "kernels/random/run.cl.h",
        "~((uint)portion.first_unit + first)",
        "UINT_MAX",
        ("random_edges",),
    ),
    Fault(
        "rows that share a seed",
        "kernels/random/run.cl.h",
        "seeds[row]",
        "seeds[0]",
        ("random_streams",),
    ),
]
