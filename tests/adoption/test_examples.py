"""Checks what the examples print. $EXAMPLES is the folder that they were built in."""

import os
import re
import unittest
from pathlib import Path

from outside import main, need, run

EXAMPLES = Path(os.environ["EXAMPLES"])

# Open MPI on this machine alone, with more ranks than cores, and as root in a container.
LOCAL_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "HWLOC_COMPONENTS": "-gl,-opencl,-levelzero",
}


class Examples(unittest.TestCase):
    def test_minimal(self):
        # A default f32 maps a word of the stream from [0, 2^32) to [-1, 1).
        channels = [f"{word / 2**31 - 1:.3f}" for word in (0x9CEAF053, 0x77F5493B, 0x12BF50AD)]
        self.assertEqual(run(EXAMPLES / "minimal").split(), [*channels, "0", "0"])

    def test_recorded_list(self):
        values = re.findall(r"replay \d: (.*), as on the host", run(EXAMPLES / "recorded_list"))
        self.assertEqual(len(set(values)), 3, values)

    def test_paged_kv_step(self):
        steps = re.findall(r"step \d: noise (.*), as on the host", run(EXAMPLES / "paged_kv_step"))
        self.assertEqual(len(set(" ".join(steps).split())), 9, steps)

    def test_gpt2_startup(self):
        *lines, total = run(EXAMPLES / "gpt2_startup").splitlines()
        self.assertEqual(total, "148 tensors, 124439808 parameters, 0 differ from the host's")
        starts = {line.split()[0]: tuple(map(float, line.split()[1:])) for line in lines}
        self.assertEqual(starts["h.0.ln_1.weight"], (1, 1, 1))
        self.assertEqual(starts["h.0.ln_1.bias"], (0, 0, 0))
        self.assertNotEqual(starts["wte.weight"], starts["wpe.weight"])

    def test_mpi_shards(self):
        need("mpiexec")
        if not (EXAMPLES / "mpi_shards").exists():
            self.skipTest("the build found no MPI")
        results = set()
        for ranks in "123":
            output = run("mpiexec", "-n", ranks, EXAMPLES / "mpi_shards", **LOCAL_MPI)
            self.assertRegex(output, rf"^ranks {ranks}, checksum \w+, 0 values differ")
            results.add(output.split(",")[1])
        self.assertEqual(len(results), 1, results)


if __name__ == "__main__":
    main()
