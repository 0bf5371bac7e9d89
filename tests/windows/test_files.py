"""What the DLLs offer, and what they and the command need beside them."""

import re
import subprocess
import unittest
from pathlib import Path

from built import CLANG_CL_DLL, COMMAND, EMULATOR, MINGW_DLL

EXPORTS = set((Path(__file__).parents[1] / "adoption/exports.txt").read_text().split())


def names(table, path):
    command = ["llvm-readobj-14", f"--coff-{table}", path]
    return set(re.findall(r"^  Name: (\S+)", subprocess.check_output(command, text=True), re.M))


def needs(path):
    """The DLLs that are not part of Windows."""
    dlls = {name.lower() for name in names("imports", path)}
    return {
        name for name in dlls if not re.match(r"(kernel|user|advapi)32|msvcrt|api-ms-win-crt", name)
    }


class Files(unittest.TestCase):
    def test_the_exports_are_those_of_linux(self):
        self.assertEqual(names("exports", MINGW_DLL), EXPORTS)
        self.assertEqual(names("exports", CLANG_CL_DLL), EXPORTS)

    def test_none_needs_a_dll_of_the_compiler(self):
        self.assertEqual(needs(MINGW_DLL), {"ze_loader.dll"})
        self.assertEqual(needs(CLANG_CL_DLL), {"ze_loader.dll"})
        self.assertEqual(needs(COMMAND), {"ze_loader.dll", MINGW_DLL.name})
        self.assertEqual(needs(EMULATOR), {"opencl.dll"})


if __name__ == "__main__":
    unittest.main()
