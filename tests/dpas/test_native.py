"""The machine code that Intel's compiler makes of each form, lowered and not."""

import os
from collections import Counter
from pathlib import Path

import isa
import tools
import zebin
from tools import compile_kernels, lower, new_ocloc_module, run

IGA_PLATFORMS = {"tgllp": "12p1", "acm-g10": "12p71", "pvc": "12p72"}
LANES_PER_REGISTER = 8  # on Tiger Lake, of 32 bits each

COPY_BESIDE_HELPERS = """
    #include <zefill/dpas.h>
    __attribute__((overloadable)) float intel_sub_group_f16_f16_matrix_mad_k16(int, int8, float);
    float f16(int a, int8 b, float c) { return intel_sub_group_f16_f16_matrix_mad_k16(a, b, c); }
    int s8(int a, int8 b, int c) { return intel_sub_group_i8_i8_matrix_mad_k32(a, b, c); }
    kernel void copy(global int *to, global int *from) { *to = *from; }"""


def build(module, device):
    """Returns the .ze_info text, and each kernel's instructions."""
    flags = ["-q", "--format", "zebin", "-output", "native", "-output_no_suffix"]
    run("OCLOC", "compile", "-spirv_input", "-file", module, "-device", device, *flags)
    binary = next(path for path in [Path("native.bin"), Path("native")] if path.exists())
    elf = binary.read_bytes()
    return zebin.sections(elf)[".ze_info"].decode(), {
        kernel.name: isa.disassemble(os.environ["IGA64"], IGA_PLATFORMS[device], kernel.code)
        for kernel in zebin.kernels(elf)
    }


def counts(code):
    return Counter(each.opcode.split(".")[0] for each in code)


class NativeCode(tools.Case):
    def build_lowered(self, module, kernel_count=32):
        """Builds for Tiger Lake, and checks what holds for every kernel with one call."""
        info, kernels = build(lower(module), "tgllp")
        self.assertEqual(len(kernels), kernel_count)
        self.assertNotRegex(info, "per_thread_memory_buffers|spill|has_dpas|has_stack_calls")
        for name, code in kernels.items():
            rows, width = map(int, name.split("_")[-1].split("x"))
            # An instruction of 16 lanes works on two registers.
            registers = sum(i.lanes for i in code if i.opcode == "dp4a") / LANES_PER_REGISTER
            self.assertEqual(registers, 8 * rows * width / LANES_PER_REGISTER, name)
            self.assertNotIn("dpas", counts(code), name)
        return kernels

    def test_a_call_is_its_dp4a_and_a_zero_accumulator_adds_nothing(self):
        once = self.build_lowered(compile_kernels("-DKIND=ONCE"))
        zero = self.build_lowered(compile_kernels("-DKIND=ZERO"))
        for name, code in once.items():
            form = name.removeprefix("once_")
            with_zero = zero[f"zero_{form}"]
            print(f"{form}: {counts(code)['dp4a']} dp4a of {len(code)}; {len(with_zero)} with zero")
            self.assertLess(len(with_zero), len(code), form)
            self.assertEqual(counts(with_zero) - counts(code), Counter(), form)
            # Addresses take a few adds. An accumulator outside the dp4a would take 8 a row.
            self.assertLess(counts(code)["add"], 8, form)

    def test_calls_in_helpers_and_loops(self):
        self.build_lowered(compile_kernels("-DKIND=LOOP"))

    def test_a_module_of_a_new_ocloc(self):
        self.build_lowered(new_ocloc_module("optimised"), kernel_count=2)

    def test_a_copy_kernel_comes_through_beside_helpers_that_it_does_not_call(self):
        Path("copy.cl").write_text(COPY_BESIDE_HELPERS)
        _, kernels = build(lower(compile_kernels("", Path("copy.cl"))), "tgllp")
        self.assertIn("send", counts(kernels["copy"]))
        self.assertNotIn("dpas", counts(kernels["copy"]))

    def test_unlowered_forms_are_dpas_on_arc_and_pvc(self):
        for device, width in [("acm-g10", 8), ("pvc", 16)]:
            info, kernels = build(compile_kernels(f"-DKIND=ONCE -DWIDTH={width}"), device)
            self.assertEqual(info.count("has_dpas:"), 16)
            self.assertEqual([counts(code)["dpas"] for code in kernels.values()], [1] * 16)
            self.assertFalse(any(counts(code)["dp4a"] for code in kernels.values()))


if __name__ == "__main__":
    tools.main(OCLOC="ocloc", IGA64="iga64")
