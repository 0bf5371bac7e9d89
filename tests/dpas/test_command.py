"""What `zefill lower-dpas` accepts, refuses and writes."""

import os
import random
import re
import subprocess
from pathlib import Path

import tools
from tools import assemble, lower, new_ocloc_module, run

INT8 = "intel_sub_group_i8_u8_matrix_mad_k32"
CALL = "%r = OpFunctionCall %uint %mad %a %b %c"

BLOCK_READ = "intel_sub_group_2d_block_read_8b_8r32x1c"
BF16_CONVERSION = f"!{4 << 16 | 6116} %uint %w %x"
EXPORTED = 'OpDecorate %helper LinkageAttributes "helper" Export'


def module(name=INT8, *, size=8, a="%uint", call=CALL, decorations="", functions=""):
    """One kernel, which calls the imported function `name`."""
    symbol = f"_Z{len(name)}{name}iDv8_ji"
    capability = "OpCapability SubgroupDispatch" if size else ""
    mode = f"OpExecutionMode %kernel SubgroupSize {size}" if size else ""
    return f"""
        OpCapability Addresses
        OpCapability Linkage
        OpCapability Kernel
        OpCapability Vector16
        OpCapability Int16
        {capability}
        OpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %kernel "gemm"
        {mode}
        OpName %mad "{symbol}"
        {decorations}
        OpDecorate %mad LinkageAttributes "{symbol}" Import
        %void = OpTypeVoid
        %float = OpTypeFloat 32
        %ushort = OpTypeInt 16 0
        %uint = OpTypeInt 32 0
        %uint8 = OpTypeVector %uint 8
        %mad_type = OpTypeFunction %uint {a} %uint8 %uint
        %kernel_type = OpTypeFunction %void {a} %uint8 %uint
        %pointer = OpTypePointer Workgroup %uint
        %shared = OpVariable %pointer Workgroup
        %mad = OpFunction %uint None %mad_type
        %mad_a = OpFunctionParameter {a}
        %mad_b = OpFunctionParameter %uint8
        %mad_c = OpFunctionParameter %uint
        OpFunctionEnd
        %kernel = OpFunction %void None %kernel_type
        %a = OpFunctionParameter {a}
        %b = OpFunctionParameter %uint8
        %c = OpFunctionParameter %uint
        %entry = OpLabel
        {call}
        OpReturn
        OpFunctionEnd
        {functions}"""


HELPER = """
    %helper = OpFunction %uint None %mad_type
    %x = OpFunctionParameter %uint
    %y = OpFunctionParameter %uint8
    %z = OpFunctionParameter %uint
    %helper_entry = OpLabel
    %w = OpFunctionCall %uint %mad %x %y %z
    OpReturnValue %w
    OpFunctionEnd"""


def command(*args):
    argv = [os.environ["ZEFILL"], "lower-dpas", *args]
    return subprocess.run(argv, capture_output=True, text=True, errors="replace", check=False)


def listing(path):
    return run("SPIRV_DIS", path)


def function_count(path):
    return listing(path).count("= OpFunction ")


class Accepted(tools.Case):
    def test_every_version_is_kept(self):
        for version in ["1.1", "1.2", "1.3", "1.4", "1.5", "1.6"]:
            text = listing(lower(assemble(module(), version)))
            self.assertIn(f"; Version: {version}", text)
            self.assertNotIn("matrix_mad", text)

    def test_an_open_sub_group_size_becomes_the_forms(self):
        for a, size in [("%uint", 8), ("%ushort", 16)]:
            text = listing(lower(assemble(module(size=None, a=a), "1.0")))
            self.assertEqual(re.findall(r"SubgroupSize (\d+)", text), [str(size)])

    def test_a_variable_that_ocloc_does_not_list_is_listed(self):
        source = assemble(module(call=CALL + "\nOpStore %shared %r"), "1.4")
        self.assertRegex(listing(lower(source)), r'"gemm" %\d+\n')

    def test_modules_of_a_new_ocloc(self):
        for name in ["optimised", "debug"]:
            text = listing(lower(new_ocloc_module(name)))
            self.assertNotIn("matrix_mad", text)
            self.assertCountEqual(re.findall(r"SubgroupSize (\d+)", text), ["8", "16"])

    def test_invalid_debug_information_goes_with_a_note_or_stays_on_request(self):
        source = new_ocloc_module("debug")
        self.assertIn("left out the debug information", command(source, "-o", "out.spv").stderr)
        self.assertNotIn("DebugFunction", listing("out.spv"))
        self.assertEqual(command(source, "-o", "out.spv", "--no-validate").stderr, "")
        self.assertIn("DebugFunction", listing("out.spv"))

    def test_unused_functions_go_and_exported_ones_stay(self):
        named = 'OpName %w "w"\nOpDecorate %x FuncParamAttr Zext'
        for changes, count in [
            ({}, 2),
            ({"call": ""}, 1),
            ({"functions": HELPER, "decorations": named}, 2),
            ({"functions": HELPER, "decorations": named, "call": ""}, 1),
            ({"functions": HELPER, "decorations": EXPORTED, "call": ""}, 3),
        ]:
            self.assertEqual(function_count(lower(assemble(module(**changes)))), count, changes)

    def test_a_module_without_dpas_is_copied(self):
        unknown_instruction = "!0x0002fff0 !7"
        for text in [module("my_dpas_matrix_mad"), module("other", call=unknown_instruction)]:
            source = assemble(text)
            self.assertEqual(command(source, "-o", "out.spv").returncode, 0)
            self.assertEqual(Path("out.spv").read_bytes(), source.read_bytes())

    def test_lowering_twice_and_in_place(self):
        source = assemble(module())
        once = lower(source).read_bytes()
        for _ in range(2):
            self.assertEqual(command("--output", source, source).returncode, 0)
            self.assertEqual(source.read_bytes(), once)
        self.assertCountEqual(os.listdir(), ["in.spv", "out.spv"])

    def test_a_dash_is_standard_input_or_output(self):
        source = assemble(module())
        for name in [source, "-"]:
            argv = [os.environ["ZEFILL"], "lower-dpas", name, "-o", "-"]
            piped = subprocess.run(argv, input=source.read_bytes(), capture_output=True, check=True)
            self.assertEqual(piped.stdout, lower(source).read_bytes())
        self.assertCountEqual(os.listdir(), ["in.spv", "out.spv"])

    def test_an_old_output_keeps_its_mode(self):
        for mode in [0o600, 0o755, 0o444]:
            source = assemble(module())
            source.chmod(mode)
            self.assertEqual(command(source, "-o", source).returncode, 0)
            self.assertEqual(source.stat().st_mode & 0o7777, mode)
            self.assertNotIn("matrix_mad", listing(source))
            source.unlink()

    def test_an_obstacle_that_no_kernel_reaches_is_left_out(self):
        for name in ["intel_sub_group_bf16_bf16_matrix_mad_k16", BLOCK_READ]:
            for decorations in [EXPORTED, ""]:
                source = assemble(module(name, call="", functions=HELPER, decorations=decorations))
                note = command(source, "-o", "out.spv").stderr
                self.assertEqual("left out 1 exported function" in note, bool(decorations))
                self.assertEqual(function_count(lower(source)), 1)
                self.assertNotIn(name, listing("out.spv"))

    def test_an_unused_instruction_goes_with_its_name_and_its_capability(self):
        helper = HELPER.replace("%w = OpFunctionCall %uint %mad %x %y %z", BF16_CONVERSION)
        text = module(functions=helper, decorations=f'OpName %w "w"\n{EXPORTED}')
        declarations = 'OpCapability !6115\nOpExtension "SPV_INTEL_bfloat16_conversion"'
        text = text.replace("OpMemoryModel", f"{declarations}\nOpMemoryModel")
        self.assertNotIn("bfloat16", listing(lower(assemble(text))))
        self.assertEqual(function_count("out.spv"), 2)

    def test_built_ins_that_every_gpu_has(self):
        for name in ["intel_sub_group_block_read_us8", "intel_sub_group_shuffle", "intel_ubfe"]:
            source = assemble(module(name))
            self.assertEqual(lower(source).read_bytes(), source.read_bytes())

    def test_a_link_is_written_through(self):
        Path("target.spv").write_text("old")
        Path("out.spv").symlink_to("target.spv")
        self.assertTrue(lower(assemble(module())).is_symlink())
        self.assertEqual(function_count("target.spv"), 2)


class Refused(tools.Case):
    def assert_refused(self, source, cause, output="out.spv"):
        before = os.listdir()
        done = command(source, "-o", output)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertRegex(done.stderr, cause)
        self.assertCountEqual(os.listdir(), before)

    def test_other_matrix_operations(self):
        for name, cause in [
            ("intel_sub_group_f16_f16_matrix_mad_k16", "an f16"),
            ("intel_sub_group_bf16_bf16_matrix_mad_k16", "a bf16"),
            ("intel_sub_group_i4_u4_matrix_mad_k64", "4-bit"),
            ("intel_sub_group_u8_i4_matrix_mad_k32", "4-bit"),
            ("intel_sub_group_tf32_tf32_matrix_mad_k8", "other than int8"),
            ("intel_sub_group_i8_i8_split_matrix_mad_k32", "two sub-groups"),
            ("__builtin_IB_sub_group_idpas_s8_s8_8_1", "internal built-in"),
            ("__spirv_SubgroupMatrixMultiplyAccumulateINTEL", "instruction form"),
        ]:
            self.assert_refused(assemble(module(name)), f"{name}: .*{cause}")

    def test_the_instruction_form(self):
        for opcode, name in [(6237, "SubgroupMatrixMultiplyAcc"), (4459, "CooperativeMatrixMul")]:
            call = f"!{7 << 16 | opcode} %uint %product %c %a %b %c\n{CALL}"
            self.assert_refused(assemble(module(call=call)), f"{name}.*instruction form")

    def test_what_else_needs_a_gpu_with_a_matrix_engine(self):
        through_helper = {"functions": HELPER, "call": CALL.replace("%mad", "%helper")}
        for name, cause in [
            (BLOCK_READ, "2D block"),
            ("intel_sub_group_2d_block_write_32b_8r16x1c", "2D block"),
            ("intel_subgroup_block_read_u8_m8k32v2", "2D block"),
            ("__builtin_IB_subgroup_block_read_flat_u8_m8k32v1", "2D block"),
            ("__spirv_Subgroup2DBlockLoadINTEL", "2D block"),
            ("intel_sub_group_block_prefetch_ui", "prefetch"),
            ("intel_convert_tfloat32_as_float", "conversion"),
            ("__builtin_IB_lsc_load_global_uint", "internal built-in"),
            ("intel_built_in_of_a_later_gpu", "not known"),
        ]:
            self.assert_refused(assemble(module(name)), f"{name}: .*{cause}")
            source = assemble(module(name, decorations=EXPORTED, **through_helper))
            self.assert_refused(source, f"{name}: .*{cause}")
        for opcode, name in [(6231, "2DBlockLoad"), (6235, "2DBlockStore"), (6116, "FToBF16")]:
            call = f"!{4 << 16 | opcode} %uint %result %c"
            self.assert_refused(assemble(module("other", call=call)), f"{name}INTEL: it is")

    def test_a_module_without_kernels_needs_every_export(self):
        text = module(BLOCK_READ, size=None, call="", functions=HELPER, decorations=EXPORTED)
        self.assert_refused(assemble(re.sub("OpEntryPoint.*", "", text)), BLOCK_READ)

    def test_a_wrong_prototype(self):
        self.assert_refused(assemble(module(a="%float")), "declared with types")

    def test_a_sub_group_size_that_is_not_the_forms(self):
        through_helper = {"functions": HELPER, "call": CALL.replace("%mad", "%helper")}
        for size, text in [
            (16, module(size=16)),
            (32, module(size=32, **through_helper)),
            (8, module(size=8, a="%ushort")),
        ]:
            self.assert_refused(assemble(text), f"kernel gemm requires sub-group size {size}")

    def test_both_widths_in_one_kernel(self):
        text = (tools.HERE / "ocloc-26.27/optimised.spvasm").read_text()
        caller, callee = re.findall(r"OpEntryPoint Kernel (%\d+)", text)
        at = text.index("OpReturn", text.index(f"\n{caller} = OpFunction"))
        text = f"{text[:at]}%extra = OpFunctionCall {caller} {callee}\n{text[at:]}"
        self.assert_refused(assemble(text, "1.4"), "loop_u8_i8_2x16 uses .* both 8 and 16")

    def test_an_invalid_module(self):
        source = assemble(module(call=CALL + "\n%bad = OpFAdd %uint %c %c"))
        self.assert_refused(source, "invalid SPIR-V: .*FAdd(.|\n)*--no-validate")

    def test_a_file_cut_anywhere(self):
        for name in [INT8, "other"]:
            source = assemble(module(name, functions=HELPER, decorations=EXPORTED))
            whole = source.read_bytes()
            for size in [*range(4, len(whole), 4), 21, len(whole) - 1]:
                source.write_bytes(whole[:size])
                self.assert_refused(source, "in.spv: truncated")

    def test_files_that_are_not_spirv(self):
        for content, cause in [
            (b"", "not SPIR-V: the file is empty"),
            (b"kernel void gemm() {}", "not SPIR-V: .*magic number"),
            (b"\x7fELF" + bytes(60), "not SPIR-V: .*native binary"),
            (b"; SPIR-V\n; Version: 1.2\n", "not SPIR-V: .*spirv-as"),
            (b"\x07\x23\x02\x03" + bytes(60), "big-endian"),
        ]:
            Path("in.spv").write_bytes(content)
            self.assert_refused("in.spv", cause)

    def test_files_that_cannot_be_used(self):
        self.assert_refused("absent.spv", "absent.spv: No such file")
        self.assert_refused(".", "Is a directory")
        self.assert_refused(assemble(module()), "absent/out.spv: No such file", "absent/out.spv")

    def test_a_failure_keeps_the_old_output(self):
        Path("out.spv").write_text("old")
        self.assert_refused(assemble(module(size=16)), "sub-group size")
        self.assertEqual(Path("out.spv").read_text(), "old")

    def test_damage_gives_a_message_or_a_module_but_no_crash(self):
        source = assemble(module(functions=HELPER))
        whole = source.read_bytes()
        prng = random.Random(1)
        for _ in range(200):
            damaged = bytearray(whole)
            damaged[prng.randrange(len(whole))] ^= 1 << prng.randrange(8)
            source.write_bytes(damaged)
            done = command(source, "-o", "out.spv")
            self.assertIn((done.returncode, done.stderr[:18]), [(0, ""), (1, "zefill lower-dpas:")])

    def test_mistakes_in_the_arguments(self):
        for args, cause in [
            ([], "no input file"),
            (["in.spv"], "no output file"),
            (["in.spv", "-o"], "must follow -o"),
            (["in.spv", "out.spv"], "-o before the output: out.spv"),
            (["in.spv", "-o", "out.spv", "--fast"], "unknown option --fast"),
        ]:
            done = command(*args)
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)
        self.assertIn("Example", run("ZEFILL", "lower-dpas", "--help"))


if __name__ == "__main__":
    tools.main()
