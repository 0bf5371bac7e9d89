"""Disassembles a kernel with iga64, and finds its messages and its loops."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

JUMPS = ("goto", "jmpi", "if", "else", "while", "break")


@dataclass(frozen=True)
class Instruction:
    opcode: str
    lanes: int
    predicated: bool
    target: int | None  # the index of the instruction that it may jump to
    message: str  # what iga64 says of a send
    data_bytes: int  # the size of a send's data registers

    @property
    def accesses_global_memory(self) -> bool:
        """Fences and the loads of a thread's own arguments do not count. Nor does local memory,
        which Gen12LP reaches as surface 254."""
        return self.opcode.startswith(("send.ugm", "send.dc")) and not re.search(
            r"fence|bti\[25[345]\]$", self.message
        )

    @property
    def is_stateless(self) -> bool:
        return "a64" in self.message

    @property
    def is_store(self) -> bool:
        return self.is_stateless and bool(re.search("store|write", self.message))

    @property
    def is_block_write(self) -> bool:
        return self.is_store and bool(re.search(r"block write|x\d+t\.", self.message))

    @property
    def is_wide_store(self) -> bool:
        """A block write, or 16 bytes for each lane."""
        return self.is_block_write or self.is_store and self.data_bytes >= 16 * self.lanes


@dataclass(frozen=True)
class Loop:
    """Wide stores in a loop. Each count is the fewest and the most instructions over all branches,
    with any other loop on the way run once."""

    stores: list[Instruction]
    multiplies: bool
    turn: tuple[int, int]  # once round the loop, by way of the stores
    before: tuple[int, int]  # from the kernel's entry to the loop

    @property
    def block_bytes(self) -> int:
        return sum(each.data_bytes for each in self.stores if each.is_block_write)

    @property
    def per_kib(self) -> list[int]:
        stored = sum(each.data_bytes for each in self.stores)
        return [count * 1024 // stored for count in self.turn]


def disassemble(iga: str, platform: str, code: bytes) -> list[Instruction]:
    with tempfile.NamedTemporaryFile() as file:
        file.write(code)
        file.flush()
        command = [iga, "-d", f"-p={platform}", file.name]
        text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    labels: dict[str, int] = {}
    lines: list[str] = []
    for line in text.splitlines():
        if line.endswith(":"):
            labels[line[:-1]] = len(lines)
        elif line.split()[0] not in ("illegal", "nop"):
            lines.append(line)
    return [parse(line, labels, 64 if platform == "12p72" else 32) for line in lines]


def parse(line: str, labels: dict[str, int], register_bytes: int) -> Instruction:
    found = re.match(r"(\(\S+\))? *(\S+) *(?:\((\d+))?", line)
    assert found, line
    predicate, opcode, lanes = found.groups("")
    # Of two labels, the second is where the lanes that jump carry on.
    jumps = re.findall(r"\bL\d+", line) if opcode.split(".")[0] in JUMPS else []
    target = labels[jumps[0 if opcode == "if" else -1]] if jumps else None
    message, data_registers = "", 0
    if send := re.search(r"(0x\w+) +(?:{.*} +)?// wr:\w+\+(\d+), rd:\d+;? *(.*)", line):
        message, data_registers = send[3], int(send[2])
        if opcode.startswith("send.dc"):
            message += f" bti[{int(send[1], 16) & 0xFF}]" * ("a64" not in message)
    lanes_count = int(lanes or 1)
    return Instruction(
        opcode, lanes_count, "f" in predicate, target, message, data_registers * register_bytes
    )


def distance(code: list[Instruction], start: int, end: int) -> tuple[int, int] | None:
    """The fewest and the most instructions from `start` up to `end`, if a way leads there."""
    found = {start: (0, 0)}
    for at in range(start, end):
        if at not in found:
            continue
        each, (fewest, most) = code[at], found[at]
        forward = each.target is not None and each.target > at
        ways = [each.target] if forward else []
        ways += [at + 1] if each.predicated or not forward else []
        for to in filter(None, ways):
            known = found.get(to, (fewest + 1, most + 1))
            found[to] = min(known[0], fewest + 1), max(known[1], most + 1)
    return found.get(end)


def hot_loops(code: list[Instruction]) -> Iterator[Loop]:
    """The innermost loop around the wide stores of each stretch of straight code."""
    jumps = {at: each.target for at, each in enumerate(code) if each.target is not None}
    edges = sorted({0, len(code), *jumps, *jumps.values()})
    for start, end in pairwise(edges):
        stores = [at for at in range(start, end) if code[at].is_wide_store]
        around = ((back - head, head, back) for back, head in jumps.items() if head <= start < back)
        for _, head, back in sorted(around) if stores else []:
            # Some Gen12LP parts repeat a message for each high address word among its lanes.
            if any(each.opcode == "fbl" for each in code[head : head + 4]):
                continue
            out, home = distance(code, head, stores[0]), distance(code, stores[0], back)
            if out and home:
                before = distance(code, 0, head)
                assert before, "a loop that nothing reaches"
                turn = out[0] + home[0] + 1, out[1] + home[1] + 1
                multiplies = any(each.opcode == "mach" for each in code[head:back])
                yield Loop([code[at] for at in stores], multiplies, turn, before)
                break
