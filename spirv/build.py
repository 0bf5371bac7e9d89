"""Compiles, validates and embeds the kernels. meson.build calls it, a step at a time."""

import argparse
import hashlib
import re
import shutil
import sys
from pathlib import Path

from downgrade import as_version_1_2
from embed import c_source
from ocloc import fat_binary, features, find_targets, ocloc_compile, run

HERE = Path(__file__).resolve().parent
KERNELS = HERE.parent / "kernels"
LANGUAGE = "-cl-std=CL1.2"

# ocloc wants a device even for SPIR-V. This is the oldest target.
SPIRV_DEVICE = "tgllp"


def targets(args: argparse.Namespace) -> None:
    """Prints a line for each device to compile for: its name, its IP version and its features."""
    for version, name in find_targets(args.ocloc, args.names).items():
        print(name, ".".join(map(str, version)), *features(version), sep=",")


def sources(source: Path) -> set[Path]:
    """`source` and all that it includes."""
    included = re.findall(r'^#include "(.+)"', source.read_text(), re.MULTILINE)
    return {source}.union(*(sources((source.parent / name).resolve()) for name in included))


def spirv(args: argparse.Namespace) -> None:
    defines = " ".join(f"-D{macro}" for macro in args.defines.split())
    options = f'{LANGUAGE} -Werror -I "{args.source.resolve().parent}" {defines}'
    flags = ["-device", SPIRV_DEVICE, "-spv_only", "-options", options]
    args.output.write_bytes(as_version_1_2(ocloc_compile(args.ocloc, args.source, ".spv", *flags)))
    run(args.spirv_val, "--target-env", "spv1.2", args.output)
    needs = (str(path).replace(" ", "\\ ") for path in sorted(sources(args.source.resolve())))
    Path(f"{args.output}.d").write_text(f"{args.output}: {' '.join(needs)}\n")


def native(args: argparse.Namespace) -> None:
    args.output.write_bytes(fat_binary(args.ocloc, args.source, args.compile))


def embed(args: argparse.Namespace) -> None:
    binary = args.native.read_bytes() if args.native else None
    args.output.write_text(c_source(args.name, args.spirv.read_bytes(), binary, args.pack))


def manifest(modules: list[list[str]]) -> list[str]:
    """For each module, a hash of what it is made from and a hash of its committed SPIR-V."""
    lines = []
    for name, source, defines, _ in modules:
        inputs = hashlib.sha256(f"{LANGUAGE} {defines}".encode())
        for path in sorted(sources(KERNELS / source)):
            inputs.update(path.read_bytes())
        committed = HERE / f"{name}.spv"
        output = hashlib.sha256(committed.read_bytes() if committed.exists() else b"")
        lines.append(f"{name} {inputs.hexdigest()[:32]} {output.hexdigest()[:32]}")
    return lines


def refresh(args: argparse.Namespace) -> None:
    for old in HERE.glob("*.spv"):
        old.unlink()
    for name, _, _, built in args.module:
        shutil.copyfile(built, HERE / f"{name}.spv")
    (HERE / "manifest.txt").write_text("\n".join(manifest(args.module)) + "\n")


def check(args: argparse.Namespace) -> None:
    changed = set(manifest(args.module)) ^ set((HERE / "manifest.txt").read_text().splitlines())
    if changed:
        names = ", ".join(sorted({line.split()[0] for line in changed}))
        sys.exit(f"stale SPIR-V in spirv/: {names}; run `meson compile refresh-spirv`")
    print(f"the SPIR-V of {len(args.module)} modules is current")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["targets", "spirv", "native", "embed", "refresh", "check"])
    for text in ("ocloc", "spirv-val", "defines", "name"):
        parser.add_argument(f"--{text}", default="")
    for path in ("source", "spirv", "native", "output"):
        parser.add_argument(f"--{path}", type=Path)
    parser.add_argument("--pack", action="store_true")
    parser.add_argument("--names", nargs="*")
    parser.add_argument("--compile", action="append", help="DEVICE,DEVICE... OPTION...")
    parser.add_argument("--module", nargs=4, action="append", help="NAME SOURCE DEFINES SPIRV")
    args = parser.parse_args()
    steps = (targets, spirv, native, embed, refresh, check)
    {step.__name__: step for step in steps}[args.step](args)


if __name__ == "__main__":
    main()
