"""Which instructions the conformance suite ran. Every kernel and every store must have run."""

from collections.abc import Iterable, Iterator

from running import Instruction, Profile


def stores(instructions: list[Instruction]) -> list[Instruction]:
    """An instruction that could not be decoded might be a store too."""
    return [each for each in instructions if each.kind.startswith(("store", "atomic", "unknown"))]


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


def gaps(profile: Profile, kernels: Iterable[str]) -> Iterator[str]:
    for kernel in kernels:
        if kernel not in profile:
            yield f"{kernel} was never launched"
        for each in stores(profile.get(kernel, [])):
            if not each.accesses:
                yield f"{kernel} never ran its {each.kind} at {each.address}: {each.text}"
