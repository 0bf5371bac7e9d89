"""Problem files that hold what oneDNN, its benchdnn and OpenVINO print, on the emulator."""

import json
import tempfile
import unittest
from pathlib import Path

from command import CommandTest

BENCH = ["bench", "--runs", "1", "--flush", "none", "--json", "--problems"]


class Pasted(CommandTest):
    def problems(self, *lines, path="-"):
        out = self.zefill(*BENCH, path, stdin="\n".join(lines).encode())[0]
        return [row["name"] for row in json.loads(out)["rows"]]

    def test_onednns_verbose_output(self):
        self.assertEqual(
            self.problems(
                "onednn_verbose,v1,info,gpu,engine,0,name:Intel(R) Arc(TM) A770 Graphics",
                "onednn_verbose,v1,primitive,exec,gpu,reorder,jit:ir,undef,"
                "src:f32::blocked:abcd::f0 dst:f16:p:blocked:aBcd16b::f0,,,2x3x8x8,0.02",
                "dnnl_verbose,exec,cpu,eltwise,jit:avx2,forward_inference,"
                "data_f32::blocked:aB8b:f0 diff_undef::undef::f0,,alg:eltwise_relu alpha:0,2x3,0.1",
                "src:s8::blocked:ab::f0  dst:s8:p:blocked:AB4a4b::f1:s8m1 [3, 5]",
            ),
            [
                "f32 abcd 2x3x8x8",
                "f16 aBcd16b 2x3x8x8",
                "f32 aB8b 2x3",
                "s8 ab 3x5",
                "s8 AB4a4b 3x5",
            ],
        )

    def test_openvinos_descriptors(self):
        self.assertEqual(self.problems("i8:b_fs_yx_fsv16:2x3x5:nopad"), ["s8 b_fs_yx_fsv16 2x3x5"])

    def test_benchdnns_options_last_until_a_reset(self):
        self.assertEqual(
            self.problems(
                "--reset --dt=f32,s8 --tag=aBx16b 1x3x8x8",
                "./benchdnn -v5 --zeropad --engine=gpu --dt=f16 --tag=aBx4b,Abx2a \\",
                '  3x5n"first*2"',
                "u8 aB8b 1x1",
                "--reset --allow-enum-tags-only=0 7 2x2_n:second",
            ),
            [
                "f32 aBx16b 1x3x8x8",
                "s8 aBx16b 1x3x8x8",
                "f16 aBx4b 3x5",
                "f16 Abx2a 3x5",
                "u8 aB8b 1x1",
                "f32 abx 7",
                "f32 abx 2x2",
            ],
        )

    def test_a_batch_lies_beside_the_file_that_names_it(self):
        with tempfile.TemporaryDirectory() as folder:
            outer, inner = Path(folder, "outer"), Path(folder, "inner")
            outer.write_text("--dt=s8 --batch=inner 2x3\n")
            inner.write_text("--tag=aB4b\n1x3\n")
            self.assertEqual(self.problems(path=outer), ["s8 aB4b 1x3", "s8 aB4b 2x3"])
            inner.write_text("--batch=outer\n")
            self.assert_refused([*BENCH, outer], "nests more than 8 files")

    def test_what_matters_and_is_not_understood_is_named(self):
        for line, cause in [
            ("--reset --stag=abx 2x3", "'--stag=abx' is not understood"),
            ("--dt=f17 2x3", "'f17' is not a type"),
            ("--dt=f32 ab 2x3", "expected an option or dims, not 'ab'"),
            ("2x3", "expected TYPES TAG DIMS"),
            (
                "onednn_verbose,exec,gpu,matmul,ocl,undef,src_f32::blocked:ab:f0,,,2x3:3x4,0.1",
                "this line of oneDNN's output has '2x3:3x4'",
            ),
        ]:
            with self.subTest(line):
                stdin = f"f32 ab 2x3\n{line}\n".encode()
                self.assert_refused([*BENCH, "-"], f"stdin:2: {cause}", stdin=stdin)


if __name__ == "__main__":
    unittest.main()
