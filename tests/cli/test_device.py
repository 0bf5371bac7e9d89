"""The commands that need a device, on the emulator."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from command import CommandTest

WRONG_BYTES = {"program": os.environ["ZEFILL_FAULTY"], "FAULT": "bytes"}
QUICK = ["bench", "--runs", "1", "--flush", "none"]
FROM_STDIN = [*QUICK, "--json", "--problems", "-"]


class Devices(CommandTest):
    def test_lists_the_chosen_driver_and_its_binaries(self):
        text = self.zefill("devices")[0]
        self.assertIn("ZE_ENABLE_ALT_DRIVERS", text)
        self.assertRegex(text, r"Device 0: .*emulator")
        self.assertRegex(text, r"\w+ +SPIR-V +\w+")

    def test_a_device_that_is_not_there(self):
        self.assert_refused(["demo", "--device", "7"], "no device 7")


class NoDriverChosen(CommandTest):
    def test_falls_back_to_the_emulator_with_its_input_intact(self):
        out = self.zefill(*FROM_STDIN, stdin=b"f16 aB8b 2x3", ZE_ENABLE_ALT_DRIVERS=None)[0]
        report = json.loads(out)
        self.assertEqual("No Intel GPU" in report["driver"], "emulator" in report["device"])
        self.assertEqual([row["status"] for row in report["rows"]], ["ok"])

    def test_an_installation_can_be_moved(self):
        with tempfile.TemporaryDirectory() as folder:
            install = [os.environ["MESON"], "install", "--no-rebuild", "--quiet", "--destdir"]
            subprocess.run([*install, folder], cwd=os.environ["BUILD_DIR"], check=True)
            program = next(path for path in Path(folder).rglob("zefill") if path.is_file())
            unset = {"ZE_ENABLE_ALT_DRIVERS": None, "LD_LIBRARY_PATH": None}
            self.assertIn("Device 0", self.zefill("devices", program=program, **unset)[0])


class Demo(CommandTest):
    def verdicts(self, text):
        return set(re.findall(r"(zero-pad|zero-out|fill-random) .* (ok|WRONG)", text))

    def test_three_operations_are_right(self):
        text = self.zefill("demo")[0]
        expected = {("zero-pad", "ok"), ("zero-out", "ok"), ("fill-random", "ok")}
        self.assertEqual(self.verdicts(text), expected)

    def test_one_wrong_byte_is_found(self):
        text = self.zefill("demo", code=1, **WRONG_BYTES)[0]
        expected = {("zero-pad", "WRONG"), ("zero-out", "WRONG"), ("fill-random", "ok")}
        self.assertEqual(self.verdicts(text), expected)
        self.assertIn("byte 16400 is 0xa5, not 0x00", text)
        self.assertIn("byte 16000 is 0x00, not 0xa5", text)
        self.assertNotIn("Every byte", text)


class Bench(CommandTest):
    def test_every_group_is_checked_and_timed(self):
        out, err = self.zefill(*QUICK, "--json", "--shrink", "65536")
        rows = json.loads(out)["rows"]
        listed = re.search(r"some of (.*?)\n +--", self.zefill("bench", "--help")[0], re.DOTALL)
        groups = list(dict.fromkeys(row["group"] for row in rows))
        self.assertEqual(groups, re.split(r",\s+", listed[1]))
        self.assertIn(f"[{len(rows)}/{len(rows)}]", err)
        for row in rows:
            if row["group"] != "mode" or row["status"] != "skipped":
                self.assertEqual(row["status"], "ok", row)
                self.assertGreater(min(row["us"], row["flat_us"], row["launches"]), 0, row)
                self.assertEqual("driver_fill_us" in row, row["group"] != "models", row)
        self.assertEqual(sum(row["group"] == "pad" for row in rows), 14)
        launches = {row["name"]: row.get("launches") for row in rows}
        self.assertEqual(launches["128 KV blocks"], 1)
        self.assertEqual(launches["128 KV blocks, 80 layers apart"], 2)
        self.assertEqual(launches["512 random tensors of 1.5 KiB"], 16)
        self.assertEqual(launches["96 int4 experts"], 9)

    def test_rows_can_be_chosen(self):
        chosen = [*QUICK, "--json", "--shrink", "65536", "--only", "pattern", "--match", "16-"]
        rows = json.loads(self.zefill(*chosen, "--match", "25")[0])["rows"]
        self.assertEqual([row["pattern_bytes"] for row in rows], [16, 255, 256])
        self.assert_refused([*chosen, "--match", "nosuchrow"], "'nosuchrow' in its name")

    def test_own_shapes_take_any_operation_on_a_layout(self):
        arguments = [*FROM_STDIN, "--operation", "Fill-Random-Tensor"]
        row = json.loads(self.zefill(*arguments, stdin=b"f16 aB8b 2x3")[0])["rows"][0]
        self.assertEqual((row["operation"], row["status"]), ("fill_random_tensor", "ok"))
        self.assert_refused([*FROM_STDIN, "--operation", "zero_out"], "zero_pad fill_tensor")

    def test_table(self):
        for flush in ["read", "write"]:
            arguments = ["--problems", "-", "--quiet", "--flush", flush, "--stores", "vector"]
            out, err = self.zefill("bench", *arguments, stdin=b"f32 nChw16c 1x3x8x8")
            self.assertIn(f"medians of 9, each after a {flush}", out)
            self.assertRegex(out, r"f32 nChw16c 1x3x8x8 +4 KiB +[\d.]+ .* +ok")
            self.assertNotIn("[1/1]", err)

    def test_a_wrong_result_fails_and_is_not_timed(self):
        arguments = [*QUICK, "--json", "--only", "zero", "--shrink", "2048"]
        rows = json.loads(self.zefill(*arguments, code=1, **WRONG_BYTES)[0])["rows"]
        self.assertEqual({(row["status"], "us" in row) for row in rows}, {("failed", False)})
        self.assertIn("counted 1 ", rows[-1]["reason"])

    def test_floors_count_the_cache_lines_that_hold_padding(self):
        floors = {
            "f32 aBcd16b 2x3x5x5": 50 * 64,
            "f32 aBcd32b 2x25x5x5": 50 * 64,
            "s8 AB32a32b 50x40": (16 + 16 + 7) * 64,
            "u4 aBc256b 1x255x3": 3 * 64,
            "f32 aBcd16b 2x32x5x5": 0,
            "f32 aBcd16b 0x3x5x5": 0,
        }
        rows = json.loads(self.zefill(*FROM_STDIN, stdin="\n".join(floors).encode())[0])["rows"]
        self.assertEqual({row["name"]: row["bytes"] for row in rows}, floors)

    def test_the_floor_of_a_large_tensor_is_near_the_true_one(self):
        row = json.loads(self.zefill(*FROM_STDIN, stdin=b"f16 aBcd16b 2x255x80x80")[0])["rows"][0]
        self.assertAlmostEqual(row["bytes"] / (2 * 80 * 80 * 32), 1, delta=0.01)

    def test_a_problem_too_large_is_skipped(self):
        out = self.zefill(*FROM_STDIN, stdin=b"f32 aBc16b 1000000x3x1000000")[0]
        self.assertIn("no room for 58.2 TiB", json.loads(out)["rows"][0]["reason"])


class ProblemFiles(CommandTest):
    def test_as_people_save_them(self):
        text = (
            "\ufeff# shapes\r\n\r\nFP16, int8\taBcd16b\t1x3x4x4 # two types\r\n \t\r"
            "  float\u00a0nChw8c [2, 3, 4, 4]"
        )
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "my shapes.txt")
            path.write_bytes(text.encode())
            rows = json.loads(self.zefill(*QUICK, "--json", "--problems", path)[0])["rows"]
        self.assertEqual(
            [row["name"] for row in rows],
            ["f16 aBcd16b 1x3x4x4", "s8 aBcd16b 1x3x4x4", "f32 nChw8c 2x3x4x4"],
        )

    def test_a_line_may_say_what_to_run(self):
        lines = [
            "f16 nChw16c 1x3x4x4 operation=zero_pad,Fill-Tensor\tborder=[0, 0, 1, 1]",
            "f32,bf16 a 100 Distribution = truncated_normal",
            "f32 ba 3x5 distribution=uniform, ZEFILL_NORMAL # two rows",
            "f32 ab 3x5 strides=64x1 operation=fill_random_shard distribution=bits",
            "f16:bfyx:1x3x8x8:nopad border=0,0,0,1",
            "f16 aB8b 2x3",
            "bool,s32 a 99 distribution=integers Draw-Bits = 16 offset=18446744073709551615",
            "bf16 ba 3x5 draw_bits=16\tdistribution=normal",
        ]
        rows = json.loads(self.zefill(*FROM_STDIN, stdin="\n".join(lines).encode())[0])["rows"]
        self.assertEqual(
            [(row["name"], row["operation"], row["bytes"]) for row in rows],
            [
                ("zero_pad f16 nChw16c 1x3x4x4, border 0,0,1,1", "zero_pad", 6 * 6 * 32),
                ("fill_tensor f16 nChw16c 1x3x4x4, border 0,0,1,1", "fill_tensor", 4 * 3 * 64),
                ("truncated normal f32", "fill_random", 400),
                ("truncated normal bf16", "fill_random", 200),
                ("uniform f32 ba 3x5", "fill_random_tensor", 60),
                ("normal f32 ba 3x5", "fill_random_tensor", 60),
                ("fill_random_shard bits f32 ab 3x5, strides 64,1", "fill_random_shard", 3 * 64),
                ("f16 bfyx 1x3x8x8, border 0,0,0,1", "zero_pad", 3 * 8 * 10 * 2),
                ("f16 aB8b 2x3", "zero_pad", 32),
                (f"integers bool, 16-bit draws, offset {2**64 - 1}", "fill_random", 99),
                (f"integers s32, 16-bit draws, offset {2**64 - 1}", "fill_random", 396),
                ("normal bf16 ba 3x5, 16-bit draws", "fill_random_tensor", 30),
            ],
        )

    def test_mistakes_name_their_line(self):
        for line, cause in [
            ("f17 ab 2x3", "'f17' is not a type"),
            ("ab 2x3", "expected TYPES TAG DIMS"),
            ("f32 ab", "expected TYPES TAG DIMS"),
            ("f32 ab 2xq", "dims '2xq'"),
            ("f32 abc 2x3", ""),
            ("f32 ab 2x3 op=zero_pad", "'op=' is not understood"),
            ("f32 ab 2x3 operation=", "operation= needs one value"),
            ("f32 ab 2x3 border=1,1 border=1,1", "border= needs one value"),
            ("operation=zero_pad", "a layout must come before"),
            ("f32 ab 2x3 operation=zero_out", "'zero_out' is not an operation on one layout"),
            ("f32 ab 2x3 distribution=gauss", "'gauss' is not a distribution"),
            ("s8 ab 2x3 distribution=normal", ""),
            ("f32 ab 2x3 operation=zero_pad distribution=bits", "zero_pad takes no distribution"),
            ("f32 ab 2x3 draw_bits=16", "draw_bits= needs a distribution="),
            ("f32 a 9 distribution=normal draw_bits=16", "random: draw_bits is 16, but"),
            ("f32 a 9 distribution=bits offset=-1", "offset=: '-1' is not a whole number"),
            ("u8 a 9 distribution=bernoulli draw_bits=8,16", "draw_bits=: '8,16' is not a whole"),
            ("f32 ab 2x3 border=1", "the border '1' needs one size for each"),
            ("f32 ab 2x3 strides=4", "strides=: it does not have one stride for each"),
            ("f32 ab 2x3 strides=4,1 border=1,1", "a layout with its own strides has no room"),
        ]:
            with self.subTest(line):
                stdin = f"f32 ab 2x3\r\n\r\n{line}\r\n".encode()
                self.assert_refused(FROM_STDIN, f"stdin:3: {cause}", stdin=stdin)

    def test_descriptors_and_other_runtimes_names(self):
        stdin = b"src_f16:p:blocked:aBcd16b:f0 1x3x4x4\nuint16 b_fs_yx_fsv4 1x3x4x4\n"
        rows = json.loads(self.zefill(*FROM_STDIN, "--json", stdin=stdin)[0])["rows"]
        self.assertEqual(
            [row["name"] for row in rows], ["f16 aBcd16b 1x3x4x4", "u16 b_fs_yx_fsv4 1x3x4x4"]
        )

    def test_an_endless_file_is_refused_by_its_limit(self):
        self.assert_refused([*QUICK, "--problems", "/dev/zero"], "longer than 4 MiB")
        self.assert_refused(FROM_STDIN, "longer than 4 MiB", stdin=b"f32 ab 2x3\n" * 400_000)

    def test_files_that_hold_no_text(self):
        self.assert_refused(FROM_STDIN, "no problems", stdin=b"# nothing\n")
        self.assert_refused(FROM_STDIN, "UTF-16", stdin="f32 ab 2x3".encode("utf-16"))
        self.assert_refused([*QUICK, "--problems", os.devnull], "is empty")
        self.assert_refused([*QUICK, "--problems", "/no/such/file"], "cannot read /no/such/file")


if __name__ == "__main__":
    unittest.main()
