"""Runs matrix kernels as Intel's machine code on the virtual GPU. products.c checks the results."""

import os
import re
from pathlib import Path
from unittest import mock

import tools
from test_products import FORMS
from tools import compile_kernels, lower, run


class MachineCode(tools.Case):
    def opcodes_run(self, gpu, module, width):
        profile = Path(f"{gpu}-{width}.txt")
        with mock.patch.dict(os.environ, ZEFILL_VIRTUAL_PROFILE=str(profile)):
            kernels = [f"once_{form}x{width}" for form in FORMS]
            run("ON_VIRTUAL", gpu, os.environ["PRODUCTS"], module, *kernels)
        return set(
            re.findall(r"^instructions=[1-9].* (dpas|dp4a)\b", profile.read_text(), re.MULTILINE)
        )

    def test_lowered_forms_run_as_dp4a_on_tiger_lake(self):
        for width in [8, 16]:
            module = lower(compile_kernels(f"-DKIND=ONCE -DWIDTH={width}"))
            self.assertEqual(self.opcodes_run("tiger-lake", module, width), {"dp4a"})

    def test_the_originals_run_as_dpas_on_an_arc(self):
        module = compile_kernels("-DKIND=ONCE -DWIDTH=8")
        self.assertEqual(self.opcodes_run("arc-a770", module, 8), {"dpas"})


if __name__ == "__main__":
    tools.main(OCLOC="ocloc", ON_VIRTUAL="the virtual GPU")
