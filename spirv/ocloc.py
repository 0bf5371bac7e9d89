"""Runs ocloc: which devices it knows, and native binaries for them."""

import re
import shlex
import subprocess
import sys
import tempfile
from functools import reduce
from pathlib import Path

# Before PVC the default is 32-bit stateful addressing, which also loses a pointer's low bits.
STATELESS = "-cl-intel-greater-than-4GB-buffer-required"

# IP versions.
FIRST_XE, XE_HP, PVC, PVC_VG, XE2 = (12, 0), (12, 50), (12, 60), (12, 61), (20, 0)
METEOR_LAKE = ((12, 70), (12, 71))  # and every Arrow Lake but H

# Development vehicles, families and steppings. A product's own name stands for its last stepping.
NO_PRODUCT = r"sdv|^xe|-[a-c]\d"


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


def find_targets(ocloc: str, names: list[str]) -> dict[tuple[int, ...], str]:
    """The devices named, or else every Xe device that ocloc knows: a name for each IP version."""
    # Some versions of ocloc exit with an error after printing their help.
    usage = subprocess.run([ocloc, "compile", "--help"], capture_output=True, check=False)
    listed = re.search(r"<device_type> can be: (.*)", usage.stdout.decode())
    known = re.findall(r"[\w-]+(?=,)", listed[1]) if listed else []
    chosen: dict[tuple[int, ...], str] = {}
    for name in names or filter(lambda name: not re.search(NO_PRODUCT, name), known):
        version = ip_version(ocloc, name)
        if names and not version:
            sys.exit(f"ocloc knows no single device named '{name}'")
        if version and (names or version >= FIRST_XE):
            chosen.setdefault(version, name)
    if not chosen:
        sys.exit("ocloc lists no Xe device")
    return chosen


def without_surfaces(archive: bytes) -> bytes:
    """ocloc 22.43 asks for a surface for each pointer even of a stateless kernel, which never reads
    it, and encoding one is half of what the driver spends on the argument. This blanks the requests
    in .ze_info, which leaves what later versions write. tests/intel checks that no instruction
    uses a surface."""
    entry = rb"^ +- arg_type: +arg_bypointer\n(?: {8}.*\n){3} +addrmode: +stateful\n(?: {8}.*\n)*"
    table = rb"^ +binding_table_indices:\n(?: {6}.*\n)*"
    requests = re.compile(entry + b"|" + table, re.MULTILINE)
    return requests.sub(lambda found: re.sub(rb".", b" ", found[0]), archive)


def joined(first: bytes, second: bytes) -> bytes:
    """One archive of two. A member of filler keeps the second's binaries aligned to 8 bytes."""
    filler = -(len(first) + 60) % 8
    return first + f"{'pad/':48}{filler:<10}`\n".encode() + bytes(filler) + second[8:]


def fat_binary(ocloc: str, source: Path, groups: list[str]) -> bytes:
    """One archive for all devices. Each group is some devices, and their options."""
    archives = []
    for group in groups:
        devices, options = group.split(" ", 1)
        # A range makes an archive of one device too, so that a driver matches it by IP version.
        flags = ["-device", devices if "," in devices else f"{devices}:{devices}", "-spirv_input"]
        # Without -exclude_ir, a driver for another device would compile the SPIR-V inside, and call
        # that success.
        flags += ["--format", "zebin", "-exclude_ir", "-options", f"{STATELESS} {options}"]
        archives.append(ocloc_compile(ocloc, source, ".ar", *flags))
    return without_surfaces(reduce(joined, archives))
