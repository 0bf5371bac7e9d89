"""The cost model: from counts to cycles and time. docs/virtual-gpu.md gives its assumptions."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil

from counting import Counts, Launch

PIPES = ["integer", "float", "maths", "f64", "L1"]
LINE_COUNTERS = ["store_lines", "load_lines", "local_lines", "conflicts"]

ALU_EFFICIENCY = 0.9
MATHS_CYCLES = 4  # for each register


@dataclass(frozen=True)
class Model:
    title: str
    cores: int
    engines_per_core: int
    clock_ghz: float
    memory_gb_per_s: float  # what benchmarks achieve, not the peak
    f64_cycles: float  # for each register

    @property
    def engines(self) -> int:
        return self.cores * self.engines_per_core

    def cycles(self, counts: Mapping[str, float]) -> dict[str, float]:
        """Of one vector engine, for each pipe. All the engines of a core wait for one line."""
        return {
            "integer": counts["integer"] / ALU_EFFICIENCY,
            "float": counts["float"] / ALU_EFFICIENCY,
            "maths": counts["maths"] * MATHS_CYCLES,
            "f64": counts["f64"] * self.f64_cycles,
            "L1": sum(counts[name] for name in LINE_COUNTERS) * self.engines_per_core,
        }

    def cycles_per_kib(self, counts: Counts) -> dict[str, float]:
        launches = [self.cycles(each.counts) for each in counts.launches]
        return {pipe: sum(each[pipe] for each in launches) / counts.kib for pipe in PIPES}

    def longest_pipe(self, counts: Counts) -> tuple[str, float]:
        """Its name, and its cycles for each KiB."""
        return max(self.cycles_per_kib(counts).items(), key=lambda each: each[1])

    def memory_us(self, counts: Counts) -> float:
        return counts.line_bytes / self.memory_gb_per_s / 1e3

    def memory_cycles_per_kib(self, counts: Counts) -> float:
        return self.memory_us(counts) * 1e3 * self.clock_ghz * self.engines / counts.kib

    def launch_us(self, launch: Launch) -> tuple[str, float]:
        """What bounds a launch, and its time. Whole groups go to a core and whole threads to an
        engine, so a small launch leaves some idle. A thread alone takes its pipes in turn."""
        cycles = self.cycles(launch.counts)
        all_threads = launch.groups * launch.threads
        threads_on_core = ceil(launch.groups / self.cores) * launch.threads
        threads_on_engine = ceil(threads_on_core / self.engines_per_core)
        per_thread = {pipe: cycles[pipe] / all_threads for pipe in PIPES}
        per_thread["L1"] /= self.engines_per_core
        bounds = {pipe: per_thread[pipe] * threads_on_engine for pipe in PIPES}
        bounds["L1"] = per_thread["L1"] * threads_on_core
        bounds["thread"] = sum(per_thread.values())
        bound = max(bounds, key=lambda name: bounds[name])
        return bound, bounds[bound] / self.clock_ghz / 1e3

    def kernels_us(self, counts: Counts) -> tuple[str, float]:
        """What bounds the longest launch, and the time of them all, if memory took none."""
        launches = [self.launch_us(each) for each in counts.launches]
        bound, _ = max(launches, key=lambda each: each[1], default=("", 0))
        return bound, sum(us for _, us in launches)


# A770 has no f64 pipe. PVC's takes as many lanes in a cycle as its float pipe, and B580's a 16th.
MODELS = {
    "arc-a770": Model("Arc A770", 32, 16, clock_ghz=2.4, memory_gb_per_s=420, f64_cycles=0),
    "pvc": Model("PVC, one tile", 64, 8, clock_ghz=1.6, memory_gb_per_s=1000, f64_cycles=0.5),
    "arc-b580": Model("Arc B580", 20, 8, clock_ghz=2.85, memory_gb_per_s=410, f64_cycles=8),
}
