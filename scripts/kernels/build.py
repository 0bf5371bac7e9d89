#!/usr/bin/env -S python3 -B
"""Compiles the kernels into a store, such as spirv/, and reads them from it.

compile   compiles the modules that are stale
check     fails if a module is stale; it needs no compiler
targets   prints the IP version and the names of each GPU, from the store or else from --ocloc
embed     writes the C file that puts the store into the library
extract   writes each native binary to OUTPUT/MODULE/VERSION.ar
"""

import argparse
import os
import sys
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path

import embed
import indirect
from downgrade import variables
from modules import (
    GENERATIONS,
    LAST_OF_OLD_DRIVER,
    LIST,
    RELOCATE_TABLES,
    ROOT,
    Module,
    numbers,
    read_modules,
)
from ocloc import Ocloc
from store import Store, choose_bases, compress

ZERO_TABLE = """\
warning: driver 22.43 will refuse this module, and the `intel` suite will fail.
The compiler has made a table of zeros (.bss.const) for a struct or an array whose initialiser is
all or mostly zeros. Assign its members one by one."""


def chosen_targets(store: Store, args: argparse.Namespace) -> dict[str, list[str]]:
    if args.no_native:
        return {}
    if args.ocloc:
        return Ocloc(args.ocloc).find_targets(args.targets)
    version_of = {name: version for version, names in store.targets.items() for name in names}
    version_of |= {version: version for version in store.targets}
    for name in args.targets:
        if name not in version_of:
            known = " ".join(names[0] for names in store.targets.values())
            sys.exit(f"there is no native binary for a GPU named '{name}'; there are: {known}")
    wanted = [version_of[name] for name in args.targets] or list(store.targets)
    return {version: names for version, names in store.targets.items() if version in wanted}


def compile_natives(store: Store, module: Module, ocloc: Ocloc, pool: Executor) -> None:
    targets, spirv = store.targets, store.spirv_path(module.name).read_bytes()
    options = {each: text for each in targets if (text := module.native_options(each))}
    if options:
        print(f"{module.name}: compiling for {len(options)} of {len(targets)} GPUs", flush=True)
    inputs = dict.fromkeys(options, spirv)
    old_gpus = [each for each in options if numbers(each)[:2] <= LAST_OF_OLD_DRIVER]
    if old_gpus and variables(spirv, "UniformConstant"):
        inputs |= dict.fromkeys(old_gpus, ocloc.spirv(module, RELOCATE_TABLES))
    made = pool.map(
        lambda each: ocloc.native(inputs[each], targets[each][0], options[each]), inputs
    )
    binaries = dict(zip(inputs, made, strict=True))
    if not indirect.makes_pointers(spirv):
        binaries = {each: indirect.without_key(binary) for each, binary in binaries.items()}
    if any(b".bss.const" in binaries[each] for each in old_gpus):
        print(f"{module.name}: {ZERO_TABLE}", file=sys.stderr)
    bases = choose_bases(binaries)
    frames = pool.map(
        lambda each: compress(binaries[each], bases[each], binaries.get(bases[each] or "")),
        binaries,
    )
    store.write_frames(module, dict(zip(binaries, frames, strict=True)))


def compile_module(store: Store, module: Module, ocloc: Ocloc, pool: Executor) -> None:
    compiler = {"compiler": f"ocloc {ocloc.version}"}
    if not store.records(module.name, compiler):
        store.manifest[module.name] = compiler
    if not store.records(module.name, store.spirv_record(module)):
        store.spirv_path(module.name).write_bytes(ocloc.spirv(module))
        store.manifest[module.name].update(store.spirv_record(module))
    if not store.records(module.name, store.natives_record(module)):
        compile_natives(store, module, ocloc, pool)


def compile_stale(store: Store, args: argparse.Namespace) -> None:
    modules, ocloc = read_modules(), Ocloc(args.ocloc)
    others = store.compilers - {f"ocloc {ocloc.version}"}
    if others and not args.new_compiler:
        sys.exit(
            f"{store.folder} is from {' and '.join(others)}, but this is ocloc {ocloc.version}, so "
            "nothing is compiled. To move to it, run scripts/kernels/refresh --new-compiler"
        )
    targets = chosen_targets(store, args)
    store.manifest["targets"] = {version: " ".join(names) for version, names in targets.items()}
    for name in store.strays(modules):
        store.remove(name)
    try:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for module in modules:
                compile_module(store, module, ocloc, pool)
    finally:
        # An error in one module does not lose the work on the others.
        store.save()
    if args.output:
        inputs = {LIST, GENERATIONS, RELOCATE_TABLES}.union(*(module.sources for module in modules))
        escaped = (path.as_posix().replace(" ", "\\ ") for path in sorted(inputs))
        args.output.write_text(f"{store.path}: {' '.join(escaped)}\n")


def check(store: Store, _: argparse.Namespace) -> None:
    modules = read_modules()
    stale = sorted(store.strays(modules)) + [
        module.name
        for module in modules
        if not store.records(module.name, store.spirv_record(module) | store.natives_record(module))
    ]
    if stale:
        sys.exit(f"stale in {store.folder}: {', '.join(stale)}; run scripts/kernels/refresh")
    if len(store.compilers) > 1:
        sys.exit(f"{store.folder} mixes {sorted(store.compilers)}; refresh it with --new-compiler")
    print(f"{len(modules)} modules are current for {len(store.targets)} GPUs")


def print_targets(store: Store, args: argparse.Namespace) -> None:
    for version, names in chosen_targets(store, args).items():
        print(version, *names, sep=",")


def chosen_modules(args: argparse.Namespace) -> list[Module]:
    modules = read_modules()
    known = {family for module in modules for family in module.families}
    wanted = set(args.families) or known
    if unknown := wanted - known:
        sys.exit(f"there is no family named '{min(unknown)}'; there are: {' '.join(sorted(known))}")
    # An empty shard has only padding, and a model has constants.
    if "random_tensor" in wanted:
        wanted.add("zero_pad")
    return [module for module in modules if module.families & wanted]


def write_embedding(store: Store, args: argparse.Namespace) -> None:
    modules = chosen_modules(args)
    for module in modules:
        if module.name not in store.manifest:
            sys.exit(f"{store.folder} lacks module {module.name}; run scripts/kernels/refresh")
    embed.write(store, modules, list(chosen_targets(store, args)), args.output)


def extract(store: Store, args: argparse.Namespace) -> None:
    for module in read_modules():
        (args.output / module.name).mkdir(parents=True, exist_ok=True)
        for version, binary in store.binaries(module.name).items():
            (args.output / module.name / f"{version}.ar").write_bytes(binary)


def main() -> None:
    steps = {
        "compile": compile_stale,
        "check": check,
        "targets": print_targets,
        "embed": write_embedding,
        "extract": extract,
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("step", choices=steps)
    parser.add_argument("--store", type=Path, default=ROOT / "spirv", help="by default spirv/")
    parser.add_argument("--ocloc", help="the compiler")
    parser.add_argument("--new-compiler", action="store_true", help="replace another's binaries")
    parser.add_argument("--targets", nargs="*", default=[], help="GPUs; by default all")
    parser.add_argument("--families", nargs="*", default=[], help="to embed; by default all")
    parser.add_argument("--no-native", action="store_true", help="no GPU: SPIR-V only")
    parser.add_argument("--output", type=Path, help="for compile, a list of dependencies")
    args = parser.parse_args()
    if args.step == "compile" and not args.ocloc:
        parser.error("compile needs --ocloc")
    if args.step in ("embed", "extract") and not args.output:
        parser.error(f"{args.step} needs --output")
    steps[args.step](Store(args.store), args)


if __name__ == "__main__":
    main()
