"""Checks the native binaries of a store, such as spirv/, without running them.

Each kernel is checked by its .ze_info. With --ocloc, each distinct kernel is also disassembled."""

import argparse
import re
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import isa
import zebin
from indirect import makes_pointers
from modules import LAST_OF_OLD_DRIVER, Module, numbers, read_modules
from ocloc import run
from store import Store

LAST_GEN12LP = (12, 10)
EXIT_SKIP = 77

# Drivers 24.45 to 25.31 refuse a binary with a key that they do not know. These are all in
# shared/source/device_binary_format/zebin/zeinfo.h of 24.45. Left out on purpose are the keys that
# mark a kernel as reaching other allocations: indirect_stateless_count and has_non_kernel_arg_*.
ALLOWED_KEYS = set(
    """version kernels name user_attributes intel_reqd_workgroup_walk_order
    intel_reqd_sub_group_size execution_env barrier_count eu_thread_count grf_count has_4gb_buffers
    has_dpas has_global_atomics has_no_stateless_write inline_data_payload_size simd_size slm_size
    offset_to_skip_per_thread_data_load subgroup_independent_forward_progress
    work_group_walk_order_dimensions payload_arguments per_thread_payload_arguments arg_type offset
    size arg_index addrmode addrspace access_type source_offset kernels_misc_info args_info index
    address_qualifier access_qualifier type_name type_qualifiers""".split()  # noqa: SIM905
)


def info_faults(module: Module, kernel: zebin.Kernel) -> Iterator[str]:
    if kernel.field("has_4gb_buffers") != "true":
        yield "it has 32-bit addresses"
    if re.search("stateful|bindless|binding_table", kernel.info):
        yield "it asks for a surface"
    if "per_thread_memory_buffers" in kernel.info or kernel.field("has_stack_calls"):
        yield "it spills or has private memory"
    mode = module.mode
    wanted = {"has_dpas": "true" if mode and mode.dpas_width else None}
    if mode:
        wanted |= {"simd_size": str(mode.simd_width), "grf_count": str(mode.registers)}
    elif module.has_block_writes:
        wanted["simd_size"] = "16"
    for key, value in wanted.items():
        if kernel.field(key) != value:
            yield f"{key} is {kernel.field(key)}, not {value}"


def key_faults(elf: bytes) -> Iterator[str]:
    keys = set(re.findall(r"^[ -]*(\w+):", zebin.sections(elf)[".ze_info"].decode(), re.MULTILINE))
    for key in sorted(keys - ALLOWED_KEYS):
        yield f".ze_info has the key {key}"


def old_driver_faults(elf: bytes) -> Iterator[str]:
    sections = zebin.sections(elf)
    if ".bss.const" in sections:
        yield "driver 22.43 refuses its table of zeros; avoid initialisers such as {0}"
    if b"const_base" in sections[".ze_info"]:
        yield "driver 22.43 refuses its argument const_base"


def gen12lp_faults(code: list[isa.Instruction]) -> Iterator[str]:
    """Two execution units share one instruction pointer. In nested control flow, a thread with no
    lane on may follow its partner, and execute the instructions that ignore the lanes. A guard is a
    predicate that stops those."""
    exposed = [each for each in isa.in_nested_flow(code) if each.ignores_lanes]
    for each in exposed:
        if each.writes_memory and not each.is_guarded:
            yield f"a thread with no lane on could store: {each.text}"
        if each.opcode == "sel" and each.is_guarded:
            yield f"a guard does not stop a sel from writing: {each.text}"
    messages = [each.message for each in code if each.message and "SLM fence" not in each.message]
    for before, message in pairwise(messages):
        if message == "end of thread" and "global fence" not in before:
            yield "it ends without a fence"


def code_faults(
    module: Module, version: str, kernel: zebin.Kernel, code: list[isa.Instruction]
) -> Iterator[str]:
    if not any(each.writes_memory for each in code):
        yield "it stores nothing"
    for each in code:
        if each.uses_surface:
            yield f"a message uses a surface: {each.text}"
    if any(each.opcode.startswith("dpas") for each in code) != bool(kernel.field("has_dpas")):
        yield "its code and has_dpas disagree"
    if module.has_block_writes and not any(each.is_block_write for each in code):
        yield "it has no block write"
    if numbers(version)[:2] <= LAST_GEN12LP:
        yield from gen12lp_faults(code)


def disassembly_faults(
    ocloc: Path, module: Module, version: str, elf: bytes, prefetches: bool
) -> Iterator[str]:
    code = isa.disassemble_binary(ocloc, version, elf)
    for kernel in zebin.kernels(elf):
        for fault in code_faults(module, version, kernel, code[kernel.name]):
            yield f"{kernel.name}: {fault}"
    everything = [each for instructions in code.values() for each in instructions]
    # A block write ignores the lanes, so a loop of them always needs guards.
    needs_guards = module.has_block_writes and numbers(version)[:2] <= LAST_GEN12LP
    if needs_guards and not any(each.is_guarded for each in everything):
        yield "it has no guard against the fused-EU erratum"
    # A kernel may call a function that prefetches with arguments that turn that off. So the rule
    # is for the module. Gen12LP has no such message.
    sent = any(each.is_prefetch for each in everything)
    if prefetches and not sent and numbers(version)[:2] > LAST_GEN12LP:
        yield "its SPIR-V has a prefetch, and its code has none"


def has_prefetch(spirv: bytes) -> bool:
    return bool(re.search(rb"OpExtInst \S+ \S+ prefetch ", run("spirv-dis", "-", data=spirv)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path)
    parser.add_argument("--ocloc", type=Path, help="a current ocloc, as the disassembler")
    args = parser.parse_args()
    store = Store(args.store)
    if not store.targets:
        print("this build has no native binaries")
        sys.exit(EXIT_SKIP)

    faults: list[str] = []
    binaries, distinct_code, prefetching = 0, set(), []
    for module in read_modules():
        spirv = store.spirv_path(module.name).read_bytes()
        if makes_pointers(spirv):
            faults.append(f"{module.name} may reach memory that no argument points into")
        prefetches = has_prefetch(spirv)
        prefetching += [module.name] * prefetches
        for version, archive in store.binaries(module.name).items():
            elf = zebin.members(archive)[version]
            kernels = list(zebin.kernels(elf))
            found = [f"{each.name}: {f}" for each in kernels for f in info_faults(module, each)]
            found += key_faults(elf) if kernels else ["it holds no kernel"]
            if numbers(version)[:2] <= LAST_OF_OLD_DRIVER:
                found += old_driver_faults(elf)
            code = tuple(each.code for each in kernels)
            if args.ocloc and code not in distinct_code:
                distinct_code.add(code)
                found += disassembly_faults(args.ocloc, module, version, elf, prefetches)
            binaries += 1
            faults += [f"{module.name} for {version}: {fault}" for fault in found]
    faults += [] if prefetching else ["no module has a prefetch, so that check is idle"]

    print(f"{binaries} binaries checked; {len(distinct_code)} distinct ones disassembled")
    print("modules that prefetch:", *prefetching)
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
