"""Programs have the public types and constants compiled in, so they must match abi/.

A new function or constant, or a member that takes reserved words, is compatible: record it with
--update. Any other difference needs a new soname.

libabigail reads a probe that is built from the headers, and not the library. So neither the build's
options nor the version of Level Zero matters. test_interface.py checks the library's symbols.
"""

import difflib
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from outside import HERE, ROOT, Outside, main, need, run

TYPES, CONSTANTS = HERE / "abi/types.xml", HERE / "abi/constants.txt"
INCLUDE = "#include <zefill/adapter.h>\n"
HANDLES = ["driver", "device", "context", "command_list", "event", "module"]
LEVEL_ZERO = "typedef enum { ZE_RESULT_SUCCESS } ze_result_t;\n" + "".join(
    f"typedef struct _ze_{name}_handle_t *ze_{name}_handle_t;\n" for name in HANDLES
)


def copy_headers(folder):
    shutil.copytree(ROOT / "include", folder, dirs_exist_ok=True)
    (folder / "level_zero").mkdir(exist_ok=True)
    (folder / "level_zero/ze_api.h").write_text(LEVEL_ZERO)


def gcc(folder, source, *options):
    (folder / "probe.c").write_text(INCLUDE + source)
    return run("gcc", "-std=c11", "-I.", "probe.c", *options, cwd=folder)


def describe_types(folder):
    """Every type that a public function takes or returns, through a pointer to each function."""
    names = (HERE / "exports.txt").read_text().split()
    source = "".join(f"__typeof__({name}) *to_{name} = 0;\n" for name in names)
    gcc(folder, source, "-gdwarf-4", "-shared", "-fPIC", "-nostdlib", "-o", "probe.so")
    unwanted = ["architecture", "corpus-path", "comp-dir-path", "show-locs"]
    return run("abidw", *(f"--no-{what}" for what in unwanted), "probe.so", cwd=folder)


def describe_constants(folder):
    """The value of each macro and enumerator. Some of those are in no type."""
    macros = re.findall(r"#define (ZEFILL_\w+) (?!__attr)\S", gcc(folder, "", "-E", "-dM"))
    names = sorted({*macros, *re.findall(r"\bZEFILL_\w+", gcc(folder, "", "-E"))})
    lines = "".join(f'printf("{name} %lld\\n", (long long)({name}));\n' for name in names)
    gcc(folder, f"#include <stdio.h>\nint main(void) {{\n{lines}}}\n", "-o", "constants")
    return run(folder / "constants")


def changed_types(folder):
    (folder / "types.xml").write_text(describe_types(folder))
    command = ["abidiff", "--harmless", "--no-default-suppression", TYPES, folder / "types.xml"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return f"status {done.returncode}\n{done.stdout}{done.stderr}" if done.returncode else ""


def changed_constants(folder):
    old, new = CONSTANTS.read_text(), describe_constants(folder)
    return "\n".join(difflib.unified_diff(old.splitlines(), new.splitlines(), n=0))


class Abi(Outside):
    def setUp(self):
        need("gcc", "abidw", "abidiff")
        copy_headers(self.work)

    def plant(self, old, new):
        copy_headers(self.work)
        header = self.work / "zefill/zefill.h"
        text, count = re.subn(old, new, header.read_text(), count=1)
        self.assertEqual(count, 1, old)
        header.write_text(text)

    def test_it_is_as_recorded(self):
        changes = changed_types(self.work) + changed_constants(self.work)
        self.assertFalse(changes, f"\n{changes}\n{__doc__}")

    def test_a_changed_type_shows(self):
        for old, new, cause in [
            (r"double mean, stddev;", "double stddev, mean;", "stddev' offset changed"),
            (r"uint32_t own_stream;", "uint64_t own_stream;", "own_stream"),
            (r"\} zefill_tails_t", "int more; } zefill_tails_t", "size changed"),
            (r"uint32_t group_size, group_count", "size_t group_size, group_count", "group_size"),
            (r"ZEFILL_EXPONENTIAL ", "ZEFILL_EXPONENTIAL = 20 ", "ZEFILL_EXPONENTIAL"),
            (r"ZEFILL_U64\n", "ZEFILL_U64, ZEFILL_U128\n", "ZEFILL_U128"),
            (r"size_t capacity_bytes", "uint32_t capacity_bytes", "zefill_layout_check"),
        ]:
            with self.subTest(new):
                self.plant(old, new)
                self.assertIn(cause, changed_types(self.work))

    def test_a_changed_constant_shows(self):
        for old, new, cause in [
            (r"7f4a7c15", "7f4a7c17", "+ZEFILL_BATCH_STEP"),
            (r"PATTERN_BYTES 256", "PATTERN_BYTES 128", "+ZEFILL_MAX_PATTERN_BYTES 128"),
            (r"ZEFILL_GAP = -2", "ZEFILL_GAP = -3", "+ZEFILL_GAP -3"),
        ]:
            with self.subTest(new):
                self.plant(old, new)
                self.assertIn(cause, changed_constants(self.work))


def update():
    with tempfile.TemporaryDirectory() as name:
        copy_headers(Path(name))
        TYPES.write_text(describe_types(Path(name)))
        CONSTANTS.write_text(describe_constants(Path(name)))


if __name__ == "__main__":
    update() if sys.argv[1:] == ["--update"] else main()
