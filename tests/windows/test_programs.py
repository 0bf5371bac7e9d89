"""Runs the minimal example and the command under Wine, as their users would."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from built import BUILD

ROOT = Path(__file__).resolve().parents[2]
GCC = "x86_64-w64-mingw32-gcc-posix"
CMAKE_PROJECT = """
cmake_minimum_required(VERSION 3.16)
project(minimal C)
find_package(zefill REQUIRED)
add_executable(shared minimal.c)
add_executable(static minimal.c)
target_link_libraries(shared PRIVATE zefill::zefill)
target_link_libraries(static PRIVATE zefill::static)
target_link_options(static PRIVATE -static)
"""


def run(*command, exit_code=0, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if result.returncode != exit_code:
        raise AssertionError(f"{command}: {result.returncode}\n{result.stdout}{result.stderr}")
    return result.stdout + (result.stderr if exit_code else "")


class Programs(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.work = Path(cls.enterClassContext(tempfile.TemporaryDirectory(suffix=" with spaces")))
        run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", cls.work)
        cls.prefix = cls.work / "usr/local"
        shutil.copy(ROOT / "examples/minimal.c", cls.work)

    def zefill(self, *arguments, **options):
        """The installed command, which must find the emulator by itself."""
        env = {name: text for name, text in os.environ.items() if name != "ZE_ENABLE_ALT_DRIVERS"}
        return run("wine", self.prefix / "bin/zefill.exe", *arguments, env=env, **options)

    def assert_prints_as_on_linux(self, program):
        """The program is put beside the DLLs."""
        output = run("wine", shutil.copy(program, self.prefix / "bin"))
        self.assertEqual(output.strip(), "0.226 -0.063 -0.854 0 0")

    def test_the_example(self):
        flags = [f"-I{self.prefix}/include", f"-L{self.prefix}/lib", "-lzefill", "-lze_loader"]
        run(GCC, "minimal.c", "-o", "minimal.exe", *flags, cwd=self.work)
        self.assert_prints_as_on_linux(self.work / "minimal.exe")

    def test_the_example_through_cmake(self):
        (self.work / "CMakeLists.txt").write_text(CMAKE_PROJECT)
        options = ["-GNinja", "-DCMAKE_SYSTEM_NAME=Windows", f"-DCMAKE_C_COMPILER={GCC}"]
        run("cmake", "-B", "build", *options, f"-DCMAKE_PREFIX_PATH={self.prefix}", cwd=self.work)
        run("cmake", "--build", "build", cwd=self.work)
        self.assert_prints_as_on_linux(self.work / "build/shared.exe")
        self.assert_prints_as_on_linux(self.work / "build/static.exe")

    def test_the_command_restarts_on_the_emulator(self):
        self.assertIn("runs on the emulator", self.zefill("demo"))

    def test_a_restart_keeps_the_exit_code(self):
        self.assertIn("there is no device 7", self.zefill("demo", "--device", "7", exit_code=2))

    def test_the_report_names_the_system_and_takes_no_emulator(self):
        self.assertIn("Nothing was checked", self.zefill("report", cwd=self.work, exit_code=1))
        report = (self.work / "zefill-report.txt").read_text()
        self.assertRegex(report, r"System +Windows, build \d+")

    def test_the_benchmark_checks_and_times(self):
        report = json.loads(
            self.zefill("bench", "--only", "zero", "--runs", "1", "--shrink", "64", "--json")
        )
        self.assertEqual({row["status"] for row in report["rows"]}, {"ok"})

    def test_lower_dpas_replaces_its_input_with_a_valid_module(self):
        module = self.work / "matmul.spv"
        source = ROOT / "tests/dpas/ocloc-26.27/optimised.spvasm"
        run("spirv-as", "--target-env", "spv1.4", source, "-o", module)
        self.assertIn(b"matrix_mad", module.read_bytes())
        self.zefill("lower-dpas", module.name, "-o", module.name, cwd=self.work)
        self.assertNotIn(b"matrix_mad", module.read_bytes())
        run("spirv-val", module)


if __name__ == "__main__":
    unittest.main()
