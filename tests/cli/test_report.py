"""`zefill report`, and what the commands say of a GPU that is virtual or that they cannot use."""

import getpass
import json
import os
import re
import shutil
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

from command import CommandTest

ROOT = Path(__file__).resolve().parents[2]
GPU = "PCI_CLASS=30000\nPCI_ID=8086:E20B\n"


class ReportTest(CommandTest):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        os.chdir(self.folder)

    def report(self, *arguments, code=1, **options):
        """Returns the file and the messages."""
        out, err = self.zefill("report", *arguments, code=code, **options)
        self.assertEqual(out, "")
        (path,) = self.folder.glob("*.txt")
        self.assertTrue(err.endswith(f"The report is in {path.name}.\n"), err)
        text = path.read_text()
        path.unlink()
        self.assertIn(text.splitlines()[-1].removeprefix("Result: "), err)
        # A host may well be called "debian", which the report must be free to name as a system.
        private = re.sub(r"(?m)^  System .*", "", text)
        for name in getpass.getuser(), socket.gethostname(), str(Path.home()), str(ROOT):
            self.assertNotRegex(private, rf"(?<!\w){re.escape(name)}(?!\w)")
        return text, err


class NoUsableGpu(ReportTest):
    def machine(self, files):
        """The variables for a machine that has these files. One with no text has no permissions."""
        root = Path(tempfile.mkdtemp(dir=self.folder))
        others = {
            "sys/bus/pci/devices/0000:00:1f.3/uevent": "PCI_CLASS=40300\nPCI_ID=8086:7AD0\n",
            "sys/bus/pci/devices/0000:01:00.0/uevent": "PCI_CLASS=30000\nPCI_ID=10DE:2684\n",
        }
        for name, text in (others | files).items():
            path = root / name.replace("GPU", "sys/bus/pci/devices/0000:03:00.0")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else (text or "").encode())
            path.chmod(0 if text is None else 0o644)
        library = os.environ["FAKE_MACHINE_LIBRARY"]
        return {"FAKE_MACHINE": str(root), "LD_PRELOAD": library, "ZE_ENABLE_ALT_DRIVERS": None}

    def test_each_obstacle_is_named(self):
        bound = {"GPU/uevent": "DRIVER=xe\n" + GPU, "GPU/drm/renderD129/dev": ""}
        reachable = bound | {"dev/dri/renderD129": ""}
        other_driver = Path(os.environ["ZE_ENABLE_ALT_DRIVERS"]).read_bytes()
        for files, cause in [
            ({"GPU/uevent": GPU}, "no kernel driver has taken it"),
            ({"GPU/uevent": "DRIVER=vfio-pci\n" + GPU}, "its kernel driver, vfio-pci, offers no"),
            (bound, "/dev/dri/renderD129 cannot be opened: No such file"),
            (bound | {"dev/dri/renderD129": None}, "this user has no permission to open /dev/dri/"),
            (reachable, "Intel's Level Zero driver is not installed"),
            (
                reachable | {"libze_intel_gpu.so.1": other_driver},
                "Intel's Level Zero driver does not list it",
            ),
        ]:
            with self.subTest(cause):
                machine = self.machine(files)
                message = f"An Intel GPU (8086:e20b) is present, but {cause}"
                for text in self.report(**machine):
                    self.assertIn(message, text)
                    self.assertNotIn("Checks", text)
                for command in "demo", "devices":
                    out, err = self.zefill(command, **machine)
                    self.assertEqual((err.count("is present"), err.count(message)), (1, 1), err)
                    self.assertIn("runs on the emulator", out)

    def test_other_devices_are_not_taken_for_one(self):
        text = self.report(**self.machine({}))[0]
        self.assertIn("Neither Level Zero nor the PCI bus shows an Intel GPU", text)
        self.assertRegex(text, rf"System .*Linux {re.escape(os.uname().release)}")
        self.assertNotIn("is present", self.zefill("demo", **self.machine({}))[1])

    def test_the_emulator_is_refused_even_when_it_is_chosen(self):
        text = self.report()[0]
        self.assertIn("The driver in ZE_ENABLE_ALT_DRIVERS has no Intel GPU", text)
        self.assertNotIn("== Checks", text)

    def test_an_earlier_report_is_kept(self):
        Path("zefill-report.txt").write_text("earlier")
        self.assertIn("is in zefill-report-2.txt", self.zefill("report", code=1)[1])
        self.assertEqual(Path("zefill-report.txt").read_text(), "earlier")

    def test_the_output_can_be_named(self):
        self.assertIn("is in my gpu.txt", self.report("--output", "my gpu.txt")[1])
        self.assertIn("Result: ", self.zefill("report", "--output", "-", code=1)[0])
        err = self.zefill("report", "--output", "no/such.txt", code=1)[1]
        self.assertIn("cannot write no/such.txt", err)
        err = self.zefill("report", "--output", "/dev/full", code=1)[1]
        self.assertIn("cannot write", err)
        self.assertNotIn("The report is in", err)
        self.assert_refused(["report", "out.txt"], "unexpected 'out.txt'")
        self.assertEqual(os.listdir(), [])


def on(gpu):
    return {"under": [os.environ["ON_VIRTUAL"], gpu]}


def kernels_in_the_store():
    """By module, from the SPIR-V that the library embeds."""
    return {
        path.stem: set(
            re.findall(
                r'OpEntryPoint Kernel \S+ "(\w+)"', subprocess.getoutput(f"spirv-dis '{path}'")
            )
        )
        for path in Path(os.environ["KERNEL_STORE"]).glob("*.spv")
    }


def calls_that_append():
    """The exports that take a command list, as the compiler sees them."""
    takes_list = """template <class> const bool appends = false;
        template <class... Rest>
        const bool appends<ze_result_t(zefill_handle_t, ze_command_list_handle_t, Rest...)> = 1;"""
    names = (ROOT / "tests/adoption/exports.txt").read_text().split()
    prints = "".join(f'if (appends<decltype({name})>) puts("{name}");' for name in names)
    flags = ["-include", "stdio.h", "-include", "zefill/adapter.h", f"-I{ROOT}/include"]
    command = ["c++", *flags, "-idirafter", os.environ["LEVEL_ZERO_INCLUDE"], "-xc++", "-"]
    subprocess.run(command, input=f"{takes_list} int main() {{ {prints} }}", text=True, check=True)
    return {name.removeprefix("zefill_") for name in subprocess.getoutput("./a.out").split()}


class OnVirtual(ReportTest):
    def test_it_is_whole_and_says_that_the_gpu_is_virtual(self):
        text, err = self.report(**on(os.environ["GPU"]))
        unlaunched = re.findall(r"No check launched (\w+)", text)
        self.assertEqual(unlaunched, [], "each needs a row in src/cli/bench/groups.c")
        self.assertRegex(text, r"Result: Every operation and every kernel gave right .* is virtual")
        self.assertRegex(text, r"Kernel driver +(xe|i915) .*\n +Loader +loader 1\.\d+")
        self.assertRegex(text, r"GPU +Intel.*, VIRTUAL\n +Driver +build \d{5}")
        self.assertRegex(err, r"\[1/\d{3}\] ")

        checks = re.findall(r"(?m)^  (\w+) .{52,}? ((?:\w+ +)+)ok$", text.split("== Timings")[0])
        self.assertEqual({operation for operation, _ in checks}, calls_that_append())
        modules = re.findall(r"(?m)^  (\w+) +(?:native|SPIR-V) ", text)
        store = kernels_in_the_store()
        self.assertEqual({name for name in store if "_simd" not in name} - set(modules), set())
        kernels = set().union(*(store[module] for module in modules))
        self.assertEqual(kernels - {name for _, names in checks for name in names.split()}, set())
        self.assertIn(f"launched {len(kernels)} of their {len(kernels)} kernels", text)

        self.assertIn("Timings of the virtual GPU's interpreter", text)
        for row in "zero_out", r"zero_pad f16 nChw16c \w+", "normal bf16":
            self.assertRegex(text, rf"\n  {row} +[\d.]+ KiB( +[\d.]+){{6}}  ok")
        self.assertRegex(text, r"entries of 16 bytes .* [\d.]+ GB/s")


class OtherCommandsOnVirtual(CommandTest):
    def test_they_say_that_the_gpu_is_virtual(self):
        for command in ["demo"], ["devices"], ["bench", "--only", "pad"]:
            self.assertIn("This GPU is virtual", self.zefill(*command, **on(os.environ["GPU"]))[0])

    def test_the_benchmark_needs_no_options(self):
        report = json.loads(self.zefill("bench", "--json", **on(os.environ["GPU"]))[0])
        settings = [report[key] for key in ("virtual", "runs", "shrink", "flush")]
        self.assertEqual(settings, [True, 1, 4096, "none"])
        self.assertEqual({(row["status"], "us" in row) for row in report["rows"]}, {("ok", True)})


class AsHardware(ReportTest):
    """A copy of the command that cannot tell the virtual GPU from a real one."""

    def with_fault(self, fault, code=1):
        program = os.environ["ZEFILL_FAULTY"]
        return self.report(code=code, program=program, FAULT=fault, **on(os.environ["GPU"]))[0]

    def test_right_bytes_exit_with_0(self):
        text = self.with_fault("none", code=0)
        self.assertIn("Result: Every operation and every kernel gave right bytes on Intel", text)
        self.assertIn("medians of 2, each after a read", text)
        self.assertNotRegex(text, "(?i)virtual")
        pattern = (
            r"(?s)(\d+) compute units.* ([\d.]+) GB/s.\n  At 2000 MHz that is ([\d.]+) entries"
        )
        cores, gigabytes, entries = map(float, re.search(pattern, text).groups())
        self.assertAlmostEqual(entries, gigabytes / 16 / 2 / cores, delta=0.01)

    def test_one_wrong_byte_fails(self):
        text = self.with_fault("bytes")
        self.assertRegex(text, r"zero_out +4 KiB .* FAILED: byte 4096 is 0x00, not 0xa5")
        self.assertRegex(text, r"Result: FAILED. \d+ checks failed")

    def test_a_kernel_that_never_ran_fails(self):
        text = self.with_fault("unused kernel")
        self.assertIn("No check launched zero_batch.", text)
        self.assertIn("Result: INCOMPLETE", text)

    def test_a_wrong_gather_gives_no_rate(self):
        text = self.with_fault("gather")
        self.assertRegex(text, r"L1 ==\s+FAILED: the sums are wrong.\s+Result: FAILED")

    def test_a_lost_device_leaves_the_culprit_and_the_cause(self):
        self.assertRegex(
            self.with_fault("lost device"),
            r"zero_out +4 KiB +fill_\w+ +\nResult: FAILED.*zeCommandQueueSynchronize .* 0x70000001",
        )

    def test_a_gpu_that_is_not_there(self):
        self.assert_refused(["report", "--device", "7"], "no Intel GPU 7", **on(os.environ["GPU"]))
        self.assertEqual(os.listdir(), [])


if __name__ == "__main__":
    unittest.main()
