"""Reads the native binaries that the library embeds: archives with an ELF file for each GPU."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass

# The compiler adds the first to a module with constants, and the build adds the second.
NEVER_LAUNCHED = ("Intel_Symbol_Table_Void_Program", "relocate_tables")


@dataclass(frozen=True)
class Kernel:
    name: str
    info: str  # its entry in .ze_info
    code: bytes

    def field(self, key: str) -> str | None:
        found = re.search(rf"^ +{key}: +(\S+)", self.info, re.MULTILINE)
        return found[1] if found else None


def members(data: bytes) -> dict[str, bytes]:
    """The ELF files of an archive by IP version, such as "12.55.8"."""
    assert data.startswith(b"!<arch>\n"), "it is no archive"
    found, at = {}, 8
    while at < len(data):
        name, size = data[at : at + 16].decode(), int(data[at + 48 : at + 58])
        if version := re.match(r"64\.([\d.]+)", name):
            found[version[1]] = data[at + 60 : at + 60 + size]
        at += 60 + size + size % 2
    return found


def sections(elf: bytes) -> dict[str, bytes]:
    table, size, count, names_index = struct.unpack_from("<Q10x3H", elf, 40)
    headers = [struct.unpack_from("<I20x2Q", elf, table + i * size) for i in range(count)]
    names = elf[headers[names_index][1] :]
    return {names[n : names.index(0, n)].decode(): elf[at : at + size] for n, at, size in headers}


def kernels(elf: bytes) -> Iterator[Kernel]:
    parts = sections(elf)
    listing = re.split(r"^kernels:\n|^\w", parts[".ze_info"].decode(), flags=re.MULTILINE)
    entries = next(part for part in listing if part.startswith("  - name:"))
    for entry in re.split(r"^  - name: +", entries, flags=re.MULTILINE)[1:]:
        name = entry.split()[0]
        if name not in NEVER_LAUNCHED:
            yield Kernel(name, entry, parts[f".text.{name}"])
