"""The verdicts and the chart, from made-up times. No GPU is needed."""

import dataclasses
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

import targets

CHART = Path(__file__).resolve().parents[2] / "scripts/chart"
SMALL, LARGE = "f16 aBcd16b 32x255x80x80", "f32 aBcd16b 64x3x224x224"


def row(group, name, us, **more):
    return {"group": group, "name": name, "bytes": 10**6, "us": us, "gbps": 1e3 / us, **more}


ROWS = [
    row("zero", "1 GiB", 100, memset_us=99.5),
    row("zero", "8 GiB", 100, memset_us=98),
    row("pattern", "16-byte pattern", 100, memset_us=90, pattern_bytes=16),
    row("pattern", "256-byte pattern", 100, memset_us=90, pattern_bytes=256),
    row("random", "bits", 100, curand_us=125),
    row("random", "normal bf16", 100, memset_us=50),
    row("random", "uniform f16", 100),
    row("random", "uniform f16 nChw16c", 250),
    row("pad", SMALL, 12, memset_us=10),
    row("pad", LARGE, 120, memset_us=25),
    row("pad10", "ten small", 140),
    row("pad10", "ten large", 1200),
]


class Compare(unittest.TestCase):
    def test_each_target_gets_its_ratio_and_verdict(self):
        found = {t.name: (t.ratio, t.verdict) for t in targets.evaluate({"rows": ROWS}) if t.bound}
        expected = {
            "1 GiB": (0.995, "met"),
            "8 GiB": (0.98, "MISSED"),
            "16-byte pattern": (0.9, "MISSED"),
            "256-byte pattern": (0.9, "met"),
            "bits": (1.25, "met"),
            "normal bf16": (None, "no figure"),
            "uniform f16 nChw16c": (0.4, "MISSED"),
            SMALL: (1.2, "met"),
            LARGE: (4.8, "MISSED"),
            "geometric mean": (2.4, "MISSED"),
            "ten small": (11.6667, "MISSED"),
            "ten large": (10, "met"),
        }
        self.assertEqual(found, expected)

    def test_a_shape_without_a_time_leaves_no_mean(self):
        rows = [row("pad", SMALL, 10, memset_us=10), {"group": "pad", "name": LARGE}]
        self.assertEqual(list(targets.evaluate({"rows": rows}))[-1].verdict, "no figure")

    def test_the_chart_shows_the_figures_and_names_the_device(self):
        report = {"device": "A <made-up> GPU", "runs": 9, "shrink": 1, "rows": ROWS}
        report["targets"] = [dataclasses.asdict(t) for t in targets.evaluate(report)]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "in.json").write_text(json.dumps(report))
            subprocess.run([sys.executable, CHART, "in.json", "out.svg"], cwd=folder, check=True)
            text = "".join(ElementTree.parse(f"{folder}/out.svg").getroot().itertext())
        for part in ["10 zefill", "8 cuRAND", "2.40×", "A <made-up> GPU", "Recorded"]:
            self.assertIn(part, text)


if __name__ == "__main__":
    unittest.main()
