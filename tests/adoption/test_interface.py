"""What programs that are already built rely on. Meson passes the build's paths and compiler."""

import os
import re
import shlex
import unittest
from pathlib import Path

from outside import HERE, ROOT, dynamic_entries, exports, main, need, needs, run

CC = shlex.split(os.environ["COMPILER"])
STRICT = ["-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
INCLUDES = [f"-I{ROOT}/include", *shlex.split(os.environ["INCLUDES"])]
EXPORTS = set((HERE / "exports.txt").read_text().split())


class Libraries(unittest.TestCase):
    def library(self, kind):
        need("nm", "readelf")
        if kind not in os.environ:
            self.skipTest(f"this build has no {kind.lower()} library")
        return Path(os.environ[kind])

    def test_exports_are_pinned(self):
        versioned = {f"{name}@@ZEFILL_0.3" for name in EXPORTS}
        self.assertEqual(exports(self.library("SHARED")), versioned)

    def test_soname(self):
        self.assertEqual(dynamic_entries(self.library("SHARED"), "SONAME"), {"libzefill.so.2"})

    def test_it_needs_only_libc(self):
        self.assertEqual(needs(self.library("SHARED")), set(os.environ["SHARED_ZSTD"].split()))

    def test_it_is_under_4_mb(self):
        library = self.library("SHARED")
        if any(re.match(r"lib\w+san\.", name) for name in dynamic_entries(library, "NEEDED")):
            self.skipTest("a sanitizer inflates the library")
        self.assertLess(library.stat().st_size, 4_000_000)

    def test_static_names_cannot_clash(self):
        names = exports(self.library("STATIC"), "--no-sort")
        self.assertEqual({name for name in names if not re.match("zf_|__odr_asan", name)}, EXPORTS)


class Headers(unittest.TestCase):
    def test_each_compiles_alone(self):
        need("c++")
        for header in sorted(ROOT.glob("include/zefill/*.h")):
            # An adapter needs its package, and may have several versions of it to try.
            for extra in os.environ.get(f"INCLUDES_{header.stem}", "").split(";"):
                with self.subTest(header=header.name, extra=extra):
                    if extra == "absent":
                        self.skipTest(f"the package for {header.name} is not installed")
                    flags = [*STRICT, *INCLUDES, *shlex.split(extra), "-include", header]
                    run(*CC, "-std=c11", *flags, "-x", "c", os.devnull)
                    for standard in ("-std=c++11", "-std=c++20"):
                        run("c++", standard, *flags, "-x", "c++", os.devnull)


if __name__ == "__main__":
    main()
