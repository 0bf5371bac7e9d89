"""The scripts that compile and embed the kernels, and that the machine-code checks can fail.

Usage: test_kernel_build.py SYSTEM_OCLOC CURRENT_OCLOC. Either may be empty."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import indirect
import machine_code
import zebin
from downgrade import instructions, is_op, variables
from modules import ROOT, STATELESS, Module, read_modules
from ocloc import UNVERSIONED, Ocloc
from store import Store

SYSTEM_OCLOC, CURRENT_OCLOC = sys.argv[1:3]
HAS_OLD_OCLOC = bool(SYSTEM_OCLOC) and Ocloc(SYSTEM_OCLOC).version == UNVERSIONED


class ShippedSpirv(unittest.TestCase):
    def test_local_memory_alone_keeps_its_names(self):
        """PoCL 5 aborts on local memory that has none."""
        for module in read_modules():
            code = Store(ROOT / "spirv").spirv_path(module.name).read_bytes()
            named = {op[1] for op in instructions(code) if is_op(op, "OpName")}
            self.assertEqual(named, variables(code, "Workgroup"), module.name)


class InCopy(unittest.TestCase):
    def setUp(self):
        self.root = Path(tempfile.mkdtemp(prefix="kernel build "))
        self.addCleanup(shutil.rmtree, self.root)
        for folder in ("kernels", "spirv", "scripts/kernels", "src/lib/device"):
            shutil.copytree(ROOT / folder, self.root / folder)

    def build(self, *arguments, fails_with=None):
        command = [sys.executable, self.root / "scripts/kernels/build.py", *arguments]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode != 0, fails_with is not None, done.stderr)
        self.assertIn(fails_with or "", done.stderr)
        return done.stdout

    def edit(self, name, old, new):
        path = self.root / name
        before = path.read_bytes()
        self.assertIn(old, before)
        path.write_bytes(before.replace(old, new, 1))
        return lambda: path.write_bytes(before)

    def test_whatever_went_into_a_binary_makes_it_stale(self):
        self.build("check")
        for name, old, new in [
            ("kernels/flat/fill.cl", b"\n", b"\n\n"),
            ("kernels/common/common.h", b"\n", b"\n\n"),
            ("kernels/common/relocate_tables.cl", b"\n", b"\n\n"),
            ("kernels/list.h", b"dpas0, 8, 128", b"dpas0, 16, 128"),
            ("scripts/kernels/modules.py", STATELESS.encode(), b"-g"),
            ("src/lib/device/generations.h", b"registers = 128", b"registers = 256"),
            ("spirv/fill.spv", b"\0", b"\1"),
            ("spirv/fill.zst", b"\0", b"\1"),
            ("spirv/manifest.txt", b"[fill]\n", b"[fill]\n<<<<<<< ours\n"),
        ]:
            with self.subTest(name):
                undo = self.edit(name, old, new)
                self.build("check", fails_with="stale")
                undo()

    def test_a_file_of_no_module_is_stale(self):
        (self.root / "spirv/gone.zst").touch()
        self.build("check", fails_with="gone")

    def test_targets_narrow_what_is_embedded(self):
        output = self.root / "embedded.c"
        sizes = []
        for choice in (["--no-native"], ["--targets", "tgllp", "bmg-g21"], []):
            self.build("embed", "--output", output, *choice)
            sizes.append(output.stat().st_size)
        self.assertLess(sizes[0], sizes[1])
        self.assertLess(sizes[1], sizes[2])
        listed = self.build("targets", "--targets", "bmg-g21", "tgllp").split()
        self.assertEqual([line.split(",")[0] for line in listed], ["12.0.0", "20.1.0"])
        self.build("targets", "--targets", "acm-g99", fails_with="acm-g99")

    @unittest.skipUnless(HAS_OLD_OCLOC, "it needs ocloc 22.43")
    def test_an_old_compiler_serves_only_the_gpus_that_it_gets_right(self):
        listed = self.build("targets", "--ocloc", SYSTEM_OCLOC).split()
        releases = [line.split(",")[0].rsplit(".", 1)[0] for line in listed]
        self.assertEqual(releases[:3], ["12.55", "12.56", "12.60"])  # 23.43 knows later ones too
        self.build("targets", "--ocloc", SYSTEM_OCLOC, "--targets", "adl-n", fails_with="fused-EU")

    @unittest.skipUnless(CURRENT_OCLOC, "it needs -Dintel_tools")
    def test_another_compiler_rewrites_nothing_unasked(self):
        self.edit("spirv/manifest.txt", b"compiler = ocloc ", b"compiler = ocloc 1.")
        before = {path: path.read_bytes() for path in (self.root / "spirv").iterdir()}
        self.build("compile", "--ocloc", CURRENT_OCLOC, fails_with="--new-compiler")
        self.assertEqual({path: path.read_bytes() for path in before}, before)

    @unittest.skipUnless(CURRENT_OCLOC, "it needs -Dintel_tools")
    def test_only_what_is_stale_is_compiled(self):
        listing = self.root / "kernels/list.h"
        listing.write_text(
            '#define MODE_SOURCE "none"\nX(one, "one.cl")\nX(two, "two.cl")\n', "utf-8"
        )
        for name in ("one", "two"):
            source = f"__kernel void {name}(__global int *p) {{ *p = 1; }}\n"
            (self.root / f"kernels/{name}.cl").write_text(source)

        def compiled():
            options = "--new-compiler", "--targets", "tgl", "bmg-g21"
            log = self.build("compile", "--ocloc", CURRENT_OCLOC, *options)
            self.build("check")
            return [line.split(":")[0] for line in log.splitlines()]

        self.assertEqual(compiled(), ["one", "two"])
        self.assertEqual(compiled(), [])
        self.edit("kernels/two.cl", b"\n", b" /* a comment */\n")
        self.assertEqual(compiled(), [])
        self.edit("kernels/two.cl", b"= 1", b"= 2")
        self.assertEqual(compiled(), ["two"])

        # The store gives back exactly what the compiler wrote.
        store = Store(self.root / "spirv")
        written = Ocloc(CURRENT_OCLOC).native(
            store.spirv_path("two").read_bytes(), "bmg", STATELESS
        )
        self.assertEqual(store.binaries("two")["20.1.0"], written)

    @unittest.skipUnless(CURRENT_OCLOC, "it needs -Dintel_tools")
    def test_only_a_false_mark_of_reaching_other_allocations_is_blanked(self):
        source, ocloc = self.root / "k.cl", Ocloc(CURRENT_OCLOC)
        for is_true, parameters, address in [
            (False, "G p, G id", "p + *id"),
            (True, "G __global *table", "*table"),
            (True, "G p", "(G)(ulong)*p"),
        ]:
            source.write_text(
                f"typedef __global int *G; __kernel void k({parameters}) {{ *({address}) = 1; }}"
            )
            module = Module("k", source)
            with mock.patch.object(Module, "source_options", "-cl-std=CL2.0"):
                spirv = ocloc.spirv(module)
            self.assertEqual(indirect.makes_pointers(spirv), is_true, address)
            (elf,) = zebin.members(ocloc.native(spirv, "bmg", STATELESS)).values()
            self.assertIn("indirect_stateless_count", " ".join(machine_code.key_faults(elf)))
            if not is_true:
                self.assertNotIn(
                    "indirect", " ".join(machine_code.key_faults(indirect.without_key(elf)))
                )


@unittest.skipUnless(HAS_OLD_OCLOC and CURRENT_OCLOC, "it needs ocloc 22.43 and -Dintel_tools")
class FaultsOfOcloc2243(unittest.TestCase):
    def faults(self, module, device, spirv):
        ((version, elf),) = zebin.members(
            Ocloc(SYSTEM_OCLOC).native(spirv, device, STATELESS)
        ).items()
        prefetches = machine_code.has_prefetch(spirv)
        found = machine_code.disassembly_faults(CURRENT_OCLOC, module, version, elf, prefetches)
        return "\n".join(found)

    def modules(self):
        store = Store(ROOT / "spirv")
        return [(each, store.spirv_path(each.name).read_bytes()) for each in read_modules()]

    def test_alder_lake_n_lacks_its_guards_and_its_fence(self):
        module, spirv = next(pair for pair in self.modules() if pair[0].has_block_writes)
        faults = self.faults(module, "adl-n", spirv)
        for fault in ("no guard", "could store", "without a fence"):
            self.assertIn(fault, faults)

    def test_arc_lacks_its_prefetch(self):
        prefetching = [pair for pair in self.modules() if machine_code.has_prefetch(pair[1])]
        module, spirv = min(prefetching, key=lambda pair: len(pair[1]))
        self.assertIn("its code has none", self.faults(module, "acm-g10", spirv))


if __name__ == "__main__":
    result = unittest.main(argv=sys.argv[:1], exit=False).result
    for test, reason in result.skipped:
        print(f"[  SKIPPED ] {test}: {reason}")
    sys.exit(not result.wasSuccessful())
