"""Runs a problem on the simulator, and reads its counts and its profile."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# One work-group of every so many runs. A prime seldom falls in step with a layout.
SAMPLE = 7


@dataclass(frozen=True)
class Counts:
    launches: list[dict[str, Any]]
    needed_bytes: int  # what the operation sets; a byte that is stored twice counts once

    def total(self, counter: str) -> float:
        return float(
            sum(each[counter] * each["groups"] / each["groups_run"] for each in self.launches)
        )

    def per_kib(self, counter: str) -> float:
        return self.total(counter) * 1024 / max(self.needed_bytes, 1)

    def describe_launches(self) -> str:
        launches = ", ".join(
            f"{each['kernel']} SIMD{each['simd']} {each['groups']}x{each['group_size']}"
            for each in self.launches
        )
        stored = self.per_kib("stored_bytes") / 1024
        return f"{self.needed_bytes / 2**20:.2f} MiB, stored {stored:.2f} times by {launches}"


@dataclass(frozen=True)
class Line:
    """One instruction of a profile."""

    kernel: str
    runs: int
    accesses: int  # the runs in which a lane reached memory
    kind: str  # "store", "load", "atomic", "prefetch", "unknown" or "-"
    address: str
    text: str


def read_profile(text: str) -> Iterator[Line]:
    kernel = ""
    for line in text.splitlines():
        if line.startswith("kernel "):
            kernel = line.split()[1]
        else:
            runs, accesses, kind, address, instruction = line.split(maxsplit=4)
            yield Line(kernel, int(runs), int(accesses), kind, address, instruction)


def print_profile(text: str, counts: Counts) -> None:
    lines = list(read_profile(text))
    scale = counts.per_kib("instructions") / max(sum(line.runs for line in lines), 1)
    print(f"{'per KiB':>8} {'so far':>8} {'runs':>9}")
    so_far, previous = 0.0, None
    for line in lines:
        if not previous or previous.kernel != line.kernel:
            print(f"kernel {line.kernel}")
        if line.runs:
            so_far += line.runs * scale
            figures = f"{line.runs * scale:8.2f} {so_far:8.1f} {line.runs:9}"
            print(f"{figures}  {line.address} {line.text}")
        elif previous and previous.runs:
            print(f"{'...':>32}")
        previous = line


def build_simulator(build: Path) -> None:
    command = ["ninja", "-C", str(build), "simulator"]
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode != 0:
        sys.exit(f"{result.stdout}This failed: {' '.join(command)}")


def environment(build: Path, gpu: str, **settings: object) -> dict[str, str]:
    """What puts a Level Zero program on the simulator."""
    return {
        **os.environ,
        "ZE_ENABLE_ALT_DRIVERS": str(build.resolve() / "tests/simulator/libze_simulator.so"),
        "ZEFILL_SIMULATOR_GPU": gpu,
        **{f"ZEFILL_SIMULATOR_{name.upper()}": str(value) for name, value in settings.items()},
    }


@dataclass(frozen=True)
class Simulator:
    build: Path
    is_exact: bool = False
    prints_profile: bool = False

    def count(self, gpu: str, problem: str) -> Counts:
        with tempfile.NamedTemporaryFile("r") as log, tempfile.NamedTemporaryFile("r") as profile:
            sample = 1 if self.is_exact else SAMPLE
            env = environment(self.build, gpu, counts=log.name, profile=profile.name, sample=sample)
            command = [str(self.build / "tests/simulator/zefill-workload"), *problem.split()]
            result = subprocess.run(command, env=env, stdout=subprocess.PIPE, check=False)
            if result.returncode != 0:
                sys.exit(f"`{problem}` failed on {gpu}")
            counts = Counts([json.loads(line) for line in log], int(result.stdout))
            if self.prints_profile:
                print_profile(profile.read(), counts)
        return counts
