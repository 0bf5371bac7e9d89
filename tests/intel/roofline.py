"""A model of whether an operation is bound by issuing its instructions or by its memory traffic."""

from dataclasses import dataclass

from counting import Counts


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

    def memory_us(self, tensor_bytes: int) -> float:
        """Every line of the tensor is written once, at the peak rate, and nothing is read."""
        return tensor_bytes / self.memory_gb_per_s / 1e3

    @property
    def cycles_per_kib(self) -> float:
        """What the GPU can issue while its memory takes one KiB."""
        return self.vector_engines * self.clock_ghz * 1024 / self.memory_gb_per_s


MODELS = [
    Model("tiger-lake", "Iris Xe", vector_engines=96, clock_ghz=1.3, memory_gb_per_s=68),
    Model("arc-a770", "Arc A770", vector_engines=512, clock_ghz=2.1, memory_gb_per_s=560),
    Model("arc-b580", "Arc B580", vector_engines=160, clock_ghz=2.67, memory_gb_per_s=456),
    Model("lunar-lake", "Lunar Lake", vector_engines=64, clock_ghz=1.95, memory_gb_per_s=136),
    Model("pvc", "PVC, one tile", vector_engines=512, clock_ghz=1.6, memory_gb_per_s=1638),
]
