"""The public headers and the library use nothing that MSVC lacks.

MSVC does not run here, and clang-cl accepts GCC's built-ins. So each public header must compile
with clang-cl as strict C and C++, and all that MSVC would read must name nothing outside ISO's.
"""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"
FOLDERS = ["/usr/x86_64-w64-mingw32/include", *os.environ["INCLUDES"].split(":")]
CLANG_CL = ["clang-cl-14", "/Zs", "/WX", "/clang:-fgnuc-version=12", f"/I{INCLUDE}"]
CLANG_CL += ["-Wpedantic", "-Wvla", *(f"/imsvc{folder}" for folder in FOLDERS)]

MSVC_LACKS = ["__GNUC__", "__clang__", "__MINGW32__", "__OPENCL_C_VERSION__", "__OPENCL_VERSION__"]
# Extensions have reserved names. Of those, and of the optional parts of C11, MSVC has these.
RESERVED = r"\b(?:_[_A-Z]\w*|typeof|asm|ssize_t)\b"
MSVC_HAS = {"__cplusplus", "__VA_ARGS__", "__FILE__", "__LINE__", "__func__", "_Static_assert"}
MSVC_HAS |= {"_Alignas", "__declspec", "__stdcall"}
C_HEADERS = "assert float inttypes limits math stdarg stdbool stddef stdint stdio stdlib string"
OWN_HEADERS = {"platform", "zstd"}
COMMENT_OR_STRING = r'/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"'


def foreign_names(header):
    command = ["unifdef", "-x2", "-D_MSC_VER", "-D_WIN32", *(f"-U{n}" for n in MSVC_LACKS), header]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    code = re.sub(COMMENT_OR_STRING, " ", text, flags=re.DOTALL)
    system_headers = set(re.findall(r"#\s*include <((?:sys/)?\w+)\.h>", code))
    names = set(re.findall(RESERVED, code)) - MSVC_HAS
    return sorted(names | (system_headers - set(C_HEADERS.split()) - OWN_HEADERS))


def compiler_errors(header):
    errors = []
    for language in (["/TC", "/std:c11"], ["/TP", "/std:c++14"]):
        # Included, because an unused function is a warning in the main file.
        command = [*CLANG_CL, *language, f"/FI{header}", "--", os.devnull]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode:
            errors.append(result.stdout + result.stderr)
    return errors


class Headers(unittest.TestCase):
    def test_they_name_no_extension(self):
        headers = sorted(INCLUDE.glob("zefill/*"))
        self.assertTrue(headers)
        self.assertEqual({h.name: names for h in headers if (names := foreign_names(h))}, {})

    def test_the_library_names_no_extension(self):
        root = INCLUDE.parent
        sources = [*root.glob("src/lib/**/*.[ch]"), *root.glob("kernels/**/*.h")]
        found = {path.name: foreign_names(path) for path in sources if ".cl" not in path.suffixes}
        self.assertGreater(len(found), 40)
        self.assertEqual({name: names for name, names in found.items() if names}, {})

    def test_they_are_strict_c_and_cpp(self):
        """sycl.hpp is left out: only a SYCL compiler reads it."""
        for header in sorted(INCLUDE.glob("zefill/*.h")):
            with self.subTest(header.name):
                self.assertEqual(compiler_errors(header), [])

    def test_the_checks_find_what_msvc_lacks(self):
        samples = [
            ("int f(void) { return 0; } /* __int128 */", False),
            ("#ifdef __GNUC__\n__attribute__((cold))\n#endif\nint f(void);", False),
            ("__attribute__((cold)) int f(void);", True),
            ("int f(int n) { return __builtin_clz(n); }", True),
            ("__uint128_t f(void);", True),
            ("#include <unistd.h>", True),
            ("int f(int n) { int a[n]; return a[0] = 1; }", True),
            ("int f(int n) { return ({ n; }); }", True),
            ("struct s { int a; }; struct s f(void) { return (struct s){1}; }", True),
        ]
        for text, is_refused in samples:
            with self.subTest(text), tempfile.TemporaryDirectory() as folder:
                header = Path(folder) / "sample.h"
                header.write_text(text + "\n")
                self.assertEqual(bool(foreign_names(header) or compiler_errors(header)), is_refused)


if __name__ == "__main__":
    unittest.main()
