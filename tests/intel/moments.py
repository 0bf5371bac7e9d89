"""Checks a saved result of any generator: its guards, its range, its mean and its variance."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum, sqrt

# As in saved.h.
GUARD = b"\x7f" * 256

# The format that struct reads, and the bytes of it that the type keeps, from the top.
FORMATS = {
    "f64": ("d", 8),
    "f32": ("f", 4),
    "bf16": ("f", 2),
    "f8_e5m2": ("e", 1),
    "s8": ("b", 1),
    "u8": ("B", 1),
    "bool": ("B", 1),
}


@dataclass(frozen=True)
class Moments:
    least: float
    most: float
    mean: float
    variance: float


def decode(data: bytes, dtype: str) -> Sequence[float]:
    letter, kept = FORMATS[dtype]
    size, count = struct.calcsize(letter), len(data) // kept
    whole = bytearray(count * size)
    for byte in range(kept):
        whole[size - kept + byte :: size] = data[byte::kept]
    return struct.unpack(f"<{count}{letter}", whole)


def find_fault(saved: bytes, dtype: str, expected: Moments) -> str:
    """Empty if there is none. The mean and the variance may miss by five standard errors, and the
    variance by 1% more, for rounding. None of the works has heavier tails than a normal."""
    if not (saved.startswith(GUARD) and saved.endswith(GUARD)):
        return "a guard was overwritten"
    values = decode(saved[len(GUARD) : -len(GUARD)], dtype)
    strays = [value for value in values if not expected.least <= value <= expected.most]
    if strays:
        return f"{len(strays)} values are out of range, such as {strays[0]}"
    mean = fsum(values) / len(values)
    variance = fsum(value * value for value in values) / len(values) - mean**2
    if abs(mean - expected.mean) > 5 * sqrt(expected.variance / len(values)):
        return f"the mean is {mean}, not {expected.mean}"
    if abs(variance - expected.variance) > expected.variance * (5 * sqrt(2 / len(values)) + 0.01):
        return f"the variance is {variance}, not {expected.variance}"
    return ""
