"""Runs lowered modules on a device with sub-groups; products.c checks each kernel's result."""

import tools
from tools import compile_kernels, lower, new_ocloc_module, run

FORMS = [f"{a}_{b}_{rows}" for a in ["i8", "u8"] for b in ["i8", "u8"] for rows in [1, 2, 4, 8]]
MIXTURE = ["loop_u8_i8_2x16", "zero_i8_u8_1x8"]


class Products(tools.Case):
    def check_forms(self, kind, width):
        module = lower(compile_kernels(f"-DKIND={kind.upper()} -DWIDTH={width}"))
        run("PRODUCTS", module, *[f"{kind}_{form}x{width}" for form in FORMS])

    def test_all_32_forms(self):
        for width in [8, 16]:
            self.check_forms("once", width)

    def test_a_zero_accumulator(self):
        self.check_forms("zero", 16)

    def test_calls_in_helpers_and_loops(self):
        self.check_forms("loop", 8)

    def test_debug_and_unoptimised_modules(self):
        for options in ["-g", "-cl-opt-disable"]:
            run("PRODUCTS", lower(compile_kernels(options)), *MIXTURE)

    def test_modules_of_a_new_ocloc(self):
        for name in ["optimised", "debug"]:
            run("PRODUCTS", lower(new_ocloc_module(name)), *MIXTURE)


if __name__ == "__main__":
    tools.main(OCLOC="ocloc", PRODUCTS="a runtime with sub-groups (the option `runtimes`)")
