"""The verdicts, the runner and the generated docs, from made-up times. No GPU is needed."""

import dataclasses
import json
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

import compare
import peers
import targets

ROOT = Path(__file__).resolve().parents[2]
SMALL, LARGE = "f16 aBcd16b 32x255x80x80", "f32 aBcd16b 64x3x224x224"


def row(group, name, us, operation="zero_pad", **more):
    figures = {"bytes": 10**6, "us": us, "gbps": 1e3 / us, "host_us": 1, "launches": 1}
    return {"group": group, "name": name, "operation": operation, "status": "ok"} | figures | more


def random_row(group, name, us, bits, **more):
    distribution, _, dtype = name.rpartition(" ")
    more |= {"distribution": distribution, "type": dtype, "type_bits": bits, "max": 9}
    return row(group, name, us, "fill_random", **more)


ROWS = [
    row("zero", "1 GiB", 100, memset_us=99.5),
    row("zero", "8 GiB", 100, memset_us=98),
    row("pattern", "16-byte pattern", 100, memset_us=90, pattern_bytes=16),
    row("pattern", "256-byte pattern", 100, memset_us=90, pattern_bytes=256),
    random_row("random", "bits", 100, 32, curand_us=125),
    random_row("random", "normal bf16", 100, 16),
    random_row("draws", "integers s8", 500, 8, flat_us=100),
    random_row("draws", "uniform f8_e4m3", 400, 8, flat_us=100),
    random_row("draws", "exponential f32", 100, 32, flat_us=90, torch_us=120),
    random_row("layouts", "default u4", 100, 4, flat_us=30),
    random_row("layouts", "default s8", 100, 8, flat_us=30),
    row("pad", SMALL, 14, flat_us=10, onednn_over_floor=1.3),
    row("pad", LARGE, 50, flat_us=25, onednn_over_floor=3.6),
    row("cliffs", "short", 2.4, flat_us=0.5),
    row("cliffs", "long", 32, flat_us=10),
    row("models", "GPT-2", 125, flat_us=100, launches=20, host_us=40),
    row("models", "GPT-2, singly", 400, flat_us=100, launches=77, host_us=100),
]


def verdicts(report):
    return {(t.name, t.other): (t.ratio, t.verdict) for t in targets.evaluate(report) if t.bound}


class Targets(unittest.TestCase):
    def test_each_target_gets_its_ratio_and_verdict(self):
        expected = {
            ("1 GiB", "cudaMemset"): (0.995, "met"),
            ("8 GiB", "cudaMemset"): (0.98, "MISSED"),
            ("16-byte pattern", "cudaMemset"): (0.9, "MISSED"),
            ("256-byte pattern", "cudaMemset"): (0.9, "met"),
            ("bits", "cuRAND"): (1.25, "met"),
            ("normal bf16", "PyTorch"): (None, "no figure"),
            ("integers s8", "draw limit"): (0.8, "met"),
            ("uniform f8_e4m3", "draw limit"): (0.5, "MISSED"),
            ("exponential f32", "PyTorch"): (1.2, "MISSED"),
            ("default u4", "flat fill"): (0.3, "met"),
            ("default s8", "flat fill"): (0.3, "MISSED"),
            (SMALL, "floor"): (1.4, "MISSED"),
            (LARGE, "floor"): (2, "met"),
            ("short", "floor"): (4.8, "met"),
            ("long", "floor"): (3.2, "MISSED"),
            ("GPT-2", "flat fill"): (1.25, "met"),
            ("GPT-2", "launches"): (20, "MISSED"),
            ("GPT-2", "host, singly"): (0.4, "met"),
        }
        self.assertEqual(verdicts({"rows": ROWS}), expected)

    def test_the_mean_needs_a_time_for_every_shape(self):
        rows = [row("pad", name, 15, flat_us=10) for name in targets.ONEDNN_ON_H200]
        self.assertEqual(verdicts({"rows": rows})["geometric mean", "floor"], (1.5, "met"))
        rows[0] = {"group": "pad", "name": SMALL, "status": "failed"}
        self.assertEqual(verdicts({"rows": rows})["geometric mean", "floor"], (None, "no figure"))

    def test_a_baseline_finds_what_became_slower(self):
        baseline = {"version": "0.1", "rows": [row("zero", "1 GiB", 96), row("zero", "8 GiB", 98)]}
        found = verdicts({"rows": ROWS, "baseline": baseline})
        self.assertEqual(found["1 GiB", "zefill 0.1"][1], "MISSED")
        self.assertEqual(found["8 GiB", "zefill 0.1"][1], "met")

    def test_only_rows_with_a_peer_need_cuda(self):
        found = {row["name"]: list(peers.peers_of(row)) for row in ROWS}
        self.assertEqual(found["bits"], ["curand"])
        self.assertEqual(found["exponential f32"], ["torch"])
        self.assertEqual(found["uniform f8_e4m3"] + found[LARGE] + found["GPT-2"], [])


# Prints as `zefill bench --json` does. It crashes in row 2, and hangs in row 3.
FRAGILE_BENCH = """
import os, sys, time
print('{"version": "0", "device": "none", "rows": [', flush=True)
for i in range(int(sys.argv[-1]), 5):
    print(f"[{i}/4] zero: row {i}", file=sys.stderr, flush=True)
    if i == 2:
        os.kill(os.getpid(), 9)
    time.sleep(60 if i == 3 else 0)
    print('  {"group": "zero", "name": "row %d", "status": "ok"}' % i, flush=True)
print("]}")
"""


class Runner(unittest.TestCase):
    def test_a_crash_or_a_hang_costs_one_row(self):
        report, saves = {"rows": [], "errors": []}, []
        with mock.patch.object(compare, "SILENCE_LIMIT_S", 3):
            command = [sys.executable, "-c", FRAGILE_BENCH]
            compare.run_zefill(command, report, lambda: saves.append(len(report["rows"])))
        self.assertEqual([r["status"] for r in report["rows"]], ["ok", "failed", "failed", "ok"])
        self.assertEqual((saves, report["errors"]), ([1, 4], []))


class Docs(unittest.TestCase):
    def setUp(self):
        self.docs = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copy(ROOT / "docs/performance.md", self.docs)

    def update(self, figures):
        script = ROOT / "scripts/update-performance"
        subprocess.run([sys.executable, script, figures, "--docs", self.docs], check=True)

    def test_the_page_and_the_chart_show_the_recorded_run(self):
        self.update(ROOT / "docs/performance.json")
        for name in ["performance.md", "performance.svg"]:
            self.assertEqual((self.docs / name).read_text(), (ROOT / "docs" / name).read_text())

    def test_a_new_run_replaces_the_figures(self):
        report = {"version": "9", "device": "A <made-up> GPU", "runs": 9, "shrink": 1}
        report |= {"empty_us": 3, "rows": ROWS}
        report["targets"] = [dataclasses.asdict(t) for t in targets.evaluate(report)]
        (self.docs / "in.json").write_text(json.dumps(report))
        self.update(self.docs / "in.json")
        chart = "".join(ElementTree.parse(self.docs / "performance.svg").getroot().itertext())
        for part in ["10 zefill", "8 cuRAND", "1.67×", "2.16×", "A <made-up> GPU", "Recorded"]:
            self.assertIn(part, chart)
        page = (self.docs / "performance.md").read_text()
        for part in ["met 9 of 18", "| long | 32.0 | 31 | **3.20** (3) |", "**20** (19)"]:
            self.assertIn(part, re.sub(r"\s+", " ", page))

    def test_the_draw_widths_are_those_of_the_docs(self):
        lines = (ROOT / "docs/random.md").read_text().splitlines()
        lines = lines[next(i for i, line in enumerate(lines) if line.startswith("| | f64")) :]
        header = lines[0]
        columns = [cell.strip() for cell in header.split("|")]
        for distribution in ["uniform", "integers", "bernoulli"]:
            line = next(line for line in lines if distribution in line.lower())
            for prefix, bits in [("f64", 64), ("f32", 32), ("f16", 16), ("f8", 8)]:
                column = next(i for i, name in enumerate(columns) if name.startswith(prefix))
                ours = targets.draw_bits({"distribution": distribution, "type_bits": bits})
                self.assertEqual(ours, int(line.split("|")[column]), (distribution, prefix))


if __name__ == "__main__":
    unittest.main()
