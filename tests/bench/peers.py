"""Times cudaMemset, cuRAND, kernels written on cuRAND's device functions, and PyTorch on an NVIDIA
GPU, by the method of `zefill bench`."""

import contextlib
import ctypes
import importlib
import shutil
import statistics
import struct
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from ctypes import byref, c_float, c_size_t, c_void_p
from functools import partial
from pathlib import Path
from typing import Any

Row = dict[str, Any]
Report = dict[str, Any]

FLUSH_KINDS = ["read", "write", "none"]
CURAND_PHILOX4_32_10 = 161
CURAND_CALLS: dict[str, tuple[str, list[c_float]]] = {
    "bits s32": ("curandGenerate", []),
    "uniform f32": ("curandGenerateUniform", []),
    "normal f32": ("curandGenerateNormal", [c_float(0), c_float(1)]),
}
# The kernels of peers.cu, and the mean and the deviation of their values.
KERNELS = {
    "uniform f32": (0.5, 12**-0.5),
    "uniform bf16": (0.5, 12**-0.5),
    "normal f32": (0, 1),
    "normal bf16": (0, 1),
    "normal f64": (0, 1),
    "bernoulli bool": (0.9, 0.3),
}
GROUPS_PER_MULTIPROCESSOR = [2, 4, 6, 8, 16, 32, 64, 128, 256]
TORCH_TYPES = {
    "f64": "float64",
    "f32": "float32",
    "f16": "float16",
    "bf16": "bfloat16",
    "s64": "int64",
    "s32": "int32",
    "s16": "int16",
    "s8": "int8",
    "u8": "uint8",
    "bool": "bool",
}
# The parameters are those of plain_random() in src/cli/bench/rows.c.
TORCH_CALLS: dict[str, Callable[[Any, Any, Row], object]] = {
    "uniform": lambda torch, tensor, row: tensor.uniform_(),
    "normal": lambda torch, tensor, row: tensor.normal_(),
    "integers": lambda torch, tensor, row: tensor.random_(0, row["max"] + 1),
    "bernoulli": lambda torch, tensor, row: tensor.bernoulli_(0.9),
    "exponential": lambda torch, tensor, row: tensor.exponential_(),
    "truncated normal": lambda torch, tensor, row: torch.nn.init.trunc_normal_(tensor),
}


def kernel_name(row: Row) -> str:
    return f"{row['distribution']} {row['type']}"


def check_values(row: Row, data: bytes) -> None:
    """Raises unless these values, from a kernel of peers.cu, have the right mean and deviation."""
    if row["type"] == "bf16":
        data = b"".join(b"\0\0" + data[i : i + 2] for i in range(0, len(data), 2))
    code = {"f64": "d", "bool": "B"}.get(row["type"], "f")
    values = [value for (value,) in struct.iter_unpack(code, data)]
    mean, deviation = KERNELS[kernel_name(row)]
    found = statistics.fmean(values), statistics.pstdev(values)
    tolerance = 8 * deviation / len(values) ** 0.5
    if not (abs(found[0] - mean) < tolerance and abs(found[1] - deviation) < tolerance):
        raise RuntimeError(f"its mean and deviation are {found}, not {mean, deviation}")


def peers_of(row: Row) -> Iterator[str]:
    """The methods of Peers that do the work of a row."""
    if row["group"] in ("zero", "pattern"):
        yield "memset"
    if row["group"] == "random" and row["name"] in CURAND_CALLS:
        yield "curand"
    is_flat_random = row["operation"] == "fill_random"
    if is_flat_random and kernel_name(row) in KERNELS:
        yield "kernel"
    if is_flat_random and row["distribution"] in TORCH_CALLS and row["type"] in TORCH_TYPES:
        yield "torch"


class Peers:
    """Each timing method takes a row of `zefill bench`, and returns microseconds."""

    def __init__(self, report: Report) -> None:
        self.torch_version = ""
        self.runs = int(report["runs"])
        self.nvcc = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").resolve()
        with tempfile.TemporaryDirectory() as folder:
            library = f"{folder}/peers.so"
            source = Path(__file__).with_name("peers.cu")
            flags = ["-O2", "--use_fast_math", "-arch=native", "-shared", "-Xcompiler", "-fPIC"]
            subprocess.run([self.nvcc, *flags, source, "-o", library], check=True)
            self.cuda = ctypes.CDLL(library)
        self.cuda.peer_error.restype = ctypes.c_char_p
        name = ctypes.create_string_buffer(256)
        self.call("open", FLUSH_KINDS.index(report["flush"]), c_size_t(report["flush_bytes"]), name)
        if name.value.decode() not in report["device"]:
            raise RuntimeError(f"zefill ran on {report['device']}, not on {name.value.decode()}")

    def call(self, name: str, *arguments: object) -> None:
        if error := getattr(self.cuda, f"peer_{name}")(*arguments):
            raise RuntimeError(f"{name}: {self.cuda.peer_error(error).decode()}")

    @contextlib.contextmanager
    def memory(self, size: int, misalignment: int = 0) -> Iterator[c_void_p]:
        base = c_void_p()
        self.call("alloc", byref(base), c_size_t(size + misalignment))
        try:
            yield c_void_p((base.value or 0) + misalignment)
        finally:
            self.call("free", base)

    def time(self, work: Callable[[], object]) -> float:
        """The median of the runs after run 0, which warms up."""
        for run in range(self.runs + 1):
            self.call("begin", run)
            work()
            self.call("end", run)
        times = []
        for run in range(1, self.runs + 1):
            milliseconds = c_float()
            self.call("elapsed", run, byref(milliseconds))
            times.append(milliseconds.value * 1000)
        return round(statistics.median(times), 3)

    def memset(self, row: Row) -> float:
        with self.memory(row["bytes"], row["misalignment"]) as pointer:
            return self.time(lambda: self.call("memset", pointer, c_size_t(row["bytes"])))

    def curand(self, row: Row) -> float:
        beside_nvcc = sorted(self.nvcc.parents[1].glob("lib*/libcurand.so*"))
        library = ctypes.CDLL(str(beside_nvcc[0]) if beside_nvcc else "libcurand.so.10")

        def call(name: str, *arguments: object) -> None:
            if status := getattr(library, name)(*arguments):
                raise RuntimeError(f"{name}: cuRAND status {status}")

        function, parameters = CURAND_CALLS[row["name"]]
        generator, count = c_void_p(), c_size_t(row["bytes"] // 4)
        call("curandCreateGenerator", byref(generator), CURAND_PHILOX4_32_10)
        with self.memory(row["bytes"]) as pointer:
            time = self.time(lambda: call(function, generator, pointer, count, *parameters))
        call("curandDestroyGenerator", generator)
        return time

    def kernel(self, row: Row) -> float:
        """With the best of several grids. The buffer's end shows whether it did its work."""
        name, size = kernel_name(row).encode(), row["bytes"] // 16 * 16
        end = ctypes.create_string_buffer(min(size, 1 << 16))
        with self.memory(size) as pointer:
            self.call("memset", pointer, c_size_t(size))
            time = min(
                self.time(partial(self.call, "fill", name, pointer, c_size_t(size), groups))
                for groups in GROUPS_PER_MULTIPROCESSOR
            )
            end_pointer = c_void_p((pointer.value or 0) + size - len(end))
            self.call("read", end, end_pointer, c_size_t(len(end)))
        check_values(row, end.raw)
        return time

    def torch(self, row: Row) -> float:
        torch = importlib.import_module("torch")
        self.torch_version = str(torch.__version__)
        memory = torch.empty(row["bytes"], dtype=torch.uint8, device="cuda")
        tensor = memory.view(getattr(torch, TORCH_TYPES[row["type"]]))
        return self.time(lambda: TORCH_CALLS[row["distribution"]](torch, tensor, row))
