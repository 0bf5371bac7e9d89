"""Checks the native binaries that the library embeds, and prints what their hot loops cost.

Every device's kernels are checked by their .ze_info. Those of every Gen12LP, Arc A-series and PVC
device are also disassembled."""

import argparse
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import isa
import zebin

# By the release in the IP version: iga64's name for it, and ours for those in the table.
PLATFORMS = {f"12.{release}": "12p1" for release in (0, 1, 2, 3, 4, 10)}
PLATFORMS |= {"12.55": "12p71", "12.56": "12p71", "12.57": "12p71", "12.60": "12p72"}
REPORTED = {"12.0": "Gen12LP", "12.55": "Arc", "12.60": "PVC"}

MODE = re.compile(r"zero_simd(\d+)_grf(\d+)_dpas(\d+)")

# Kernels that store single elements, or the four 16-bit normal values that one Philox block gives.
# Every other one must have a loop of wide stores.
NO_BULK_STORES = re.compile(r"count_.*|.*_scan|random_nibbles|random_normal_b?f16|advance_counter")

LINE_BYTES = 256


def info_faults(kernel: zebin.Kernel) -> Iterator[str]:
    if kernel.field("has_4gb_buffers") != "true":
        yield "it has 32-bit addresses"
    if re.search("stateful|bindless|binding_table", kernel.info):
        yield "it asks for a surface"
    if "per_thread_memory_buffers" in kernel.info or kernel.field("has_stack_calls"):
        yield "it spills or has private memory"
    mode = MODE.fullmatch(kernel.name)
    wanted = {"has_dpas": "true" if mode and mode[3] != "0" else None}
    if mode:
        wanted |= {"simd_size": mode[1], "grf_count": mode[2]}
    elif kernel.name.endswith("_block"):
        wanted["simd_size"] = "16"
    for key, value in wanted.items():
        if kernel.field(key) != value:
            yield f"{key} is {kernel.field(key)}, not {value}"


def bulk_loops(kernel: zebin.Kernel, code: list[isa.Instruction]) -> list[isa.Loop]:
    """Leaves out the loop in which a flat random kernel stores its ends, and makes no values."""
    flat_random = re.match("random_(?!tiles)", kernel.name)
    return [loop for loop in isa.hot_loops(code) if loop.multiplies or not flat_random]


def code_faults(kernel: zebin.Kernel, code: list[isa.Instruction]) -> Iterator[str]:
    stateful = [each for each in code if each.accesses_global_memory and not each.is_stateless]
    if stateful:
        yield f"{len(stateful)} messages are not stateless, such as: {stateful[0].message}"
    if any(each.opcode.startswith("dpas") for each in code) != bool(kernel.field("has_dpas")):
        yield "its code and has_dpas disagree"
    loops = bulk_loops(kernel, code)
    if not loops and not NO_BULK_STORES.fullmatch(kernel.name):
        yield "no loop stores 16 bytes for each lane"
    if kernel.name.endswith("_block") and all(loop.block_bytes < LINE_BYTES for loop in loops):
        yield f"no loop stores {LINE_BYTES} bytes with block writes"


def span(counts: Iterable[int]) -> str:
    return " to ".join(map(str, sorted(set(counts))))


def rows(kernel: zebin.Kernel, device: str, code: list[isa.Instruction]) -> Iterator[str]:
    if NO_BULK_STORES.fullmatch(kernel.name):
        return
    for loop in bulk_loops(kernel, code):
        yield (
            f"| {kernel.name} | {device} | {kernel.field('simd_size')} "
            f"| {'block' if loop.block_bytes else 'vector'} | {span(loop.per_kib)} "
            f"| {span(loop.before)} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iga", help="iga64; without it, only .ze_info is checked")
    parser.add_argument("binaries", nargs="+", type=Path, help="spirv/*.bin of a build")
    args = parser.parse_args()

    faults: list[str] = []
    table: list[str] = []
    checked = disassembled = 0
    for path in args.binaries:
        for version, elf in zebin.binaries(path).items():
            release = version.rsplit(".", 1)[0]
            for kernel in zebin.kernels(elf):
                found = list(info_faults(kernel))
                checked += 1
                if args.iga and release in PLATFORMS:
                    code = isa.disassemble(args.iga, PLATFORMS[release], kernel.code)
                    found += code_faults(kernel, code)
                    table += rows(kernel, REPORTED[release], code) if release in REPORTED else []
                    disassembled += 1
                faults += [f"{kernel.name} for {version}: {fault}" for fault in found]

    if table:
        print("| Kernel | GPU | SIMD | Stores | Instructions per KiB | Before the loop |")
        print("|---|---|---|---|---|---|")
        print("\n".join(sorted(table, key=lambda row: row.split()[1])))
    print(f"{checked} kernels checked, {disassembled} of them disassembled")
    if faults or not checked:
        sys.exit("\n".join(faults) or "the binaries hold no kernel")


if __name__ == "__main__":
    main()
