"""Runs a problem on the virtual GPU, and reads its counts and its profile."""

import json
import sys
import tempfile
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from running import Profile, read_profile, run_on

# One work-group of every so many runs. A prime seldom falls in step with a layout.
SAMPLE = 7

WORKLOAD = "tests/intel/zefill-workload"


@dataclass(frozen=True)
class Counts:
    launches: list[dict[str, Any]]
    needed_bytes: int  # what the operation sets; a byte that is stored twice counts once
    tensor_bytes: int

    def total(self, counter: str) -> float:
        return float(
            sum(each[counter] * each["groups"] / each["groups_run"] for each in self.launches)
        )

    def per_kib(self, counter: str) -> float:
        return self.total(counter) * 1024 / max(self.needed_bytes, 1)

    def describe_launches(self) -> str:
        launches = ", ".join(
            f"{each['kernel'] or 'driver'} SIMD{each['simd']} {each['groups']}x{each['threads']}"
            for each in self.launches
        )
        stored = self.per_kib("stored_bytes") / 1024
        return f"{self.needed_bytes / 2**20:.2f} MiB, stored {stored:.2f} times by {launches}"


def print_profile(profile: Profile, counts: Counts) -> None:
    runs = sum(each.runs for instructions in profile.values() for each in instructions)
    scale, so_far = counts.per_kib("instructions") / max(runs, 1), 0.0
    print(f"{'per KiB':>8} {'so far':>8} {'runs':>9}")
    for kernel, instructions in profile.items():
        if instructions:
            print(f"kernel {kernel}")
        for has_run, stretch in groupby(instructions, lambda each: each.runs > 0):
            if not has_run:
                print(f"{'...':>32}")
                continue
            for each in stretch:
                so_far += each.runs * scale
                figures = f"{each.runs * scale:8.2f} {so_far:8.1f} {each.runs:9}"
                print(f"{figures}  {each.address} {each.text}")


@dataclass(frozen=True)
class Counter:
    build: Path
    is_exact: bool = False
    prints_profile: bool = False

    def count(self, gpu: str, problem: str) -> Counts:
        with tempfile.NamedTemporaryFile("r") as log, tempfile.NamedTemporaryFile("r") as profile:
            files = {"counts": log.name, "profile": profile.name}
            sample = 1 if self.is_exact else SAMPLE
            result = run_on(self.build, gpu, WORKLOAD, *problem.split(), sample=sample, **files)
            if result.returncode != 0:
                sys.exit(f"{result.stderr.decode()}`{problem}` failed on {gpu}")
            # The driver may launch kernels of its own, which have no name, to load a module.
            launches = [json.loads(line) for line in log]
            named = [each for each in launches if each["kernel"]]
            counts = Counts(named or launches, *map(int, result.stdout.split()))
            if self.prints_profile:
                print_profile(read_profile(profile.read()), counts)
        return counts
