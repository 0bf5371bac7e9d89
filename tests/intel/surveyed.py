"""The problems of scripts/intel-survey: seeded layouts, of the kinds that programs use."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import ceil, prod
from random import Random

TYPES_BY_BITS = {
    64: "f64 s64 u64",
    32: "f32 tf32 s32 u32",
    16: "f16 bf16 s16 u16",
    8: "f8_e5m2 f8_e4m3 e8m0 s8 u8 bool",
    4: "f4_e2m1 s4 u4",
}
TYPE_BITS = {name: bits for bits, names in TYPES_BY_BITS.items() for name in names.split()}
NARROW_DRAWS = {
    **{name: [] for name in ["default", "bits", "finite", "uniform", "uniform_floor"]},
    "normal": [16, 32],
    "truncated_normal": [16, 32],
    "exponential": [32],
    "bernoulli": [8, 16],
    "integers": [16],
}

ROUND_SIZES = [8, 16, 32, 64, 96, 128, 256, 384, 768, 1024, 4096]
ODD_SIZES = [3, 5, 7, 13, 27, 49, 77, 197, 577, 1001, 50257]
CHANNELS = [3, 12, 17, 24, 40, 58, 67, 100, 136, 255]
IMAGE_SIZES = [7, 13, 14, 28, 38, 56, 75, 112]


@dataclass
class Shape:
    tag: str
    dims: list[int]
    border: int = 0  # around the last two dimensions
    gap: int = 0  # the elements between the rows of a matrix

    def elements(self) -> int:
        """With the padding and the gaps."""
        sizes = list(self.dims)
        sizes[-1] += self.gap
        sizes[-2:] = [size + 2 * self.border for size in sizes[-2:]]
        blocks = [1] * len(sizes)
        for size, letter in re.findall(r"(\d+)([a-z])", self.tag):
            blocks[ord(letter) - ord("a")] *= int(size)
        return prod(ceil(size / block) * block for size, block in zip(sizes, blocks, strict=True))

    def fit(self, elements: int) -> None:
        """Halves the longest dimension while it is too large, and then stretches the first."""
        while self.elements() > elements and max(self.dims) > 2:
            longest = self.dims.index(max(self.dims))
            self.dims[longest] = self.dims[longest] // 2 | self.dims[longest] % 2
            self.dims[longest] = max(self.dims[longest], 2)
        self.dims[0] = round(self.dims[0] * max(elements / self.elements(), 1))

    def __str__(self) -> str:
        words = f"{self.tag} {'x'.join(map(str, self.dims))}"
        if self.border:
            return f"{words} border=0,0,{self.border},{self.border}"
        pitch = (self.dims[-1] + self.gap) // 2 * 2  # 4-bit rows need an even one
        return f"{words} strides={pitch},1" if self.gap else words


def with_sizes(rng: Random, tags: str, sizes: list[int]) -> Shape:
    tag = rng.choice(tags.split())
    return Shape(tag, [4, *rng.choices(sizes, k=len(tag) - 1)])


def image(rng: Random, tags: str, border: int = 0) -> Shape:
    side = rng.choice(IMAGE_SIZES)
    return Shape(rng.choice(tags.split()), [2, rng.choice(CHANNELS), side, side], border)


def plain(rng: Random) -> Shape:
    return with_sizes(rng, "ab abc abcd", ROUND_SIZES)


def odd(rng: Random) -> Shape:
    return with_sizes(rng, "ab abc abcd", ODD_SIZES)


def permuted(rng: Random) -> Shape:
    if rng.random() < 0.3:
        return image(rng, "acdb")
    return with_sizes(rng, "ba acb bac acbd abdc", rng.choice([ROUND_SIZES, ODD_SIZES]))


def blocked(rng: Random) -> Shape:
    """Activations, the weights of a convolution, or those of a matrix product."""
    channels, side = rng.choices(CHANNELS, k=2), rng.choice([1, 3, 3, 5, 7])
    convolution = rng.choice(["ABcd16b16a", "ABcd8a8b", "ABcd4b16a4b", "ABcd8b16a2b", "Acdb16a"])
    matrix = rng.choice(["BA16a64b4a", "BA16a32b2a", "AB16b16a", "AB32a32b"])
    activations = image(rng, "aBcd4b aBcd8b aBcd16b aBcd16b aBcd32b ABcd32a16b")
    weights = Shape(convolution, [*channels, side, side])
    return rng.choice(
        [activations, activations, weights, Shape(matrix, [100, rng.choice(ODD_SIZES[5:])])]
    )


def pitched(rng: Random) -> Shape:
    length = rng.choice(ROUND_SIZES[2:] + ODD_SIZES[3:])
    return Shape("ab", [4, length], gap=rng.choice([8, 64 - length % 64 + 1, 128]))


def bordered(rng: Random) -> Shape:
    return image(rng, "abcd acdb aBcd16b", border=rng.choice([1, 1, 2, 3]))


def rows(rng: Random) -> Shape:
    """Hidden states or vocabularies, one for each request."""
    length = rng.choice([256, 1000, 4096, 32000, 50257, 128256])
    return Shape("ab", [1, length], gap=rng.choice([0, 0, 64 - length % 64]))


def flat(_: Random) -> Shape:
    return Shape("a", [1])


Maker = Callable[[Random], Shape]
PADDED: list[Maker] = [blocked, blocked, bordered]
TENSORS: list[Maker] = [plain, odd, permuted, blocked, pitched, bordered]


@dataclass(frozen=True)
class Operation:
    name: str
    shapes: list[Maker]
    types: tuple[str, ...] = tuple(TYPE_BITS)
    layouts: int = 3  # for each type and size
    is_random: bool = False


OPERATIONS = [
    Operation("zero_out", [flat], ("u8",)),
    Operation("zero_out_batch", [flat], ("u8",)),
    Operation("zero_out_mode", [flat], ("u8",)),
    Operation("fill", [flat], ("u8",), layouts=12),
    Operation("advance_counter", [flat], ("s64",), layouts=1),
    Operation("advance_counters", [flat], ("s64",), layouts=1),
    *(Operation(name, PADDED) for name in ["zero_pad", "zero_pad_batch", "fill_padding"]),
    Operation("count_dirty_padding", PADDED),
    *(Operation(f"fill_{name}", TENSORS) for name in ["tensor", "slices", "slices_batch", "tails"]),
    Operation("fill_random", [flat], layouts=1, is_random=True),
    Operation("fill_random_rows", [rows], layouts=1, is_random=True),
    Operation("fill_random_tensor", TENSORS, layouts=1, is_random=True),
    Operation("fill_random_shard", TENSORS, layouts=1, is_random=True),
    Operation("init_batch", TENSORS, layouts=1, is_random=True),
]


def candidate_draws(dtype: str) -> list[str]:
    """Every distribution with its widths. The library tells which of them the type takes."""
    bits = TYPE_BITS[dtype]
    most = 1 if dtype == "bool" else 4 if bits == 4 else 6 if dtype.startswith("f8") else 99
    draws = ["integers max=50256"] if bits >= 32 else []
    for name, widths in NARROW_DRAWS.items():
        words = f"{name} max={most}" if name == "integers" else name
        draws += [words, *(f"{words} draw_bits={width}" for width in widths)]
    return draws


def other_words(rng: Random, name: str, dtype: str, shape: Shape) -> Iterator[str]:
    dims = range(len(shape.dims))
    if shape.tag == "a" and rng.random() < 0.3:
        yield f"misalign={ceil(TYPE_BITS[dtype] / 8) * rng.choice([1, 3, 4])}"
    if name == "fill":
        yield f"pattern={rng.choice([1, 2, 3, 4, 6, 8, 12, 16, 24, 64, 100, 256])}"
    if "random" in name and rng.random() < 0.25:
        yield f"offset={rng.choice([1, 2, 1001])}"
    if "shard" in name:
        yield f"shard={rng.choice(dims)}"
    if "slices" in name or "tails" in name:
        dim = rng.choice([0, 0, *dims])
        yield f"dim={dim} ids={ceil(shape.dims[dim] / rng.choice([1, 2, 4]))}"
        if "tails" in name:
            yield f"along={rng.choice([d for d in dims if d != dim])}"
            yield f"lengths={rng.choice(['whole', 'seeded', 'seeded', 'causal'])}"


def make_problem(rng: Random, operation: Operation, dtype: str, size_bytes: int, draw: str) -> str:
    if operation.name == "advance_counter":
        return "advance_counter s64 a 1"
    copies = rng.choice([4, 12, 64]) if "batch" in operation.name else 1
    shape = rng.choice(operation.shapes)(rng)
    shape.fit(size_bytes * 8 // TYPE_BITS[dtype] // copies)
    if operation.name == "fill_random_rows" and TYPE_BITS[dtype] == 4 and not shape.gap:
        shape.gap = shape.dims[-1] % 2
    words = [operation.name, dtype, str(shape), draw, f"copies={copies}" if copies > 1 else ""]
    return " ".join(filter(None, [*words, *other_words(rng, operation.name, dtype, shape)]))


def make_problems(
    seed: int, operation: Operation, dtype: str, size_bytes: int, draws: list[str]
) -> Iterator[str]:
    """Each has a generator of its own, so it stays the same whichever others are left out."""
    for draw in draws if operation.is_random else [""]:
        for index in range(operation.layouts):
            rng = Random(f"{seed} {operation.name} {dtype} {size_bytes} {draw} {index}")
            yield make_problem(rng, operation, dtype, size_bytes, draw)
