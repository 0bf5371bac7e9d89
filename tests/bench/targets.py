"""The speed targets, as ratios within one run of compare.py."""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from peers import Row

RANDOM_TARGETS = [
    ("bits", "curand", 1.12),
    ("uniform f32", "curand", 1.1),
    ("normal f32", "curand", 1.0),
    ("uniform bf16", "torch", 2.5),
    ("normal bf16", "torch", 1.2),
]
PEER_NAMES = {"memset": "cudaMemset", "curand": "cuRAND", "torch": "PyTorch"}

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
    """`ratio` is our speed over the other's if `bound` is a minimum, or else our time over its."""

    group: str
    name: str
    us: float | None
    other: str
    other_us: float | None
    bound: float | None
    is_minimum: bool = True
    note: str = ""
    ratio: float | None = None
    verdict: str = "no figure"

    def __post_init__(self) -> None:
        if not self.us or not self.other_us:
            return
        ratio = self.other_us / self.us if self.is_minimum else self.us / self.other_us
        self.ratio = round(ratio, 4)
        if self.bound is None:
            self.verdict = ""
        else:
            met = ratio >= self.bound if self.is_minimum else ratio <= self.bound
            self.verdict = "met" if met else "MISSED"


def against(row: Row, peer: str, bound: float | None, is_minimum: bool = True) -> Target:
    times = (row.get("us"), PEER_NAMES[peer], row.get(f"{peer}_us"))
    return Target(row["group"], row["name"], *times, bound, is_minimum)


def random_targets(rows: list[Row]) -> Iterator[Target]:
    bounds = {(name, peer): bound for name, peer, bound in RANDOM_TARGETS}
    for row in rows:
        name = row["name"]
        peers = [p for p in ("curand", "torch") if (name, p) in bounds or f"{p}_us" in row]
        if name == "uniform f16 nChw16c":
            flat = next(flat for flat in rows if flat["name"] == "uniform f16")
            yield Target("random", name, row.get("us"), "flat fill", flat.get("us"), 0.5)
        else:
            yield from (against(row, p, bounds.get((name, p))) for p in peers or ["memset"])


def pad_targets(rows: list[Row]) -> Iterator[Target]:
    """No shape may be further from its floor than oneDNN was."""
    for row in rows:
        recorded = ONEDNN_ON_H200.get(row["name"])
        bound = round(recorded[0] / recorded[1], 3) if recorded else None
        yield against(row, "memset", bound, is_minimum=False)
    ours, floor = (
        statistics.geometric_mean(row[key] for row in rows)
        if all(key in row for row in rows)
        else None
        for key in ("us", "memset_us")
    )
    yield Target("pad", "geometric mean", ours, "cudaMemset", floor, 1.6, is_minimum=False)


def scaling_target(row: Row, base: Row) -> Target:
    """A cache absorbs more of a small write, so the note gives the floor's own growth."""
    floor, base_floor = row.get("memset_us"), base.get("memset_us")
    note = f"(floor {floor / base_floor:.1f})" if floor and base_floor else ""
    return Target("pad10", row["name"], row.get("us"), "a tenth", base.get("us"), 11, False, note)


def evaluate(report: dict[str, Any]) -> Iterator[Target]:
    """Yields an entry for every row; one without a target has no bound."""
    groups: dict[str, list[Row]] = {}
    for row in report["rows"]:
        groups.setdefault(row["group"], []).append(row)

    for group, rows in groups.items():
        if group == "zero":
            yield from (against(row, "memset", 0.99) for row in rows)
        elif group == "pattern":
            for row in rows:
                fast = row["pattern_bytes"] in (1, 2, 4, 8, 16)
                yield against(row, "memset", 0.95 if fast else 0.8)
        elif group == "random":
            yield from random_targets(rows)
        elif group == "pad":
            yield from pad_targets(rows)
        elif group == "pad10" and "pad" in groups:
            yield from map(scaling_target, rows, groups["pad"])
        else:
            is_padding = group in ("pad10", "problems")
            yield from (against(row, "memset", None, not is_padding) for row in rows)
