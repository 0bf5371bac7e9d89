"""Help, exit codes and `zefill layout`: all that works with no device."""

import json
import os
import re
import shlex
import subprocess
import unittest

from command import CommandTest

os.environ["ZE_ENABLE_ALT_DRIVERS"] = "/no/such/driver.so"

REORDER = (
    "onednn_verbose,v1,primitive,exec,gpu,reorder,jit:ir,undef,"
    "src:f32::blocked:abcd::f0 dst:f16:p:blocked:aBcd16b::f0,,,2x3x8x8,0.02"
)
CONVOLUTION = (
    "dnnl_verbose,exec,cpu,convolution,jit:avx2,forward_inference,"
    "src_f32::blocked:abcd:f0,,alg:convolution_direct,mb1_ic3oc8_ih8oh8kh1,0.1"
)


class Usage(CommandTest):
    def test_version(self):
        self.assertRegex(self.zefill("--version")[0], r"^zefill \d+\.\d+\.\d+\n$")

    def test_every_listed_command_has_help(self):
        listing = self.zefill("--help")[0]
        self.assertIn("Examples:", listing)
        commands = re.findall(r"^  (\S+) {2,}[A-Z]", listing, re.MULTILINE)
        self.assertEqual(commands, ["demo", "devices", "report", "layout", "bench", "lower-dpas"])
        for name in commands[:-1]:
            text = self.zefill(name, "--help")[0]
            self.assertIn(f"Usage: zefill {name}", text)
            self.assertEqual(self.zefill("help", name)[0], text)

    def test_the_layout_examples_work(self):
        examples = re.findall(r"^  zefill (.*)", self.zefill("layout", "-h")[0], re.MULTILINE)
        self.assertTrue(examples)
        for example in examples:
            self.assertIn("Padding", self.zefill(*shlex.split(example))[0])

    def test_mistakes_are_named(self):
        for arguments, cause in [
            ("", "Usage:"),
            ("dmeo", "'dmeo' is not a command"),
            ("demo extra", "unexpected 'extra'"),
            ("devices --all", "'--all' is not an option"),
            ("devices -xy", "'-x' is not an option"),
            ("bench --runs", "--runs needs a value"),
            ("bench --runs 0", "from 1 to 99, not '0'"),
            ("bench --shrink 2x", "not '2x'"),
            ("bench --stores wide", "auto, vector or block, not 'wide'"),
            ("bench --only zero,nope", "'nope' is not a group"),
            ("bench --operation zero_pad", "only with --problems"),
            ("layout nchw", "needs a tag, then dims"),
            ("layout 1x3x8x8 nchw", "needs a tag, then dims"),
            ("layout f17 ab 2x3", "'f17' is not a type"),
            ("layout nChw16q 1x3x8x8", "nChw16q"),
            ("layout nchw 1x3x8", "nchw"),
            ("layout ab 2x3 --type f17", "'f17' is not a type"),
            ("layout ab 2x3 --type fp8", "ambiguous"),
            ("layout ab 2x-3", "at '-3'"),
            ("layout ab 2x3.5", "at '.5'"),
            ("layout ab 2x", "a number is missing"),
            ("layout abc 2,,3", "at ',3'"),
            ("layout abc 1,200x768", "ambiguous"),
            ("layout abc 1,024,768", "ambiguous"),
            ("layout a 99999999999999999999", "too large"),
            ("layout a " + "1x" * 12 + "1", "more than 12"),
            ("layout b_fs_yx 1x3x8x8", "needs the size of its block"),
            ("layout nchw 1x3x8x8 --border 1", "one size for each of the 4 dims"),
            ("layout ab 2x3 --border 1,-1", "the border's dims '1,-1'"),
            ("layout ab 2x3 --border 1,1 --after 1,1", "given twice"),
            ("layout src:f16::any:any::f0 2x3", "kind 'blocked'"),
            ("layout src:f17::blocked:ab::f0 2x3", "'f17' is not a type"),
            ("layout src:f16::blocked:ab::f0 2x3 --type f32", "its type is f16, not f32"),
            ("layout src:f16:po:blocked:ab::f0 2x3", "padding before the data"),
            ("layout src_f16:0:blocked:ab:f0 2x3", "marks a view"),
            ("layout src:f16::blocked:ab:2x1:f0 2x3", "overlap"),
            ("layout src:f16::blocked:ab:9x3x1:f0 2x3", "one stride for each"),
            ("layout src:f16::blocked:ab:9x1:f0 2x3 --border 1,1", "no room"),
            ("layout src_f16::blocked:ab:f0 dst_f16::blocked:abc:f0 2x3", "3 dimensions"),
            ("layout src_f16::blocked:ab:f0", "its dims must follow"),
            ("layout ab,ba 2x3", "only descriptors"),
            (f"layout {REORDER} 2x3", "has its own dims"),
            (f"layout {CONVOLUTION}", "'mb1_ic3oc8_ih8oh8kh1'"),
            ("layout onednn_verbose,v1,info,gpu,runtime:DPC++", "names no layout"),
            ("layout f16:bfyx:1x3x8x8:pad", "--border"),
            ("layout f16:bfyx:?x3x8x8:nopad", "at '?x3x8x8'"),
            ("layout f16:bfyx:1x3:nopad 1x3", "has its own dims"),
            ("layout u4:os_iyx_osv32:19x6:nopad", "o and o + 16"),
        ]:
            with self.subTest(arguments):
                self.assert_refused(arguments.split(), cause)

    def test_a_missing_device_is_a_failure(self):
        self.assertIn("/no/such/driver.so", self.zefill("demo", code=1)[1])

    def test_lost_output_is_a_failure(self):
        with open("/dev/full", "w") as full:
            run = subprocess.run([os.environ["ZEFILL"], "--help"], stdout=full, check=False)
        self.assertEqual(run.returncode, 1)


class Layout(CommandTest):
    def layout(self, *arguments):
        return self.zefill("layout", *arguments)[0]

    def picture(self, *arguments):
        return re.findall(r"^ +\d+  ([#. ]+)$", self.layout(*arguments), re.MULTILINE)

    def test_figures(self):
        text = self.layout("nChw16c", "2x19x5x7", "--type", "f16")
        table = re.findall(r"^  [a-d] +(\d+) +(\d+) +(\d+) +(\d+)$", text, re.MULTILINE)
        self.assertEqual(
            [tuple(map(int, row)) for row in table],
            [(2, 2, 1, 1120), (19, 32, 16, 560), (5, 5, 1, 112), (7, 7, 1, 16)],
        )
        self.assertRegex(text, r"Size .*\(4480 B\)")
        self.assertRegex(text, r"Padding .*\(1820 B\), 40.6%")

    def test_pictures(self):
        self.assertEqual(self.picture("nChw8c", "1x11x2x2"), ["###....."])
        self.assertEqual(self.picture("AB4b4a", "7x2"), ["###. ###. .... ...."])
        self.assertEqual(self.picture("AB2b4a2b", "3x3"), ["## ## ## .. #. #. #. .."])
        self.assertIn("more elements", self.layout("AB32a32b8a4b", "1x1"))

    def figures(self, *arguments):
        return json.loads(self.layout(*arguments, "--json"))

    def test_json(self):
        self.assertEqual(
            self.figures("f16", "b_fs_yx_fsv16", "1x19x5x5", "--border", "0,0,1,1"),
            {
                "type": "f16",
                "tag": "b_fs_yx_fsv16",
                "dims": [1, 19, 5, 5],
                "padded_dims": [1, 32, 7, 7],
                "padded_offsets": [0, 0, 1, 1],
                "blocks": [1, 16, 1, 1],
                "strides": [1568, 784, 112, 16],
                "inner_blks": [16],
                "inner_idxs": [1],
                "data_elements": 475,
                "padding_elements": 1093,
                "bytes": 3136,
                "padding_bytes": 2186,
            },
        )
        self.assertEqual(self.figures("ab", "0x3")["padding_elements"], 0)

    def test_borders_are_drawn(self):
        self.assertEqual(
            self.picture("bfyx", "1x3x2x3", "--before", "0,0,1,2", "--after", "0,0,0,1"),
            ["......", "..###.", "..###."],
        )
        self.assertEqual(self.picture("A4a", "4", "--before", "3"), ["###.", "...####."])
        text = self.layout("ab", "1000000x1000000", "--border", "1,1")
        self.assertIn("     3  .###~###.\n     ~\n999998  .###~###.\n", text)

    def test_descriptors_from_onednns_verbose_output(self):
        for descriptor, dtype, tag in [
            ("src:f16:a:blocked:aBcd16b::f0", "f16", "aBcd16b"),
            ("src_f32::blocked:acdb:f0", "f32", "acdb"),
            ("diff_dst_bf16:ap:blocked:aBcd16b::f0,", "bf16", "aBcd16b"),
            ("wei_f8_e4m3:p:blocked:ABcd8b16a2b:f2:sa0.5", "f8_e4m3", "ABcd8b16a2b"),
            ("wei_s8::blocked:ABcd4b16a4b:f1:s8m1", "s8", "ABcd4b16a4b"),
            ("u8::blocked:abcd", "u8", "abcd"),
        ]:
            with self.subTest(descriptor):
                pasted = self.layout(descriptor, "2x19x5x7")
                self.assertEqual(pasted, self.layout(dtype, tag, "2x19x5x7"))
        pitched = self.figures("dst:s8:0:blocked:ab:1024x1:f0", "3x1000")
        self.assertEqual((pitched["strides"], pitched["bytes"]), ([1024, 1], 3048))

    def test_several_descriptors_give_several_layouts(self):
        both = "src:f32::blocked:abcd::f0 dst:f16:p:blocked:aBcd16b::f0"
        singles = [(word, "2x3x8x8") for word in both.split()]
        for arguments in [
            [both, "2x3x8x8"],
            [*both.split(), "2x3x8x8"],
            [both.replace(" ", ", bia:undef::undef::: "), "2x3x8x8"],
            [REORDER],
            REORDER.split(),
        ]:
            with self.subTest(arguments):
                self.assertEqual(self.figures(*arguments), [self.figures(*s) for s in singles])
                self.assertEqual(
                    self.layout(*arguments), "\n".join(self.layout(*s) for s in singles)
                )

    def test_descriptors_from_openvinos_messages(self):
        pasted = self.figures("f16:b_fs_yx_fsv16:32x32x4098:nopad")
        self.assertEqual(pasted, self.figures("f16", "b_fs_yx_fsv16", "32x32x4098"))
        self.assertEqual(pasted["bytes"], 8_392_704)
        self.assertEqual(self.figures("i64:bfyx::nopad")["bytes"], 8)

    def test_pytorchs_memory_formats(self):
        for name in ["channels_last", "torch.channels_last"]:
            self.assertEqual(self.figures(name, "1x3x4x4")["strides"], [48, 1, 12, 3])

    def test_tags_as_source_code_spells_them(self):
        clean = self.figures("nChw16c", "1x3x4x4") | {"tag": ""}
        for tag in [
            "dnnl_nChw16c",
            "dnnl::memory::format_tag::nChw16c",
            "cldnn::format::b_fs_yx_fsv16",
            "aBx16b",
            '"nChw16c",',
        ]:
            self.assertEqual(self.figures(tag, "1x3x4x4") | {"tag": ""}, clean)

    def test_layouts_without_padding(self):
        for tag, dims in [("nhwc", "1x3x4x4"), ("nChw16c", "1x32x4x4"), ("nChw16c", "0x3x4x4")]:
            self.assertIn("Padding  none", self.layout(tag, dims))

    def test_a_plain_tag_may_be_in_capitals(self):
        typed = self.layout("NHWC", "2x3x5x7")
        self.assertEqual(typed.replace("NHWC", "nhwc"), self.layout("nhwc", "2x3x5x7"))

    def test_dims_as_people_type_them(self):
        clean = self.layout("nChw16c", "1x3x224x224")
        for dims in [
            "1,3,224,224",
            "1X3X224X224",
            "1×3×224×224",
            "'1 x 3 x 224 x 224'",
            "'1*3*224*224'",
            "[1, 3, 224, 224]",
            "'(1,3,224,224,)'",
            "1 3 224 224",
        ]:
            with self.subTest(dims):
                self.assertEqual(self.layout("nChw16c", *shlex.split(dims)), clean)

    def test_types_as_people_type_them(self):
        for name, spellings in {
            "f16": ["fp16", "F16", "half", "torch.float16"],
            "bf16": ["BF16", "bfloat16"],
            "f64": ["double"],
            "s8": ["int8", "int8_t", "i8"],
            "u4": ["uint4"],
            "s16": ["int16", "short"],
            "u64": ["torch.uint64", "uint64_t"],
            "f8_e4m3": ["F8_E4M3", "fp8-e4m3", "e4m3"],
        }.items():
            for spelling in spellings:
                self.assertTrue(self.layout("a", "8", "--type", spelling).startswith(f"{name} a 8"))
        self.assertEqual(self.layout("half", "a", "8"), self.layout("a", "8", "half"))


if __name__ == "__main__":
    unittest.main()
