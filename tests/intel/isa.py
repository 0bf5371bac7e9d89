"""Disassembles native code, and tells what each instruction does."""

import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

# The jumps that some lanes may take and others not. jmpi moves the whole thread.
DIVERGING_JUMPS = ("if", "else", "goto", "goto.b", "while")


@dataclass(frozen=True)
class Instruction:
    text: str
    predicate: str  # such as "W&f0.0.any16h"; W makes it ignore which lanes are on
    opcode: str
    lanes: int
    destination: str
    message: str  # what the disassembler says of a send
    target: int | None  # for a diverging jump, the index of the instruction that it leads to

    @property
    def ignores_lanes(self) -> bool:
        return self.predicate.startswith("W")

    @property
    def is_guarded(self) -> bool:
        """Its predicate holds if any lane of the thread is on."""
        return ".any" in self.predicate

    @property
    def writes_memory(self) -> bool:
        return bool(re.search("store|write|atomic", self.message))

    @property
    def is_block_write(self) -> bool:
        return bool(re.search(r"block write|store\.ugm\.d\d+x\d+t\.", self.message))

    @property
    def is_prefetch(self) -> bool:
        return self.message.startswith("load.ugm") and self.destination == "null"

    @property
    def uses_surface(self) -> bool:
        """Surfaces 253 and 255 are stateless memory, and 254 is local memory."""
        if "a64" in self.message or "fence" in self.message:
            return False
        if self.opcode.startswith("send.dc"):
            return not re.search(r" 0x\w{6}F[DEF] ", self.text)
        return bool(re.search(r"\.(bss|ss|bti)\[(?!255])", self.message))


def parse(assembly: str) -> list[Instruction]:
    labels: dict[str, int] = {}
    lines: list[str] = []
    for line in assembly.splitlines():
        if line.endswith(":"):
            labels[line[:-1]] = len(lines)
        elif line.strip() and line.split()[0] not in ("illegal", "nop"):
            lines.append(" ".join(line.split()))
    code = []
    for line in lines:
        found = re.match(r"(?:\((\S+)\) )?(\S+)(?: \((\d+)\S*\) (\S+))?", line)
        assert found, line
        predicate, opcode, lanes, destination = found.groups("")
        message = line.partition("; ")[2] if opcode.startswith("send") else ""
        # Of two labels, the second is where the lanes that jump carry on.
        target = labels[re.findall(r"\bL\d+", line)[-1]] if opcode in DIVERGING_JUMPS else None
        code.append(
            Instruction(line, predicate, opcode, int(lanes or 1), destination, message, target)
        )
    return code


def disassemble(iga: str, platform: str, code: bytes) -> list[Instruction]:
    """One kernel's instructions, from iga64."""
    with tempfile.NamedTemporaryFile() as file:
        file.write(code)
        file.flush()
        command = [iga, "-d", f"-p={platform}", file.name]
        return parse(subprocess.run(command, capture_output=True, text=True, check=True).stdout)


def disassemble_binary(ocloc: Path, version: str, elf: bytes) -> dict[str, list[Instruction]]:
    """Each kernel's instructions, from ocloc, which knows later GPUs than iga64."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "input").write_bytes(elf)
        command = [str(ocloc), "disasm", "-file", "input", "-device", version, "-dump", "./"]
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
        return {
            path.stem.removeprefix(".text."): parse(path.read_text())
            for path in Path(folder).glob(".text.*.asm")
        }


def in_nested_flow(code: list[Instruction]) -> list[Instruction]:
    """The instructions inside two branches or loops at once."""
    depth = [0] * len(code)
    for at, each in enumerate(code):
        if each.target is not None:
            for inside in range(min(at + 1, each.target), max(at, each.target)):
                depth[inside] += 1
    return [each for at, each in enumerate(code) if depth[at] >= 2]
