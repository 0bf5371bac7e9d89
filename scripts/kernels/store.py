"""A folder of compiled modules, such as spirv/. It holds:

    NAME.spv      a module's SPIR-V
    NAME.zst      zstd frames, end to end: that SPIR-V, and then the native binary for each GPU
    manifest.txt  the GPUs, and for each module what it was made from and where its frames lie

A frame may be compressed against another GPU's binary, its base, as `zstd --patch-from` does it.
So related GPUs share their bytes, and the library still unpacks only a few frames.
"""

import hashlib
import re
import tempfile
from collections.abc import Iterable
from configparser import ConfigParser
from dataclasses import dataclass
from pathlib import Path

from modules import KERNELS, RELOCATE_TABLES, Module
from ocloc import run

SPIRV = "spirv"  # stands among the IP versions for the frame of the SPIR-V

# The frames that loading one binary may unpack: its own, its base's, and so on.
MAX_CHAIN = 4

HEADING = """\
# Written by scripts/kernels/build.py. Each line of `frames` has a GPU's IP version, the bytes of
# its frame in NAME.zst, the bytes of its binary, and the GPU that it is compressed against.

"""


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:32]


def file_digest(path: Path) -> str:
    return digest(path.read_bytes()) if path.exists() else "absent"


def zstd(data: bytes, base: bytes | None, *flags: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "input").write_bytes(data)
        Path(folder, "base").write_bytes(base or b"")
        patch = ["--patch-from=base"] if base else []
        return run("zstd", "-q", "-c", *flags, *patch, "input", cwd=Path(folder))


def choose_bases(binaries: dict[str, bytes]) -> dict[str, str | None]:
    """Gives each binary the earlier one that has most of its 8-byte words, which are instructions
    or halves of them. A binary at the end of a long chain is no base, unless its twin needs it."""
    words = {
        version: set(memoryview(binary[: len(binary) // 8 * 8]).cast("Q"))
        for version, binary in binaries.items()
    }
    bases: dict[str, str | None] = {}
    chain: dict[str, int] = {}
    for version, binary in binaries.items():
        # Binaries of one size nearly always have the same code.
        twins = [each for each in bases if len(binaries[each]) == len(binary)]
        candidates = twins[:1] or [each for each in bases if chain[each] < MAX_CHAIN - 1]
        # Each further link must bring a tenth more.
        shared = {
            each: len(words[each] & words[version]) / 1.1 ** chain[each] for each in candidates
        }
        base = max(shared, key=shared.__getitem__, default=None)
        bases[version], chain[version] = base, chain[base] + 1 if base else 1
    return bases


@dataclass(frozen=True)
class Frame:
    data: bytes
    binary_bytes: int
    base: str | None


def compress(binary: bytes, base: str | None = None, base_binary: bytes | None = None) -> Frame:
    return Frame(zstd(binary, base_binary, "-19"), len(binary), base)


def lines(items: Iterable[str]) -> str:
    return "".join(f"\n{item}" for item in items)


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / "manifest.txt"
        self.manifest = ConfigParser(interpolation=None)
        # A section that git could not merge is dropped, which makes its module stale.
        text = self.path.read_text() if self.path.exists() else ""
        for section in re.split(r"^(?=\[)", text, flags=re.MULTILINE):
            if not re.search(r"^(<{7}|={7}|>{7})", section, re.MULTILINE):
                self.manifest.read_string(section)

    @property
    def targets(self) -> dict[str, list[str]]:
        """The names of each IP version."""
        if "targets" not in self.manifest:
            return {}
        return {version: names.split() for version, names in self.manifest["targets"].items()}

    @property
    def compilers(self) -> set[str]:
        return {each["compiler"] for each in self.manifest.values() if "compiler" in each}

    def spirv_path(self, name: str) -> Path:
        return self.folder / f"{name}.spv"

    def frames_path(self, name: str) -> Path:
        return self.folder / f"{name}.zst"

    def spirv_record(self, module: Module) -> dict[str, str]:
        """What the manifest says of the module's SPIR-V, if that is current."""
        return {
            "sources": " ".join(path.relative_to(KERNELS).as_posix() for path in module.sources),
            "sources_sha256": digest(*(path.read_bytes() for path in module.sources)),
            "source_options": module.source_options,
            "spirv_sha256": file_digest(self.spirv_path(module.name)),
        }

    def natives_record(self, module: Module) -> dict[str, str]:
        """The same for its native binaries. They follow the SPIR-V, and so outlive a comment."""
        users: dict[str, list[str]] = {}
        for version in self.targets:
            if options := module.native_options(version):
                users.setdefault(options, []).append(version)
        inputs = self.spirv_path(module.name), RELOCATE_TABLES
        return {
            "native_options": lines(f"{text} for {' '.join(users[text])}" for text in users),
            "native_input_sha256": " ".join(map(file_digest, inputs)),
            "frames_sha256": file_digest(self.frames_path(module.name)),
        }

    def records(self, name: str, record: dict[str, str]) -> bool:
        return all(self.manifest.get(name, key, fallback=None) == record[key] for key in record)

    def write_frames(self, module: Module, natives: dict[str, Frame]) -> None:
        frames = {SPIRV: compress(self.spirv_path(module.name).read_bytes()), **natives}
        self.frames_path(module.name).write_bytes(b"".join(each.data for each in frames.values()))
        index = lines(
            f"{version} {len(frame.data)} {frame.binary_bytes} {frame.base or '-'}"
            for version, frame in frames.items()
        )
        self.manifest[module.name].update(self.natives_record(module), frames=index)

    def frames(self, name: str) -> dict[str, Frame]:
        data, start, found = self.frames_path(name).read_bytes(), 0, {}
        for line in self.manifest[name]["frames"].strip().splitlines():
            version, frame_bytes, binary_bytes, base = line.split()
            end = start + int(frame_bytes)
            found[version] = Frame(data[start:end], int(binary_bytes), base.strip("-") or None)
            start = end
        return found

    def binaries(self, name: str) -> dict[str, bytes]:
        """The module's native binaries by IP version."""
        found: dict[str, bytes] = {}
        for version, frame in self.frames(name).items():
            found[version] = zstd(frame.data, found[frame.base] if frame.base else None, "-d")
        del found[SPIRV]
        return found

    def strays(self, modules: list[Module]) -> set[str]:
        """The names in the folder or in the manifest that are no module's."""
        files = [*self.folder.glob("*.spv"), *self.folder.glob("*.zst")]
        names = {path.stem for path in files} | set(self.manifest.sections())
        return names - {module.name for module in modules} - {"targets"}

    def remove(self, name: str) -> None:
        self.manifest.remove_section(name)
        self.spirv_path(name).unlink(missing_ok=True)
        self.frames_path(name).unlink(missing_ok=True)

    def save(self) -> None:
        """Sorted sections let git merge changes to different modules."""
        text = HEADING
        for name in sorted(self.manifest.sections(), key=lambda name: (name != "targets", name)):
            text += f"[{name}]\n"
            for key, value in self.manifest[name].items():
                text += f"{key} = {value}".replace(" \n", "\n").replace("\n", "\n    ").rstrip()
                text += "\n"
            text += "\n"
        self.path.write_text(text.rstrip() + "\n")
