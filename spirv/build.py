"""Compiles, validates and embeds the kernels. meson.build calls it, a step at a time."""

import argparse
import hashlib
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from array import array
from collections import Counter
from collections.abc import Sequence
from functools import reduce
from pathlib import Path

HERE = Path(__file__).resolve().parent
KERNELS = HERE.parent / "kernels"

# Before PVC the default is 32-bit stateful addressing, which also loses a pointer's low bits.
STATELESS = "-cl-intel-greater-than-4GB-buffer-required"
LANGUAGE = "-cl-std=CL1.2"

# IP versions.
FIRST_XE, XE_HP, PVC, PVC_VG, XE2 = (12, 0), (12, 50), (12, 60), (12, 61), (20, 0)
METEOR_LAKE = ((12, 70), (12, 71))  # and every Arrow Lake but H

# Development vehicles, families and steppings. A product's own name stands for its last stepping.
NO_PRODUCT = r"sdv|^xe|-[a-c]\d"

OP_ENTRY_POINT, OP_TYPE_INT, OP_VARIABLE, OP_DECORATE, OP_POINTER_TO_INT = 15, 21, 59, 71, 117
INTEGER_COMPARISONS = {401: 170, 402: 171}  # for OpPtrEqual and OpPtrNotEqual
INPUT = 1
BOUND = 3  # the word of the header that holds the first unused id
NO_WRAP_DECORATIONS = (4469, 4470)


def run(*command: str | Path, cwd: Path | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{shlex.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout


def ocloc_compile(ocloc: str, source: Path, suffix: str, *flags: str) -> bytes:
    """Runs ocloc in a folder of its own, since its output names differ between versions."""
    with tempfile.TemporaryDirectory() as folder:
        run(ocloc, "compile", "-q", "-file", source.resolve(), *flags, cwd=Path(folder))
        (made,) = Path(folder).glob(f"*{suffix}")
        return made.read_bytes()


def ip_version(ocloc: str, name: str) -> tuple[int, ...] | None:
    """The version of the one device that `name` stands for. A family has none."""
    done = subprocess.run([ocloc, "ids", name], capture_output=True, text=True, check=False)
    found = re.findall(r"^(\d+)\.(\d+)\.(\d+)", done.stdout, re.MULTILINE)
    return tuple(map(int, found[0])) if len(found) == 1 else None


def features(version: tuple[int, ...]) -> list[str]:
    """What launch modes can ask of a device. ocloc cannot tell: it reports success for a binary
    without the registers or the dpas asked for. src/lib/device/properties.c has the same rules."""
    release = version[:2]
    wide = release in (PVC, PVC_VG) or release >= XE2
    found = ["simd16", "simd32", "grf128", "dpas0"] + ([] if wide else ["simd8"])
    if release >= XE_HP:
        found.append("grf256")
        if release not in (PVC_VG, *METEOR_LAKE):
            found.append("dpas16" if wide else "dpas8")
    return found


def targets(args: argparse.Namespace) -> None:
    """Prints the Xe devices to compile for, one for each IP version: name, version, features."""
    # Some versions of ocloc exit with an error after printing their help.
    usage = subprocess.run([args.ocloc, "compile", "--help"], capture_output=True, check=False)
    listed = re.search(r"<device_type> can be: (.*)", usage.stdout.decode())
    known = re.findall(r"[\w-]+(?=,)", listed[1]) if listed else []
    chosen: dict[tuple[int, ...], str] = {}
    for name in args.names or filter(lambda name: not re.search(NO_PRODUCT, name), known):
        version = ip_version(args.ocloc, name)
        if args.names and not version:
            sys.exit(f"ocloc knows no single device named '{name}'")
        if version and (args.names or version >= FIRST_XE):
            chosen.setdefault(version, name)
    if not chosen:
        sys.exit("ocloc lists no Xe device")
    for version, name in chosen.items():
        print(name, ".".join(map(str, version)), *features(version), sep=",")


def sources(source: Path) -> set[Path]:
    """`source` and all that it includes."""
    included = re.findall(r'^#include "(.+)"', source.read_text(), re.MULTILINE)
    return {source}.union(*(sources(KERNELS / name) for name in included))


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


def spirv(args: argparse.Namespace) -> None:
    defines = " ".join(f"-D{macro}" for macro in args.defines.split())
    options = f'{LANGUAGE} -Werror -I "{KERNELS}" {defines}'
    flags = ["-device", args.device, "-spv_only", "-options", options]
    args.output.write_bytes(as_version_1_2(ocloc_compile(args.ocloc, args.source, ".spv", *flags)))
    run(args.spirv_val, "--target-env", "spv1.2", args.output)
    needs = (str(path).replace(" ", "\\ ") for path in sorted(sources(args.source.resolve())))
    Path(f"{args.output}.d").write_text(f"{args.output}: {' '.join(needs)}\n")


def without_surfaces(archive: bytes) -> bytes:
    """ocloc 22.43 asks for a surface for each pointer even of a stateless kernel, which never reads
    it, and encoding one is half of what the driver spends on the argument. This blanks the requests
    in .ze_info, which leaves what later versions write."""
    entry = rb"^ +- arg_type: +arg_bypointer\n(?: {8}.*\n){3} +addrmode: +stateful\n(?: {8}.*\n)*"
    table = rb"^ +binding_table_indices:\n(?: {6}.*\n)*"
    requests = re.compile(entry + b"|" + table, re.MULTILINE)
    return requests.sub(lambda found: re.sub(rb".", b" ", found[0]), archive)


def joined(first: bytes, second: bytes) -> bytes:
    """One archive of two. A member of filler keeps the second's binaries aligned to 8 bytes."""
    filler = -(len(first) + 60) % 8
    return first + f"{'pad/':48}{filler:<10}`\n".encode() + bytes(filler) + second[8:]


def native(args: argparse.Namespace) -> None:
    """Compiles one archive for all devices. Each --compile is some devices, and their options."""
    archives = []
    for group in args.compile:
        devices, options = group.split(" ", 1)
        # A range makes an archive of one device too, so that a driver matches it by IP version.
        flags = ["-device", devices if "," in devices else f"{devices}:{devices}", "-spirv_input"]
        # Without -exclude_ir, a driver for another device would compile the SPIR-V inside, and call
        # that success.
        flags += ["--format", "zebin", "-exclude_ir", "-options", f"{STATELESS} {options}"]
        archives.append(ocloc_compile(args.ocloc, args.source, ".ar", *flags))
    args.output.write_bytes(without_surfaces(reduce(joined, archives)))


def pack(data: bytes) -> tuple["array[int]", "array[int]"]:
    """The words and codes that unpack() in src/lib/device/module.c reads. Binaries for related GPUs
    share most halves of their instructions, so this leaves about a third."""
    words = array("Q", data + bytes(-len(data) % 8))
    common = [word for word, _ in Counter(words).most_common(0xFFFF)]
    codes = {word: code for code, word in enumerate(common, 1)}
    rare = [word for word in words if word not in codes]
    table = array("Q", [len(common) + 1, *common, *rare])
    return table, array("H", (codes.get(word, 0) for word in words))


def c_array(name: str, data: Sequence[int], bits: int = 8) -> str:
    rows = (",".join(map(str, data[at : at + 64])) for at in range(0, len(data), 64))
    return f"static _Alignas(8) const uint{bits}_t {name}[] = {{\n" + ",\n".join(rows) + "};\n"


def embed(args: argparse.Namespace) -> None:
    """Writes a module's binaries as the struct binaries of src/lib/device/module.h."""
    code = args.spirv.read_bytes()
    text = '#include "device/module.h"\n' + c_array("spirv", code)
    fields = ".spirv = spirv, .spirv_bytes = sizeof spirv"
    fields += f", .spirv_hash = 0x{hashlib.sha256(code).hexdigest()[:16]}ULL"
    if args.native:
        data = args.native.read_bytes()
        fields += f", .native = native, .native_bytes = {len(data)}"
        if args.pack:
            table, codes = pack(data)
            data = table.tobytes()
            text += c_array("codes", codes, 16)
            fields += ", .codes = codes"
        text += c_array("native", data)
    args.output.write_text(f"{text}const struct binaries zf_binaries_{args.name} = {{{fields}}};\n")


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
    for text in ("ocloc", "spirv-val", "device", "defines", "name"):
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
