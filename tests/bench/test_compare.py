"""compare.py, on the rows that $ZEFILL runs on the emulator, and then with made-up times."""

import contextlib
import copy
import io
import json
import os
import random
import struct
import subprocess
import sys
import tempfile
import unittest
from fnmatch import fnmatchcase
from pathlib import Path
from unittest import mock

import compare
import peers


class SlowPeers:
    torch_version = "0"

    def __init__(self, report):
        self.memset = self.curand = self.kernel = self.torch = lambda row: 500


class Compare(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        quick = ["--runs", "1", "--flush", "none", "--shrink", "65536", "--quiet", "--no-peers"]
        with tempfile.TemporaryDirectory() as folder:
            figures = Path(folder, "figures.json")
            options = ["--zefill", os.environ["ZEFILL"], "--json", figures, *quick]
            command = [sys.executable, compare.__file__, *options]
            cls.table = subprocess.check_output(command, text=True)
            cls.report = json.loads(figures.read_text())

    def faults(self, changes, timers=SlowPeers):
        """As if at full size on an NVIDIA GPU, where each row and its flat fill take 100 us."""
        report = copy.deepcopy(self.report) | {"device": "NVIDIA", "shrink": 1}
        for row in report["rows"]:
            row |= {"us": 100, "flat_us": 100}
            row |= changes.get(row["name"], changes.get(row["group"], {}))
        with (
            mock.patch("subprocess.run", return_value=mock.Mock(stdout=json.dumps(report) + "\n")),
            mock.patch("sys.argv", ["compare.py"]),
            mock.patch("compare.Peers", timers),
            contextlib.redirect_stdout(io.StringIO()),
            contextlib.redirect_stderr(io.StringIO()) as messages,
        ):
            code = compare.main()
        self.assertEqual(code, 1 if messages.getvalue() else 0)
        return messages.getvalue()

    def test_every_headline_is_printed(self):
        printed = [line[2:].split(" | ")[:2] for line in self.table.splitlines() if " | " in line]
        for group, patterns in compare.HEADLINES.items():
            names = [name for own, name in printed if own == group]
            for pattern in patterns:
                self.assertTrue(any(fnmatchcase(name, pattern) for name in names), pattern)
        self.assertIn(["pad", "geometric mean"], printed)
        self.assertIn("No limit was checked", self.table)

    def test_every_limit_has_a_row_and_a_figure(self):
        self.assertEqual(self.faults({}), "")

    def test_narrow_draws_have_the_peers_of_their_type(self):
        found = {row["name"]: list(peers.peers_of(row)) for row in self.report["rows"]}
        for name in "normal bf16, 16-bit draws", "bernoulli bool, 8-bit draws":
            self.assertEqual(found[name], ["kernel", "torch"])

    def test_a_kernel_with_wrong_values_has_no_time(self):
        source = random.Random(1)
        data = b"".join(struct.pack("f", source.gauss(0, 1))[2:] for _ in range(8192))
        peers.check_values({"distribution": "normal", "type": "bf16"}, data)
        for name, dtype, wrong in ("uniform", "bf16", data), ("normal", "f32", bytes(4096)):
            with self.assertRaisesRegex(RuntimeError, "mean and deviation"):
                peers.check_values({"distribution": name, "type": dtype}, wrong)

    def test_a_passed_limit_fails(self):
        faults = self.faults({"normal f32": {"us": 1000}})
        self.assertIn("random, normal f32: Speed / cuRAND is 0.50, past its limit", faults)
        faults = self.faults({"pad": {"us": 290}})
        self.assertIn("pad, geometric mean: Time / flat is 2.90, past its limit", faults)

    def test_a_wrong_result_fails(self):
        faults = self.faults({"GPT-2": {"status": "failed", "reason": "byte 7 is wrong"}})
        self.assertEqual(faults, "FAILED: models, GPT-2: byte 7 is wrong\n")

    def test_a_missing_peer_fails(self):
        faults = self.faults({}, mock.Mock(side_effect=OSError("no nvcc")))
        self.assertIn("no nvcc", faults)
        self.assertIn("there is no figure for Speed / cuRAND", faults)


if __name__ == "__main__":
    unittest.main()
