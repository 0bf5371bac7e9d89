"""Times zefill_fill_random_host and NumPy's Philox generator on one thread, and fails where NumPy
is the faster. The argument is the shared library."""

import ctypes
import sys
import time
from ctypes import c_double, c_int, c_int64, c_size_t, c_uint64, c_void_p
from functools import partial

try:
    import numpy as np
except ImportError:
    print("NumPy is not installed")
    sys.exit(77)

F32, S64, S32, S8, S16 = 2, 10, 11, 12, 17  # zefill_dtype_t
UNIFORM, NORMAL, INTEGERS, EXPONENTIAL = 3, 4, 5, 9  # zefill_distribution_t
COUNTS_AND_OFFSETS = [(19, 1), (1000, 0), (1 << 16, 0), (1 << 16, 3), (1 << 22, 0)]
TURNS, ELEMENTS_IN_A_TURN = 15, 1 << 17


class Random(ctypes.Structure):
    _fields_ = (
        ("distribution", c_int),
        *((name, c_uint64) for name in ("seed", "subsequence", "offset")),
        *((name, c_double) for name in ("low", "high", "mean", "stddev")),
        *((name, c_int64) for name in ("min", "max")),
        ("probability", c_double),
        ("zeros", c_uint64 * 5),
    )


def floats(method):
    return lambda out: partial(method, out=out, dtype=np.float32)


def rows():
    """A name, both types, the descriptor, what makes NumPy's call, and the mean of the values."""
    peer = np.random.Generator(np.random.Philox(42))
    for name, random, method, mean in [
        ("uniform", Random(UNIFORM, high=1), peer.random, 0.5),
        ("normal", Random(NORMAL, stddev=1), peer.standard_normal, 0),
        ("exponential", Random(EXPONENTIAL, mean=1), peer.standard_exponential, 1),
    ]:
        yield f"{name} f32", F32, np.float32, random, floats(method), mean
    # NumPy rejects no draw for a power of two, so that is its best case.
    for bits, dtype in (8, S8), (16, S16), (32, S32), (64, S64):
        yield (
            f"integers s{bits}",
            dtype,
            f"int{bits}",
            Random(INTEGERS, max=63),
            lambda out: partial(peer.integers, 0, 64, out.size, out.dtype),
            31.5,
        )


def least_times(calls, repeats):
    """Of each call, in nanoseconds of this thread's time. They take turns, and so share noise."""
    least = [float("inf")] * len(calls)
    for _ in range(TURNS):
        for i, call in enumerate(calls):
            start = time.thread_time_ns()
            for _ in range(repeats):
                call()
            least[i] = min(least[i], (time.thread_time_ns() - start) / repeats)
    return least


def main():
    fill = ctypes.CDLL(sys.argv[1]).zefill_fill_random_host
    faults = []
    print(
        f"Speed / NumPy {np.__version__} (and zefill's ns for an element), both called from Python"
    )
    print(
        f"{'Count + offset':16}" + "".join(f"{f'{n} + {at}':>16}" for n, at in COUNTS_AND_OFFSETS)
    )
    for name, dtype, numpy_type, random, peer_call, mean in rows():
        cells = ""
        for count, random.offset in COUNTS_AND_OFFSETS:
            out = np.zeros(count, numpy_type)
            own = partial(
                fill, c_void_p(out.ctypes.data), dtype, c_size_t(count), ctypes.byref(random)
            )
            if own() or not abs(out.mean() - mean) < 5 * out.std() / count**0.5:
                sys.exit(f"FAILED: {name}: {count} elements are refused or wrong")
            own_ns, peer_ns = least_times(
                [own, peer_call(out)], ELEMENTS_IN_A_TURN // max(count, 256) or 1
            )
            cells += f"{f'{peer_ns / own_ns:.2f} ({own_ns / count:.2f})':>16}"
            if own_ns > peer_ns:
                faults.append(f"FAILED: NumPy is faster for {count} of {name}")
        print(f"{name:16}{cells}", flush=True)
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
