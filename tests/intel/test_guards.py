"""The virtual GPU's own checks, on the kernels of guards.cl.

usage: test_guards.py BUILD OCLOC GPU...
"""

import math
import os
import struct
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path

from counting import read_launch
from running import read_profile, run_on

BUILD, OCLOC, GPUS = Path(sys.argv[1]), sys.argv[2], sys.argv[3:]
PROGRAM = "tests/intel/zefill-run-kernel"
SOURCE = Path(__file__).resolve().with_name("guards.cl")


def signed(word):
    return word - (word >> 31 << 32)


def clamp(value, low, high):
    return max(low, min(value, high))


def float_bits(value):
    return struct.unpack("<I", struct.pack("<f", value))[0]


def half_bits(value):
    """Rounded to the nearest."""
    value = value if abs(value) < 65520 else math.copysign(math.inf, value)
    return struct.unpack("<H", struct.pack("<e", value))[0]


def half_value(bits):
    return struct.unpack("<e", struct.pack("<H", bits))[0]


def computed(item, first, second):
    """What the kernel `compute` must give."""
    a = item * first % 2**32
    b = (a ^ a >> 15) * second % 2**32
    x = struct.unpack("<f", struct.pack("<I", b & 0x807FFFFF | (100 + a % 48) << 23))[0]
    spare_bits = max(b.bit_length() - 24, 0)
    results = [
        32 - (a >> b % 32).bit_length(),
        b.bit_count(),
        (a << 32 | a) << b % 32 >> 32,
        (a + b + 1) // 2,
        signed(a) * signed(b) >> 32,
        clamp(signed(a) + signed(b), -(2**31), 2**31 - 1),
        max(a - b, 0),
        clamp(signed(b) >> 22, 0, 255),
        abs(signed(b)),
        a // (b >> 12 | 1),
        b >> 5 & 0x7FF,
        signed((b << 7) % 2**32) >> 20,
        *(float_bits(math.copysign(f(x), x)) for f in (math.floor, math.ceil, round, math.trunc)),
        float_bits(clamp(x, 0, 1)),
        clamp(int(x * 2**14), -(2**31), 2**31 - 1),
        float_bits(b >> spare_bits << spare_bits),
        half_bits(x),
        half_bits(x) - (abs(half_value(half_bits(x))) > abs(x)),
        round(1000 * math.sin(a % 7)) + round(1000 * 2 ** (a % 5 / 4)),
        float_bits(half_value(b & 0xFBFF)),
    ]
    return [result % 2**32 for result in results]


def spilled(item, first):
    """What the kernel `spill` must give."""
    words = [item + i for i in range(96)]
    for _ in range(first + item % 3):
        for i in range(96):
            words[i] = (words[i] ^ words[i - 1] + i) % 2**32
    return sum(words) % 2**32


class Guards(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        flags = ["-q", "-device", "tgllp", "-spv_only", "-output", "guards", "-output_no_suffix"]
        subprocess.run([OCLOC, "compile", "-file", SOURCE, *flags], cwd=cls.folder, check=True)
        cls.module = cls.folder / "guards.spv"
        # The driver compiles the module once for each GPU.
        os.environ.update(NEO_CACHE_PERSISTENT="1", NEO_CACHE_DIR=str(cls.folder))

    def launch(self, gpu, kernel, first=0, second=7, **settings):
        """Two groups of 64 items, on 128 words."""
        numbers = (512, 64, 2, first, second)
        return run_on(BUILD, gpu, PROGRAM, self.module, kernel, *numbers, **settings)

    def words(self, gpu, kernel, **arguments):
        result = self.launch(gpu, kernel, **arguments)
        self.assertEqual(result.returncode, 0, result.stderr.decode())
        return list(struct.unpack("<128I", result.stdout))

    def assert_stops(self, kernel, pattern, gpus=GPUS, **arguments):
        for gpu in gpus:
            result = self.launch(gpu, kernel, **arguments)
            self.assertNotEqual(result.returncode, 0, gpu)
            self.assertRegex(result.stderr.decode(), pattern)

    def test_a_whole_allocation_is_usable(self):
        for gpu in GPUS:
            self.assertEqual(self.words(gpu, "store_at"), [7] * 128)

    def test_an_access_just_outside_stops_with_the_instruction(self):
        pattern = r"outside the allocations.*\n.*send"
        self.assert_stops("store_at", pattern, first=1)
        self.assert_stops("store_at", pattern, first=2**32 - 1)
        self.assert_stops("load_at", pattern, first=128)
        self.assert_stops("read_local_at", "outside the group's local memory", first=2**14)

    def test_a_misaligned_vector_stops(self):
        self.assert_stops("store_vector_at_byte", "is no multiple of 4", first=2)

    def test_a_dropped_carry_stops(self):
        self.assert_stops("store_without_carry", "outside the allocations")

    def test_atomics_on_host_memory_follow_the_gpu(self):
        self.assertEqual(self.words("tiger-lake", "add_on_host")[0], 7 * 128)
        self.assert_stops("add_on_host", "no atomics on host memory", gpus=["arc-a770"])

    def test_atomics_of_other_kinds(self):
        for gpu in GPUS:
            words = self.words(gpu, "update_atomically")[:6]
            self.assertEqual(list(map(signed, words)), [27, -100, -1, 7, 7, -128])

    def test_local_memory_starts_as_other_noise_in_each_group(self):
        self.assertEqual(len(set(self.words("arc-a770", "read_local_at"))), 128)

    def test_a_missing_barrier_shows_in_both_directions(self):
        right = [item ^ 63 for item in range(128)]
        for gpu in GPUS:
            self.assertEqual(self.words(gpu, "exchange", first=1), right)
            words = self.words(gpu, "exchange", first=0)
            self.assertNotEqual(words[0], right[0])
            self.assertNotEqual(words[127], right[127])

    def test_a_barrier_that_some_threads_miss_stops(self):
        self.assertEqual(self.words("arc-a770", "wait_if_below", first=64), [7] * 128)
        self.assert_stops("wait_if_below", "without reaching this barrier", first=32)

    def test_an_unknown_instruction_stops_with_its_text(self):
        self.assert_stops("read_clock", r"lacks this instruction:\n.*tm0")

    def test_rare_instructions_give_what_python_does(self):
        items, factors = 512, (0x9E3779B1, 0x85EBCA6B)
        numbers = (items * 128, 64, items // 64, *factors)
        for gpu in GPUS:
            result = run_on(BUILD, gpu, PROGRAM, self.module, "compute", *numbers)
            self.assertEqual(result.returncode, 0, result.stderr.decode())
            for item, words in enumerate(struct.iter_unpack("<32I", result.stdout)):
                expected = computed(item, *factors)
                self.assertEqual(list(words[: len(expected)]), expected, f"item {item} on {gpu}")

    def counts(self, gpu, kernel, **arguments):
        log = self.folder / "counts"
        log.unlink(missing_ok=True)
        self.words(gpu, kernel, counts=log, **arguments)
        (launch,) = (each for each in map(read_launch, log.read_text().splitlines()) if each.kernel)
        return launch.counts

    def test_counts_are_those_of_the_profile_and_the_geometry(self):
        profile = self.folder / "profile"
        counts = self.counts("arc-a770", "store_at", profile=profile)
        instructions = read_profile(profile.read_text())["store_at"]
        self.assertEqual(Counter(counts), sum((each.counts for each in instructions), Counter()))
        self.assertEqual(counts["messages"], 128 // 16)
        self.assertEqual(counts["stored_bytes"], 512)
        self.assertEqual((counts["store_lines"], counts["load_lines"]), (8, 0))

    def test_each_pipe_counts_the_registers_of_its_own_instructions(self):
        for gpu in GPUS:
            registers = 128 * 4 // (32 if gpu in ("tiger-lake", "arc-a770") else 64)
            short, long = (self.counts(gpu, "use_pipes", first=turns) for turns in (1, 11))
            per_turn = {pipe: (long[pipe] - short[pipe]) / 10 / registers for pipe in long}
            self.assertEqual([per_turn[pipe] for pipe in ("float", "maths", "f64")], [2, 1, 0], gpu)
            self.assertGreater(per_turn["integer"], 0)

    def test_local_words_conflict_only_if_they_differ_and_share_a_bank(self):
        for stride, conflicts in {0: 0, 1: 0, 2: 8, 16: 120, 17: 0}.items():
            counts = self.counts("arc-a770", "read_local_strided", first=stride)
            self.assertEqual((counts["local_lines"], counts["conflicts"]), (8, conflicts), stride)

    def test_a_sample_runs_so_many_groups_and_counts_for_all(self):
        self.assertEqual(self.words("arc-a770", "store_at", sample=1).count(7), 64)
        self.assertEqual(self.counts("arc-a770", "store_at", sample=1)["stored_bytes"], 512)

    def test_spilled_registers_come_back(self):
        expected = [spilled(item, first=3) for item in range(128)]
        for gpu in set(GPUS) - {"tiger-lake"}:
            self.assertEqual(self.words(gpu, "spill", first=3), expected, gpu)
            self.assertGreater(self.counts(gpu, "spill", first=3)["load_lines"], 0, gpu)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
