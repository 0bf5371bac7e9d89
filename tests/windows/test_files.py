"""What the DLLs offer, and what they and the command need beside them."""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from built import BUILD, CLANG_CL_DLL, COMMAND, EMULATOR, MINGW_DLL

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
        self.assertEqual(needs(MINGW_DLL), set())
        self.assertEqual(needs(CLANG_CL_DLL), set())
        self.assertEqual(needs(COMMAND), {"ze_loader.dll", MINGW_DLL.name})
        self.assertEqual(needs(EMULATOR), {"opencl.dll"})

    def test_the_dll_of_clang_cl_gives_the_pinned_values(self):
        """It has the forms that MSVC takes. Here it stands in for MinGW's DLL."""
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copy(CLANG_CL_DLL, folder / MINGW_DLL.name)
        program = shutil.copy(BUILD / "tests/conformance/zefill-pinned-values.exe", folder)
        for path in BUILD.glob("subprojects/*/*.dll"):
            shutil.copy(path, folder)
        for name in ("libgcc_s_seh-1.dll", "libwinpthread-1.dll"):
            query = ["x86_64-w64-mingw32-gcc-posix", f"-print-file-name={name}"]
            shutil.copy(subprocess.check_output(query, text=True).strip(), folder)
        self.assertIn(
            "OK ] values_are_pinned", subprocess.check_output(["wine", program], text=True)
        )


if __name__ == "__main__":
    unittest.main()
