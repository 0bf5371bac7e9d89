"""The headline operations, each on 32 MiB, and their targets for each KiB stored."""

from dataclasses import dataclass

from counting import Counts

TARGET_GPUS = ("arc-a770", "pvc", "arc-b580")
TENSOR_BYTES = 32 << 20

# Counts of lines vary this much with the sample and with the random numbers drawn.
LINE_TOLERANCE = 1.01


@dataclass(frozen=True)
class Headline:
    """A tuple has a figure for each of TARGET_GPUS. The baselines are the counts of release 0.1's
    kernels under ocloc 26.27, and no later kernel may touch more cache lines."""

    title: str
    problem: str
    target_instructions: tuple[int, int, int]
    baseline_instructions: tuple[int, int, int]
    baseline_store_lines: float = 16
    baseline_load_lines: tuple[float, float, float] = (0, 0, 0)

    def misses(self, gpu: str, counts: Counts) -> str:
        if gpu not in TARGET_GPUS:
            return ""
        column = TARGET_GPUS.index(gpu)
        all_lines = self.baseline_store_lines + self.baseline_load_lines[column]
        stores, loads = counts.per_kib("store_lines"), counts.per_kib("load_lines")
        limits = [
            ("instructions", counts.per_kib("instructions"), self.target_instructions[column]),
            ("store lines", stores / LINE_TOLERANCE, self.baseline_store_lines),
            ("lines in all", (stores + loads) / LINE_TOLERANCE, all_lines),
        ]
        return " and ".join(f"{limit:g} {name}" for name, count, limit in limits if count > limit)


HEADLINES = [
    Headline(
        "zero-out",
        "zero_out u8 a 33554432",
        target_instructions=(75, 70, 70),
        baseline_instructions=(63, 65, 47),
    ),
    Headline(
        "zero-pad, f16 `nChw16c`",
        "zero_pad f16 nChw16c 16x3x256x256",
        target_instructions=(450, 300, 300),
        baseline_instructions=(1246, 930, 790),
        baseline_store_lines=39.4,
        baseline_load_lines=(39.4, 39.4, 39.4),
    ),
    Headline(
        "zero-pad, s8 `aBcd32b`",
        "zero_pad s8 aBcd32b 16x3x256x256",
        target_instructions=(450, 300, 300),
        baseline_instructions=(1673, 1216, 982),
        baseline_store_lines=70.6,
        baseline_load_lines=(17.7, 17.7, 17.7),
    ),
    Headline(
        "random bits",
        "fill_random s32 a 8388608 bits",
        target_instructions=(700, 430, 430),
        baseline_instructions=(719, 1008, 962),
    ),
    Headline(
        "normal f32",
        "fill_random f32 a 8388608 normal",
        target_instructions=(1100, 600, 600),
        baseline_instructions=(1156, 1178, 1114),
        baseline_load_lines=(108.1, 69.7, 69.7),
    ),
    Headline(
        "normal f32, `nhwc`",
        "fill_random_tensor f32 nhwc 32x64x64x64 normal",
        target_instructions=(1500, 900, 900),
        baseline_instructions=(2938, 1938, 1674),
        baseline_load_lines=(155.2, 108.3, 108.1),
    ),
    Headline(
        "normal f32, `OIhw16i16o`",
        "fill_random_tensor f32 OIhw16i16o 1024x912x3x3 normal",
        target_instructions=(1500, 900, 900),
        baseline_instructions=(5331, 3481, 3484),
        baseline_load_lines=(206.9, 144.2, 144.1),
    ),
]
