"""A model of whether an operation is bound by issuing its instructions or by its memory traffic."""

from dataclasses import dataclass

from counting import Counts

LINE_BYTES = 64


@dataclass(frozen=True)
class Model:
    """The inputs are a product's nominal figures. None of them was measured."""

    gpu: str
    title: str
    vector_engines: int
    clock_ghz: float
    memory_gb_per_s: float

    def issue_us(self, counts: Counts) -> float:
        """Every engine is busy, and issues for one cycle at a time."""
        return counts.total("cycles") / self.vector_engines / self.clock_ghz / 1e3

    def memory_us(self, counts: Counts) -> float:
        """Each line that is stored to is written once, at the peak rate, and nothing is read."""
        stored_bytes = min(counts.total("store_lines") * LINE_BYTES, counts.tensor_bytes)
        return stored_bytes / self.memory_gb_per_s / 1e3


MODELS = [
    Model("tiger-lake", "Iris Xe", vector_engines=96, clock_ghz=1.3, memory_gb_per_s=68),
    Model("arc-a770", "Arc A770", vector_engines=512, clock_ghz=2.1, memory_gb_per_s=560),
    Model("arc-b580", "Arc B580", vector_engines=160, clock_ghz=2.67, memory_gb_per_s=456),
    Model("lunar-lake", "Lunar Lake", vector_engines=64, clock_ghz=1.95, memory_gb_per_s=136),
    Model("pvc", "PVC, one tile", vector_engines=512, clock_ghz=1.6, memory_gb_per_s=1638),
]


def print_roofline(results: dict[str, dict[str, Counts]], gpus: list[str]) -> None:
    """Prints Markdown, from the counts of each problem on each GPU."""
    models = [model for gpu in gpus for model in MODELS if model.gpu == gpu]
    if not models:
        return
    print(
        "\nModelled, not timed: the microseconds to issue the instructions / to write the memory."
    )
    print("The larger bounds the operation.\n")
    print(f"| Problem | {' | '.join(model.title for model in models)} |")
    print("|---" * (len(models) + 1) + "|")
    for problem, on in results.items():
        cells = (f"{m.issue_us(on[m.gpu]):.1f} / {m.memory_us(on[m.gpu]):.1f}" for m in models)
        print(f"| `{problem}` | {' | '.join(cells)} |")
