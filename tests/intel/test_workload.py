"""What zefill-workload says that a problem needs, and that the survey's problems run.

usage: test_workload.py BUILD
"""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from counting import count
from moments import GUARD
from surveyed import TYPE_BITS

BUILD, ROOT = Path(sys.argv[1]), Path(__file__).resolve().parents[2]


class Workload(unittest.TestCase):
    def test_the_needed_bytes_and_lines_are_those_that_change(self):
        problems = [
            "zero_pad s8 aBcd32b 2x131x8x8",
            "fill_tensor s8 ab 100x70 strides=256,1",
            "fill_slices s8 abc 4x40x128 dim=1 ids=7",
            "fill_tails s8 abc 64x2x256 ids=20 lengths=seeded",
            "fill_tails s8 abc 4x64x96 dim=2 along=1 lengths=causal",
        ]
        with tempfile.TemporaryDirectory() as folder:
            saving = [f"{problem} save={folder}/{i}" for i, problem in enumerate(problems)]
            for i, counts in enumerate(count(BUILD, "arc-b580", saving)):
                saved = Path(folder, str(i)).read_bytes()
                changed = [at for at, byte in enumerate(saved) if byte != GUARD[0]]
                self.assertEqual(counts.needed_bytes, len(changed), problems[i])
                lines = len({at // 64 for at in changed})
                self.assertAlmostEqual(
                    counts.line_bytes / 64 / lines, 1, delta=0.1, msg=problems[i]
                )

    def test_a_refusal_is_told_and_the_next_problem_runs(self):
        problems = ["fill_random s8 a 64 normal", "fill_random s8 a 64"]
        refused, done = count(BUILD, "arc-b580", problems)
        self.assertIn("s8", refused.refusal)
        self.assertEqual((done.refusal, len(done.launches)), ("", 1))

    def test_a_mistyped_word_is_named(self):
        for word in ["draw_bit=16", "offset=x", "stores=fast"]:
            with self.assertRaisesRegex(SystemExit, f"zefill: .*{word.split('=')[0]}"):
                count(BUILD, "arc-b580", [f"fill_random f32 a 64 normal {word}"])

    def test_the_survey_runs_every_operation_and_knows_every_type(self):
        options = ["--no-build", "--gpu=arc-b580", "--type=u8,s64", "--size=64K", "--worst=1"]
        command = [sys.executable, ROOT / "scripts/intel-survey", "--build", BUILD, *options]
        summary = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
        names = set(re.findall(r"\{NAMED\((\w+)\)", (ROOT / "src/cli/operations.c").read_text()))
        self.assertEqual(set(re.findall(r"^([a-z_]+) +\d", summary, re.MULTILINE)), names)
        header = (ROOT / "include/zefill/zefill.h").read_text()
        types = re.findall(r"ZEFILL_(\w+)", re.search(r"\{([^}]*)\} zefill_dtype_t", header)[1])
        self.assertEqual({name.upper() for name in TYPE_BITS}, set(types))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
