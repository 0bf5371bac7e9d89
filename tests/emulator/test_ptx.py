"""Reads the PTX that scripts/nvidia/spirv-to-ptx makes. Usage: test_ptx.py TRANSLATOR OCLOC"""

import re
import runpy
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TRANSLATOR, OCLOC = sys.argv[1:3]
SCRIPT = runpy.run_path(TRANSLATOR)


class Translation(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def translate(self, source):
        (self.folder / "k.cl").write_text(f"#pragma OPENCL FP_CONTRACT OFF\n{source}")
        flags = "compile -q -file k.cl -device tgllp -spv_only -output k -output_no_suffix"
        subprocess.run([OCLOC, *flags.split()], cwd=self.folder, check=True)
        command = [sys.executable, TRANSLATOR, "ptx", "k.spv"]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def ptx(self, source):
        done = self.translate(source)
        self.assertEqual(done.returncode, 0, done.stderr)
        (path,) = (self.folder / "ptx").iterdir()
        if shutil.which("ptxas"):
            subprocess.run(["ptxas", "-arch=sm_90", path], cwd=self.folder, check=True)
        return path.read_text()

    def test_the_hash_is_fnv_1a(self):
        self.assertEqual(SCRIPT["module_hash"](b"foobar"), "85944171f73967e8")

    def test_structs_are_read_in_place(self):
        ptx = self.ptx("""
            struct args { uint a, table[256]; };
            uint pick(const struct args *s, uint i) { return i & 1 ? s->a : s->table[7]; }
            kernel void k(global uint *p, struct args s) { *p = pick(&s, *p) + s.table[p[1]]; }""")
        self.assertIn(".param .align 4 .b8 k_param_1[1028]", ptx)
        self.assertNotIn(".local", ptx)

    def test_a_struct_that_is_written_gets_a_copy(self):
        ptx = self.ptx("""
            struct args { uint table[16]; };
            kernel void k(global uint *p, struct args s) { s.table[*p] = 1; *p = s.table[2]; }""")
        self.assertIn("st.local", ptx)

    def test_a_pointer_to_a_struct_or_the_stack_is_translated(self):
        ptx = self.ptx("""
            struct args { uint table[16]; };
            kernel void k(global uint *p, struct args s) {
                uint own[16] = {0};
                own[p[0]] = 1;
                *p = (p[1] ? own : s.table)[p[2]];
            }""")
        self.assertIn(".entry k(", ptx)

    def test_arithmetic_is_kept_as_written(self):
        ptx = self.ptx("kernel void k(global float *p) { *p = fma(*p, p[1], p[2]) * p[3] + p[4]; }")
        operations = re.findall(r"(?:fma|mad|mul|add)\S*\.f32", ptx)
        self.assertEqual(operations, ["fma.rn.f32", "mul.rn.f32", "add.rn.f32"])

    def test_memory_and_integer_operations_take_one_instruction(self):
        ptx = self.ptx("""
            constant ulong table[4] = {3, 5, 7, 11};
            kernel void k(global uint4 *p, global ulong *q, local uint4 *scratch) {
                prefetch(q, 1);
                p[0] = p[1] = *scratch = 0;
                *q = mul_hi(q[1], table[q[2]]);
            }""")
        self.assertEqual(ptx.count("st.global.v4.u32"), 2)
        self.assertEqual(ptx.count("prefetch.global.L2"), 1)
        self.assertIn("mul.hi.u64", ptx)
        self.assertIn(".ptr .shared .align 16", ptx)

    def test_a_signed_shift_that_llvm_gets_wrong_is_refused(self):
        done = self.translate("kernel void k(global long *p) { *p = *p >> 60 & 1023; }")
        self.assertEqual(done.returncode, 1)
        self.assertIn("lost the sign", done.stderr)

    def test_sub_groups_are_refused_by_name(self):
        done = self.translate("kernel void k(global uint *p) { *p = get_sub_group_local_id(); }")
        self.assertEqual(done.returncode, 1)
        self.assertIn("get_sub_group_local_id", done.stderr)
        self.assertEqual(list(self.folder.glob("ptx/*.ptx")), [])


if __name__ == "__main__":
    if not all([OCLOC, SCRIPT["LIBCLC"].exists(), *map(shutil.which, ["llvm-spirv-15", "llc-15"])]):
        print("needs ocloc, llvm-15, llvm-spirv-15 and libclc-15")
        sys.exit(77)
    unittest.main(argv=sys.argv[:1])
