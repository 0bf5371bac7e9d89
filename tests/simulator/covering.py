"""Which instructions the conformance suite ran. Every store must have run, or be explained here."""

from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch

from running import Instruction, Profile


@dataclass(frozen=True)
class Explanation:
    """Excuses up to `most` stores of a kind in each of some kernels. Both may have wildcards."""

    kernels: str
    kind: str
    most: int
    reason: str


EXPLANATIONS: list[Explanation] = []


def stores(instructions: list[Instruction]) -> list[Instruction]:
    """An instruction that could not be decoded might be a store too."""
    return [each for each in instructions if each.kind.startswith(("store", "atomic", "unknown"))]


def explain(kernel: str, unrun: list[Instruction]) -> tuple[list[str], list[Instruction]]:
    """The reasons that apply, and the stores that are left."""
    reasons = []
    for explanation in EXPLANATIONS:
        excused = [each for each in unrun if fnmatch(each.kind, explanation.kind)]
        if fnmatch(kernel, explanation.kernels) and 0 < len(excused) <= explanation.most:
            reasons.append(f"{len(excused)} explained: {explanation.reason}")
            unrun = [each for each in unrun if each not in excused]
    return reasons, unrun


def describe(name: str, instructions: list[Instruction]) -> str:
    ran = sum(each.runs > 0 for each in instructions)
    all_stores = stores(instructions)
    stores_ran = sum(each.accesses > 0 for each in all_stores)
    return (
        f"{name:28} {ran / max(len(instructions), 1):6.1%} of {len(instructions):6} instructions,"
        f" {stores_ran:4} of {len(all_stores):4} stores"
    )


def total(profile: Profile) -> str:
    everything = [each for instructions in profile.values() for each in instructions]
    return describe(f"all {len(profile)} kernels", everything)


def report(profile: Profile) -> Iterator[str]:
    for kernel, instructions in sorted(profile.items()):
        reasons, _ = explain(kernel, [each for each in stores(instructions) if not each.accesses])
        yield "; ".join([describe(kernel, instructions), *reasons])


def gaps(profile: Profile) -> Iterator[str]:
    if not profile:
        yield "no kernel was loaded"
    for kernel, instructions in sorted(profile.items()):
        if not instructions:
            yield f"{kernel} was never launched"
        _, left = explain(kernel, [each for each in stores(instructions) if not each.accesses])
        for each in left:
            yield f"{kernel} never ran its {each.kind} at {each.address}: {each.text}"
