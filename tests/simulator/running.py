"""Puts programs on the simulator, and reads the profiles that it writes."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

# The six generations that CI runs. Debian 12's disassembler knows the first four.
GENERATIONS = ("tgl", "a770", "pvc", "mtl", "b580", "ptl")


def build_targets(build: Path, *targets: str) -> None:
    command = ["ninja", "-C", str(build), *targets]
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode != 0:
        sys.exit(f"{result.stdout}This failed: {' '.join(command)}")


def environment(build: Path, gpu: str, **settings: object) -> dict[str, str]:
    return {
        **os.environ,
        "ZE_ENABLE_ALT_DRIVERS": str(build.resolve() / "tests/simulator/libze_simulator.so"),
        "ZEFILL_SIMULATOR_GPU": gpu,
        **{f"ZEFILL_SIMULATOR_{name.upper()}": str(value) for name, value in settings.items()},
    }


def archive(version: str, elf: bytes) -> bytes:
    """Wraps a native binary as ocloc does."""
    return f"!<arch>\n{f'64.{version}/':48}{len(elf):<10}`\n".encode() + elf


def run_kernel(
    build: Path, gpu: str, binary: bytes, kernel: str, numbers: Sequence[int], **settings: object
) -> subprocess.CompletedProcess[bytes]:
    """See run_kernel.c for the numbers."""
    with tempfile.NamedTemporaryFile() as file:
        file.write(binary)
        file.flush()
        program = build / "tests/simulator/zefill-run-kernel"
        command = [str(each) for each in (program, file.name, kernel, *numbers)]
        env = environment(build, gpu, **settings)
        return subprocess.run(command, env=env, capture_output=True, check=False)


@dataclass
class Instruction:
    runs: int
    accesses: int  # the runs in which a lane reached memory
    kind: str  # such as "store-global-16", for 16 bytes in each lane; or "unknown" or "-"
    address: str
    text: str


Profile = dict[str, list[Instruction]]


def read_profile(text: str) -> Profile:
    """Adds up all the runs that wrote to one file. A kernel that never ran has no instructions."""
    profile: Profile = {}
    for listing in ("\n" + text).split("\nkernel ")[1:]:
        name, *lines = listing.splitlines()
        known = profile.setdefault(name, [])
        for index, line in enumerate(lines):
            runs, accesses, kind, address, assembly = line.split(maxsplit=4)
            if index == len(known):
                known.append(Instruction(0, 0, kind, address, assembly))
            known[index].runs += int(runs)
            known[index].accesses += int(accesses)
    return profile
