"""Runs ocloc: its version, the GPUs that it knows, and its two compilations."""

import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from downgrade import as_version_1_2
from modules import Module, numbers

# ocloc wants a device even for SPIR-V. This is the oldest target.
SPIRV_DEVICE = "tgllp"

FIRST_XE = (12, 0)

# Development vehicles, families and steppings. A product's own name stands for its last stepping.
NO_PRODUCT = r"sdv|^xe|^gen|-[a-c]\d"

# The compilers of 2022 have no --version.
UNVERSIONED = "older than 23"

# What those get wrong, by architecture and release.
OLD_FAULTS = {
    **{
        (12, release): "its guards against the fused-EU erratum are missing or ineffective"
        for release in (0, 1, 2, 3, 4, 10)
    },
    (12, 57): "it takes this GPU for a pre-production G10",
}


def run(*command: str | Path, cwd: Path | None = None, data: bytes | None = None) -> bytes:
    """The program's output. If it fails, so does this one."""
    try:
        done = subprocess.run(command, cwd=cwd, input=data, capture_output=True, check=False)
    except FileNotFoundError:
        sys.exit(f"{command[0]} is not installed")
    if done.returncode:
        log = (done.stdout + done.stderr).decode(errors="replace")
        sys.exit(f"{shlex.join(map(str, command))}\n{log}")
    return done.stdout


class Ocloc:
    def __init__(self, program: str) -> None:
        self.program = program
        found = re.match(r"\d+(\.\d+)+", self.ask("--version"))
        self.version = found[0] if found else UNVERSIONED

    def ask(self, *arguments: str) -> str:
        """Ignores the exit status: some versions report an error after printing their help."""
        command = [self.program, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout

    def ip_version(self, name: str) -> str | None:
        """The version of the one GPU that `name` stands for. A family has none."""
        found = re.findall(r"^\d+\.\d+\.\d+", self.ask("ids", name), re.MULTILINE)
        return found[0] if len(found) == 1 else None

    def known_fault(self, version: str) -> str | None:
        architecture, release, _ = numbers(version)
        return OLD_FAULTS.get((architecture, release)) if self.version == UNVERSIONED else None

    def find_targets(self, wanted: list[str]) -> dict[str, list[str]]:
        """The names of each IP version: of the GPUs wanted, or else of every Xe GPU that it knows.
        It leaves out the GPUs for which this compiler is known to be wrong."""
        listed = re.search(r"<device_type> can be: (.*)", self.ask("compile", "--help"))
        known = re.findall(r"[\w-]+(?=,)", listed[1]) if listed else []
        targets: dict[str, list[str]] = {}
        for name in wanted or [name for name in known if not re.search(NO_PRODUCT, name)]:
            version = self.ip_version(name)
            if not version or numbers(version) < FIRST_XE:
                if wanted:
                    sys.exit(f"ocloc knows no single Xe GPU named '{name}'")
            elif fault := self.known_fault(version):
                if wanted:
                    sys.exit(f"this ocloc is too old for {name}: {fault}")
            else:
                targets.setdefault(version, []).append(name)
        if not targets:
            sys.exit("ocloc lists no Xe GPU")
        return {version: targets[version] for version in sorted(targets, key=numbers)}

    def compile(self, source: bytes, suffix: str, *flags: str) -> bytes:
        """Runs in a folder of its own, since the names of the outputs differ between versions."""
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "input").write_bytes(source)
            run(self.program, "compile", "-q", "-file", "input", *flags, cwd=Path(folder))
            (made,) = Path(folder).glob(f"*{suffix}")
            return made.read_bytes()

    def spirv(self, module: Module, *more_sources: Path) -> bytes:
        # An #include makes the compiler's messages name the real file.
        source = "".join(f'#include "{path}"\n' for path in (module.source, *more_sources))
        flags = ["-device", SPIRV_DEVICE, "-spv_only", "-options", module.source_options]
        code = as_version_1_2(self.compile(source.encode(), ".spv", *flags))
        run("spirv-val", "--target-env", "spv1.2", "-", data=code)
        return code

    def native(self, spirv: bytes, device: str, options: str) -> bytes:
        # A range of one device makes an archive, whose member is named by its IP version. Old
        # drivers match that name, while the ELF file alone would pass for any GPU of its family.
        flags = ["-device", f"{device}:{device}", "-spirv_input", "--format", "zebin"]
        # Without -exclude_ir, the driver for another GPU would compile the SPIR-V inside, and call
        # that success.
        return self.compile(spirv, ".ar", *flags, "-exclude_ir", "-options", options)
