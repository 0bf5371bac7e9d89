"""The simulator's own checks, on the kernels of guards.cl.

usage: test_guards.py BUILD OCLOC
"""

import json
import math
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from running import archive, run_kernel

BUILD, OCLOC = Path(sys.argv[1]), sys.argv[2]
VERSIONS = {"tgl": "12.0.0", "a770": "12.55.8", "pvc": "12.60.7"}
TARGETS = {"tgl": "tgllp", "a770": "acm-g10", "pvc": "pvc"}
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
        float_bits(half_value(b & 0xFBFF)),
    ]
    return [result % 2**32 for result in results]


class Guards(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.binaries = {}
        for gpu, target in TARGETS.items():
            command = [
                OCLOC,
                "compile",
                "-q",
                "-file",
                SOURCE,
                "-device",
                target,
                "--format",
                "zebin",
            ]
            command += ["-options", "-cl-intel-greater-than-4GB-buffer-required", "-out_dir", gpu]
            subprocess.run(command, cwd=cls.folder, check=True)
            elf = next(cls.folder.glob(f"{gpu}/*.bin")).read_bytes()
            cls.binaries[gpu] = archive(VERSIONS[gpu], elf)

    def launch(self, gpu, kernel, first=0, second=7, binary=None, **settings):
        """Two groups of 64 items, on 128 words."""
        numbers = (512, 64, 2, first, second)
        return run_kernel(BUILD, gpu, binary or self.binaries[gpu], kernel, numbers, **settings)

    def words(self, gpu, kernel, **arguments):
        result = self.launch(gpu, kernel, **arguments)
        self.assertEqual(result.returncode, 0, result.stderr.decode())
        return list(struct.unpack("<128I", result.stdout))

    def assert_stops(self, kernel, pattern, gpus=VERSIONS, **arguments):
        for gpu in gpus:
            result = self.launch(gpu, kernel, **arguments)
            self.assertNotEqual(result.returncode, 0, gpu)
            self.assertRegex(result.stderr.decode(), pattern)

    def test_a_whole_allocation_is_usable(self):
        for gpu in VERSIONS:
            self.assertEqual(self.words(gpu, "store_at"), [7] * 128)

    def test_an_access_just_outside_stops_with_the_instruction(self):
        pattern = r"outside the allocations.*\n.*send"
        self.assert_stops("store_at", pattern, first=1)
        self.assert_stops("store_at", pattern, first=2**32 - 1)
        self.assert_stops("load_at", pattern, first=128)
        self.assert_stops("read_local_at", "outside the group's local memory", first=1)

    def test_a_misaligned_vector_stops(self):
        self.assert_stops("store_vector_at_byte", "is no multiple of 4", first=2)

    def test_a_dropped_carry_stops(self):
        self.assert_stops("store_without_carry", "outside the allocations")

    def test_atomics_on_host_memory_follow_the_gpu(self):
        self.assertEqual(self.words("tgl", "add_atomically")[0], 7 * 128)
        self.assert_stops("add_atomically", "no atomics on host memory", gpus=["a770", "pvc"])

    def test_local_memory_starts_as_other_noise_in_each_group(self):
        self.assertEqual(len(set(self.words("a770", "read_local_at"))), 128)

    def test_a_missing_barrier_shows_in_both_directions(self):
        right = [item ^ 63 for item in range(128)]
        for gpu in VERSIONS:
            self.assertEqual(self.words(gpu, "exchange", first=1), right)
            words = self.words(gpu, "exchange", first=0)
            self.assertNotEqual(words[0], right[0])
            self.assertNotEqual(words[127], right[127])

    def test_a_barrier_that_some_threads_miss_stops(self):
        self.assertEqual(self.words("a770", "wait_if_below", first=64), [7] * 128)
        self.assert_stops("wait_if_below", "without reaching this barrier", first=32)

    def test_an_unknown_instruction_stops_with_its_text(self):
        self.assert_stops("take_cosine", r"lacks this instruction:\n.*math\.cos")

    def test_only_this_gpus_native_binary_loads(self):
        spirv = next(self.folder.glob("a770/*.spv")).read_bytes()
        self.assert_stops("store_at", "refuses SPIR-V", binary=spirv)
        for binary in self.binaries["tgl"], self.binaries["a770"][:-100]:
            self.assert_stops("store_at", "no archive with a binary for", ["a770"], binary=binary)

    def test_rare_instructions_give_what_python_does(self):
        items, factors = 512, (0x9E3779B1, 0x85EBCA6B)
        numbers = (items * 128, 64, items // 64, *factors)
        for gpu, binary in self.binaries.items():
            result = run_kernel(BUILD, gpu, binary, "compute", numbers)
            self.assertEqual(result.returncode, 0, result.stderr.decode())
            for item, words in enumerate(struct.iter_unpack("<32I", result.stdout)):
                expected = computed(item, *factors)
                self.assertEqual(list(words[: len(expected)]), expected, f"item {item} on {gpu}")

    def test_counts_are_those_of_the_profile_and_the_geometry(self):
        log, profile = self.folder / "counts", self.folder / "profile"
        self.words("pvc", "store_at", counts=log, profile=profile)
        counts = json.loads(log.read_text())
        lines = [line.split() for line in profile.read_text().splitlines()]
        runs = sum(int(line[0]) for line in lines if line[0] != "kernel")
        self.assertEqual(counts["instructions"], runs)
        self.assertEqual(counts["messages"], 128 // counts["simd"])
        self.assertEqual(counts["stored_bytes"], 512)
        self.assertEqual((counts["store_lines"], counts["load_lines"]), (8, 0))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
