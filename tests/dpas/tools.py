"""The programs that the tests run. Meson names those that it found in the environment."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
EXIT_SKIP = 77


def run(tool: str, *args: str | Path) -> str:
    """Runs a tool that must succeed, and returns its output."""
    done = subprocess.run([os.environ[tool], *args], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise AssertionError(f"{done.args} gave {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


class Case(unittest.TestCase):
    """Each test works in an empty folder of its own."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)


def assemble(text: str, version: str = "1.2") -> Path:
    Path("in.spvasm").write_text(text)
    run("SPIRV_AS", "--target-env", f"spv{version}", "in.spvasm", "-o", "in.spv")
    Path("in.spvasm").unlink()
    return Path("in.spv")


def new_ocloc_module(name: str) -> Path:
    return assemble((HERE / "ocloc-26.27" / f"{name}.spvasm").read_text(), "1.4")


def compile_kernels(options: str, source: Path = HERE / "kernels.cl") -> Path:
    """OpenCL C, as SPIR-V."""
    flags = ["-q", "-device", "pvc", "-spv_only", "-output", "in", "-output_no_suffix"]
    options = f'-cl-std=CL2.0 -I "{ROOT}/include" {options}'
    run("OCLOC", "compile", "-file", source, *flags, "-options", options)
    return Path("in.spv")


def lower(module: Path) -> Path:
    run("ZEFILL", "lower-dpas", module, "-o", "out.spv")
    run("SPIRV_VAL", "out.spv")
    return Path("out.spv")


def main(**needs: str) -> None:
    """Runs the tests, or skips them unless each tool in `needs` is there."""
    needs |= {"ZEFILL": "the zefill command, built with SPIRV-Tools"}
    needs |= {f"SPIRV_{name.upper()}": f"spirv-{name}" for name in ["as", "dis", "val"]}
    missing = [what for tool, what in needs.items() if tool not in os.environ]
    if missing:
        print(f"skipped: needs {', '.join(missing)}")
        sys.exit(EXIT_SKIP)
    unittest.main(verbosity=2)
