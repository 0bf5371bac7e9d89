"""Runs problems on the virtual GPU, and reads their counts."""

import json
import sys
from dataclasses import dataclass, field
from pathlib import Path

from running import run_on

# The most work-groups that run of each launch.
SAMPLE = 64
EVERY_GROUP = 2**32 - 1

WORKLOAD = "tests/intel/zefill-workload"


@dataclass(frozen=True)
class Launch:
    kernel: str  # empty for the driver's own
    simd: int
    groups: int
    threads: int  # in a group
    counts: dict[str, float]  # of all the groups, also where only a sample ran


@dataclass(frozen=True)
class Counts:
    launches: list[Launch] = field(default_factory=list)
    needed_bytes: int = 0  # what the operation sets; a byte that is stored twice counts once
    line_bytes: int = 0  # of the cache lines that hold those
    refusal: str = ""

    @property
    def kib(self) -> float:
        """Work that sets nothing counts as one KiB."""
        return self.needed_bytes / 1024 or 1

    def per_kib(self, counter: str) -> float:
        return sum(each.counts[counter] for each in self.launches) / self.kib

    def describe_launches(self) -> str:
        launches = ", ".join(
            f"{each.kernel or 'driver'} SIMD{each.simd} {each.groups}x{each.threads}"
            for each in self.launches
        )
        stored = self.per_kib("stored_bytes") / 1024
        return f"{self.needed_bytes / 2**20:.2f} MiB, stored {stored:.2f} times by {launches}"


def read_launch(line: str) -> Launch:
    fields = json.loads(line)
    kernel, simd, groups, threads, groups_run = map(
        fields.pop, ["kernel", "simd", "groups", "threads", "groups_run"]
    )
    counts = {name: count * groups / groups_run for name, count in fields.items()}
    return Launch(kernel, simd, groups, threads, counts)


def read_counts(output: str) -> list[Counts]:
    """The virtual GPU's line for each launch, and after each problem one from the program."""
    results: list[Counts] = []
    launches: list[Launch] = []
    for line in output.splitlines():
        if line.startswith("{"):
            launches.append(read_launch(line))
            continue
        outcome, _, rest = line.partition(" ")
        if outcome == "refused":
            results.append(Counts(refusal=rest))
        elif outcome == "done":
            needed_bytes, line_bytes = map(int, rest.split())
            # The driver launches kernels of its own, with no name, to load a module or to copy.
            named = [each for each in launches if each.kernel]
            results.append(Counts(named or launches, needed_bytes, max(needed_bytes, line_bytes)))
        launches = []
    return results


def count(
    build: Path, gpu: str, problems: list[str], program: str = WORKLOAD, **settings: object
) -> list[Counts]:
    """Runs all the problems in one process. The settings are those of run_on()."""
    result = run_on(build, gpu, program, *problems, counts="/dev/stdout", **settings)
    results = read_counts(result.stdout.decode())
    if result.returncode != 0:
        problem = problems[min(len(results), len(problems) - 1)]
        sys.exit(f"{result.stderr.decode()}`{problem}` failed on {gpu}")
    return results
