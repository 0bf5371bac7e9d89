"""Counts the kernel with which Intel's driver fills memory. It is read from the driver's file."""

import json
import re
import struct
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from counting import Counts
from running import archive, run_kernel
from zebin import sections

DRIVER = "usr/lib/x86_64-linux-gnu/libze_intel_gpu.so.1"
KERNEL = "FillBufferImmediate"
VERSIONS = {"tgl": "12.0.0", "a770": "12.55.8", "pvc": "12.60.7", "b580": "20.1.0", "lnl": "20.4.4"}
BYTES_PER_ITEM, GROUP_SIZE, VALUE = 16, 512, 0x5A5A5A5A


def version_note(version: str) -> bytes:
    """The ELF note that names a binary's GPU."""
    architecture, release, revision = map(int, version.split("."))
    return struct.pack("<I8sI", 6, b"IntelGT", architecture << 22 | release << 14 | revision)


def variants(driver: bytes, version: str) -> Iterator[bytes]:
    """The driver has the kernel once for each way of addressing memory."""
    for found in re.finditer(b"\x7fELF\x02\x01\x01.{11}\xcd\x00", driver, re.DOTALL):
        table, header_bytes, count = struct.unpack_from("<Q10x2H", driver, found.start() + 40)
        elf = driver[found.start() : found.start() + table + header_bytes * count]
        if version_note(version) in elf and f".text.{KERNEL}" in sections(elf):
            yield elf


def alone(elf: bytes) -> bytes:
    """Blanks the other kernels' descriptions, as they need what the simulator lacks."""
    info = sections(elf)[".ze_info"]
    others = rb"^  - name: +(?!%b\n)\S.*\n(?:    .*\n)*" % KERNEL.encode()
    blanked = re.sub(others, lambda found: b"\n" * len(found[0]), info, flags=re.MULTILINE)
    return elf.replace(info, blanked)


def count_driver_fill(build: Path, tools: Path, gpu: str, size_bytes: int) -> Counts:
    """The best of the variants that the simulator can run."""
    numbers = (size_bytes, GROUP_SIZE, size_bytes // BYTES_PER_ITEM // GROUP_SIZE, 0, VALUE)
    results = []
    for elf in set(variants((tools / DRIVER).read_bytes(), VERSIONS[gpu])):
        with tempfile.NamedTemporaryFile("r") as log:
            binary = archive(VERSIONS[gpu], alone(elf))
            result = run_kernel(build, gpu, binary, KERNEL, numbers, counts=log.name)
            if result.returncode != 0:
                continue
            if result.stdout != struct.pack("<I", VALUE) * (size_bytes // 4):
                sys.exit(f"The driver's fill for {gpu} wrote the wrong bytes.")
            results.append(Counts([json.load(log)], size_bytes))
    if not results:
        sys.exit(f"The simulator can run no {KERNEL} for {gpu} from {tools / DRIVER}.")
    return min(results, key=lambda counts: counts.total("instructions"))
