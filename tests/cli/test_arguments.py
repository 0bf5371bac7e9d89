"""Help, exit codes and `zefill layout`: all that works with no device."""

import os
import re
import shlex
import subprocess
import unittest

from command import CommandTest

os.environ["ZE_ENABLE_ALT_DRIVERS"] = "/no/such/driver.so"


class Usage(CommandTest):
    def test_version(self):
        self.assertRegex(self.zefill("--version")[0], r"^zefill \d+\.\d+\.\d+\n$")

    def test_every_listed_command_has_help(self):
        listing = self.zefill("--help")[0]
        self.assertIn("Examples:", listing)
        commands = re.findall(r"^  (\S+) {2,}[A-Z]", listing, re.MULTILINE)
        self.assertEqual(commands, ["demo", "devices", "layout", "bench", "lower-dpas"])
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
            "f8_e4m3": ["F8_E4M3", "fp8-e4m3", "e4m3"],
        }.items():
            for spelling in spellings:
                self.assertTrue(self.layout("a", "8", "--type", spelling).startswith(f"{name} a 8"))
        self.assertEqual(self.layout("half", "a", "8"), self.layout("a", "8", "half"))


if __name__ == "__main__":
    unittest.main()
