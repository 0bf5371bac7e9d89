"""Puts programs on the virtual GPU, and reads the profiles that it writes."""

import os
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

MODELS = Path(__file__).resolve().parents[1] / "virtual/models.c"

# The IP version of each GPU, such as "12.55.8".
VERSIONS = {
    name: ".".join(numbers)
    for name, *numbers in re.findall(r'\{"(\S+)", IP\((\d+), (\d+)\), (\d+)', MODELS.read_text())
}


def build_targets(build: Path, *targets: str) -> None:
    command = ["ninja", "-C", str(build), "virtual-gpu", *targets]
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode != 0:
        sys.exit(f"{result.stdout}This failed: {' '.join(command)}")


def run_on(
    build: Path, gpu: str, program: str, *arguments: object, **settings: object
) -> subprocess.CompletedProcess[bytes]:
    """`program` is a path in the build. A setting such as `cores` is ZEFILL_VIRTUAL_CORES."""
    command = [build / "tests/virtual/on-virtual", gpu, build / program, *arguments]
    env = {f"ZEFILL_VIRTUAL_{name.upper()}": str(value) for name, value in settings.items()}
    return subprocess.run(
        list(map(str, command)), env=os.environ | env, capture_output=True, check=False
    )


@dataclass
class Instruction:
    counts: Counter[str]  # by the names of a launch's counts
    accesses: int  # the runs in which a lane reached memory
    kind: str  # such as "store-global-16", for 16 bytes in each lane; or "unknown" or "-"
    address: str
    text: str

    @property
    def runs(self) -> int:
        return self.counts["instructions"]


Profile = dict[str, list[Instruction]]


def read_profile(text: str) -> Profile:
    """Adds up all the runs that wrote to one file."""
    profile: Profile = {}
    for listing in ("\n" + text).split("\nkernel ")[1:]:
        name, *lines = listing.splitlines()
        known = profile.setdefault(name, [])
        for index, line in enumerate(lines):
            counts, accesses, kind, address, assembly = line.split(maxsplit=4)
            if index == len(known):
                known.append(Instruction(Counter(), 0, kind, address, assembly))
            for counter, count in re.findall(r"(\w+)=(\d+)", counts):
                known[index].counts[counter] += int(count)
            known[index].accesses += int(accesses)
    return profile
