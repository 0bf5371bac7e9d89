"""The cost model against figures worked out on paper, and the check of the peers' values."""

import struct
import unittest
from collections import Counter
from random import Random

from costs import MODELS
from counting import Counts, Launch
from moments import GUARD, Moments, find_fault

A770, PVC, B580 = MODELS.values()


def launch(groups=1, threads=1, **per_thread):
    counts = Counter({name: count * groups * threads for name, count in per_thread.items()})
    return Launch("kernel", 32, groups, threads, counts)


def one_kib(*launches):
    return Counts(list(launches), needed_bytes=1024, line_bytes=1024)


class Costs(unittest.TestCase):
    def assert_bound(self, result, pipe, figure):
        self.assertEqual(result[0], pipe)
        self.assertAlmostEqual(result[1], figure)

    def test_memory_takes_the_published_cycles(self):
        cycles = [round(model.memory_cycles_per_kib(one_kib())) for model in MODELS.values()]
        self.assertEqual(cycles, [2996, 839, 1139])

    def test_pipes_run_side_by_side_and_launches_add_up(self):
        work = launch(integer=90, float=45, maths=20)
        self.assert_bound(B580.longest_pipe(one_kib(work)), "integer", 100)
        self.assert_bound(B580.longest_pipe(one_kib(work, launch(maths=10))), "maths", 120)

    def test_f64_is_slow_but_on_pvc(self):
        work = one_kib(launch(f64=32, float=9))
        self.assert_bound(PVC.longest_pipe(work), "f64", 16)
        self.assert_bound(B580.longest_pipe(work), "f64", 256)

    def test_the_engines_of_a_core_share_its_lines(self):
        work = one_kib(launch(store_lines=1, load_lines=2, local_lines=4, conflicts=8))
        self.assert_bound(A770.longest_pipe(work), "L1", 15 * 16)
        self.assert_bound(PVC.longest_pipe(work), "L1", 15 * 8)

    def test_a_small_launch_does_not_fill_the_device(self):
        work = {"integer": 1440, "float": 720}  # 1 us and 0.5 us on PVC
        self.assert_bound(PVC.launch_us(launch(1, 1, **work)), "thread", 1.5)
        self.assert_bound(PVC.launch_us(launch(1, 32, **work)), "integer", 4)
        self.assert_bound(PVC.launch_us(launch(64, 32, **work)), "integer", 4)
        self.assert_bound(PVC.launch_us(launch(65, 32, **work)), "integer", 8)
        self.assert_bound(PVC.launch_us(launch(1, 4, store_lines=1600)), "L1", 4)


class Values(unittest.TestCase):
    def fault(self, mean=0, stddev=1, last=0, guard=GUARD):
        rng = Random(1)
        values = [rng.gauss(mean, stddev) for _ in range(20000)] + [last]
        data = b"".join(struct.pack("<f", value)[2:] for value in values)
        return find_fault(GUARD + data + guard, "bf16", Moments(-7, 7, 0, 1))

    def test_each_kind_of_fault_is_found(self):
        self.assertEqual(self.fault(), "")
        self.assertIn("guard", self.fault(guard=b"\0" + GUARD[1:]))
        self.assertIn("range", self.fault(last=float("nan")))
        self.assertIn("mean", self.fault(mean=0.1))
        self.assertIn("variance", self.fault(stddev=0.9))


if __name__ == "__main__":
    unittest.main()
