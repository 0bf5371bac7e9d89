"""The speed targets, as ratios within one run of compare.py."""

import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

Row = dict[str, Any]
Report = dict[str, Any]

PEER_NAMES = {"memset": "cudaMemset", "curand": "cuRAND", "torch": "PyTorch"}
RANDOM_TARGETS = {
    ("bits", "curand"): 1.12,
    ("uniform f32", "curand"): 1.1,
    ("normal f32", "curand"): 1.0,
    ("uniform bf16", "torch"): 2.5,
    ("normal bf16", "torch"): 1.2,
}
HEADLINE_GROUPS = ("zero", "pattern", "random", "pad")

# Twice the rate of release 0.1, which ran at 249 GB/s on an H200 where PyTorch ran at 1,376. Both
# are bound by arithmetic, so their ratio carries over to another card better than a rate would.
NORMAL_F64_OVER_TORCH = round(2 * 249 / 1376, 3)

MAX_LAUNCHES = {
    "GPT-2": 19,  # one for every 8 tensors
    "ResNet-50": 40,
    "pad 256 f16 nChw16c 1x3x28x28": 24,
    "128 KV blocks": 1,
    "128 KV blocks, ids on the host": 1,
    "128 KV blocks, 32 allocations": 32,
    "64 tails to zero": 1,
    "64 tails to minus infinity": 1,
    "noise for 64 requests": 1,
    "advance 64 positions": 1,
}
NEAR_FLAT = ("GPT-2", "128 KV blocks", "128 KV blocks, ids on the host")

# Recorded, not measured in the run: the time of oneDNN's zero-pad kernels (August 2026) and of the
# floor, in microseconds, on an NVIDIA H200 through SPIR-V and PTX. Each is the best of six launch
# shapes.
ONEDNN_ON_H200 = {
    "f32 ABcde32a16b 32x6x13x14x9": (7.8, 4.7),
    "f32 ABcde32a16b 256x8x25x25x25": (70.4, 30.7),
    "f32 ABcde16a16b 256x8x23x23x23": (86.1, 24.4),
    "f16 aBcd16b 1x4x1080x1920": (64.2, 17.6),
    "f16 ABcd32a16b 32x4x1080x1920": (4521.8, 453.3),
    "s8 aBcd32b 1x4x360x640": (31.8, 5.3),
    "s8 aBcd32b 64x3x224x224": (393.9, 25.3),
    "f32 aBcd16b 64x3x224x224": (169.3, 46.6),
    "f16 aBcd16b 64x3x224x224": (84.9, 25.1),
    "f16 aBcd16b 32x255x80x80": (6.3, 4.8),
    "s8 aBcd32b 64x24x112x112": (23.2, 9.2),
    "s8 ABcd32a32b 50x40x112x112": (86.4, 10.3),
    "s8 ABcd4a8b8a4b 1000x1000x7x7": (23.5, 4.0),
    "f16 ABcd8b16a2b 1001x515x7x7": (11.7, 3.8),
}


@dataclass
class Target:
    """Our figure against another, where less is better for both: a time, or a count of launches.

    `ratio` is our speed over the other's if `bound` is a minimum, or else our figure over its."""

    group: str
    name: str
    ours: float | None
    other: str
    theirs: float | None
    bound: float | None
    is_minimum: bool = True
    ratio: float | None = None
    verdict: str = "no figure"

    def __post_init__(self) -> None:
        if self.bound is None:
            self.verdict = ""
        if not self.ours or not self.theirs:
            return
        ratio = self.theirs / self.ours if self.is_minimum else self.ours / self.theirs
        self.ratio = round(ratio, 4)
        if self.bound is not None:
            met = ratio >= self.bound if self.is_minimum else ratio <= self.bound
            self.verdict = "met" if met else "MISSED"


def speed_over(row: Row, other: str, other_us: float | None, bound: float | None) -> Target:
    return Target(row["group"], row["name"], row.get("us"), other, other_us, bound)


def time_over(row: Row, other: str, other_us: float | None, bound: float | None) -> Target:
    return Target(row["group"], row["name"], row.get("us"), other, other_us, bound, False)


def against(row: Row, peer: str, bound: float | None) -> Target:
    return speed_over(row, PEER_NAMES[peer], row.get(f"{peer}_us"), bound)


def draw_bits(row: Row) -> int:
    """The bits of the stream that one element reads, from the table in docs/random.md."""
    bits = int(row["type_bits"])
    if row["distribution"] == "uniform":
        return max(bits, 16)
    if row["distribution"] == "integers":
        return max(2 * bits, 32)
    return max(bits, 32)


def zero_targets(row: Row) -> Iterator[Target]:
    yield against(row, "memset", 0.99)


def pattern_targets(row: Row) -> Iterator[Target]:
    yield against(row, "memset", 0.95 if row["pattern_bytes"] in (1, 2, 4, 8, 16) else 0.8)


def headline_random_targets(row: Row) -> Iterator[Target]:
    name = row["name"]
    peers = [p for p in ("curand", "torch") if (name, p) in RANDOM_TARGETS or f"{p}_us" in row]
    yield from (against(row, peer, RANDOM_TARGETS.get((name, peer))) for peer in peers)
    if "nChw16c" in name:
        yield from random_tensor_targets(row)
    elif not peers:
        yield speed_over(row, "raw bits" if "type" in row else "zero-out", row.get("flat_us"), None)


def draw_targets(row: Row) -> Iterator[Target]:
    """The draw limit is the time of raw bits, for as many bits as the fill draws."""
    is_linear = row["distribution"] in ("uniform", "integers", "bernoulli")
    limit_us = row["flat_us"] * draw_bits(row) / row["type_bits"] if "flat_us" in row else None
    yield speed_over(row, "draw limit", limit_us, 0.7 if is_linear else None)
    if not is_linear and row["type"] in ("f32", "f16", "bf16"):
        yield against(row, "torch", 1.3)
    elif row["name"] == "normal f64":
        yield against(row, "torch", NORMAL_F64_OVER_TORCH)
    elif "torch_us" in row:
        yield against(row, "torch", None)


def constant_targets(row: Row) -> Iterator[Target]:
    """At most 3 x the floor, or 2 us over it. And never further from it than oneDNN was."""
    floor_us = row.get("flat_us")
    bound = max(3, 1 + 2 / floor_us) if floor_us else 3
    if recorded := ONEDNN_ON_H200.get(row["name"]):
        bound = min(bound, recorded[0] / recorded[1])
    yield time_over(row, "floor", floor_us, round(bound, 3))


def random_tensor_targets(row: Row) -> Iterator[Target]:
    yield speed_over(row, "flat fill", row.get("flat_us"), 0.6 if row["type_bits"] >= 8 else 0.25)


def layout_targets(row: Row) -> Iterator[Target]:
    """For any operation on one layout. Counting reads where the others write, and has no target."""
    if "distribution" in row:
        yield from random_tensor_targets(row)
    elif "count" in row["operation"]:
        yield time_over(row, "floor", row.get("flat_us"), None)
    else:
        yield from constant_targets(row)


def plain_targets(row: Row) -> Iterator[Target]:
    name = row["name"]
    yield time_over(row, "flat fill", row.get("flat_us"), 1.3 if name in NEAR_FLAT else None)
    if name in MAX_LAUNCHES:
        launches = row.get("launches")
        yield Target(row["group"], name, launches, "launches", 1, MAX_LAUNCHES[name], False)


ROW_TARGETS: dict[str, Callable[[Row], Iterator[Target]]] = {
    "zero": zero_targets,
    "pattern": pattern_targets,
    "random": headline_random_targets,
    "draws": draw_targets,
    **dict.fromkeys(("pad", "pad10", "tensor", "cliffs", "tags"), layout_targets),
    **dict.fromkeys(("layouts", "random-tags", "problems"), layout_targets),
}


def targets_across_rows(groups: dict[str, list[Row]], is_emulated: bool) -> Iterator[Target]:
    pad, pad10 = groups.get("pad", []), groups.get("pad10", [])
    if len(pad) == len(ONEDNN_ON_H200):
        ours, floor = (
            statistics.geometric_mean(row[key] for row in pad)
            if all(key in row for row in pad)
            else None
            for key in ("us", "flat_us")
        )
        yield Target("pad", "geometric mean", ours, "floor", floor, 1.6, False)
        if len(pad10) == len(pad):
            for large, small in zip(pad10, pad, strict=True):
                yield time_over(large, "a tenth", small.get("us"), 11)
    models = {row["name"]: row for row in groups.get("models", [])}
    for name, row in models.items():
        if singly := models.get(f"{name}, singly"):
            times = row.get("host_us"), "host, singly", singly.get("host_us")
            # The emulator only notes a launch, which costs far less than a driver's encoding it.
            yield Target("models", name, *times, None if is_emulated else 0.5, False)


def baseline_targets(report: Report, baseline: Report) -> Iterator[Target]:
    before = {(row["group"], row["name"]): row.get("us") for row in baseline["rows"]}
    for row in report["rows"]:
        key = row["group"], row["name"]
        if row["group"] in HEADLINE_GROUPS and key in before:
            yield time_over(row, f"zefill {baseline['version']}", before[key], 1.03)


def evaluate(report: Report) -> Iterator[Target]:
    """Yields at least one entry for every row that ran; one without a target has no bound."""
    groups: dict[str, list[Row]] = {}
    for row in report["rows"]:
        groups.setdefault(row["group"], []).append(row)
        if row["status"] == "failed" and "operation" not in row:  # it ended the program
            yield speed_over(row, "", None, 1)
        elif row["status"] != "ok" or "us" in row:
            yield from ROW_TARGETS.get(row["group"], plain_targets)(row)
    yield from targets_across_rows(groups, "emulator" in report.get("device", ""))
    if "baseline" in report:
        yield from baseline_targets(report, report["baseline"])
