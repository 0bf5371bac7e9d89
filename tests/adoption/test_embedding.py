"""The library inside another project's CMake build. Meson passes the paths of its own build."""

import os
import re
import shutil
from pathlib import Path

from outside import HERE, ROOT, Outside, exports, main, need, needs, run

BUILD = Path(os.environ["BUILD"])
os.environ.pop("LD_LIBRARY_PATH", None)  # or the programs would load the library of that build
OPEN_WITH_NO_LOADER = """
#include <stdio.h>
#include <zefill/zefill.h>
int main(void) {
    zefill_handle_t zefill;
    printf("%x ", zefill_open(NULL, NULL, NULL, &zefill));
    puts(zefill_last_error());
}"""


def build(source, folder, *options):
    run("cmake", "-G", "Ninja", "-S", source, "-B", folder, *options)
    run("cmake", "--build", folder)


class Example(Outside):
    """examples/embedded, from a git URL."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        need("cmake", "nm", "readelf")
        source = shutil.copytree(ROOT / "examples/embedded", cls.work / "with space")
        url = cls.snapshot().as_uri()
        # Some toolchains do not drop an unused library by themselves.
        linking = "-DCMAKE_SHARED_LINKER_FLAGS=-Wl,--no-as-needed"
        build(source, source / "b", f"-DZEFILL_URL={url}", "-DCMAKE_BUILD_TYPE=Release", linking)
        cls.app, cls.runtime = source / "b/app", source / "b/libruntime.so"

    def test_nothing_leaks(self):
        declared = re.findall(
            r"(runtime_\w+)\(", (ROOT / "examples/embedded/runtime.h").read_text()
        )
        self.assertEqual(exports(self.runtime), set(declared))
        self.assertEqual({name.split(".")[0] for name in needs(self.runtime)}, {"libdnnl"})

    def test_zeroing_for_every_gpu_takes_under_800_kb(self):
        self.assertLess(self.runtime.stat().st_size, 800_000)

    def test_it_starts_with_no_loader(self):
        """An empty file of that name is found first, and cannot be loaded."""
        (self.work / "libze_loader.so.1").touch()
        self.assertEqual(
            run(self.app, LD_LIBRARY_PATH=self.work),
            "13312 of the image's 16384 bytes are padding\nno GPU: Level Zero is not installed\n",
        )

    def test_on_the_emulator(self):
        self.assertIn("with 0 wrong bytes", run(self.app))

    def test_on_the_virtual_gpu(self):
        if absence := os.environ["VIRTUAL_ABSENCE"]:
            self.skipTest(absence)
        output = run(BUILD / "tests/virtual/on-virtual", "arc-a770", self.app)
        self.assertIn("with 0 wrong bytes", output)


class Subdirectory(Outside):
    """Both targets, with the forms that MSVC takes, under a parent whose flags are unkind."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        need("cmake", "nm", "readelf")
        flags = "-O1 -ffast-math -fvisibility=hidden -DZEFILL_PORTABLE -Wall -Wpedantic -Werror"
        options = ["-DLANGUAGE=C", f"-DZEFILL_SOURCE={ROOT}", f"-DCMAKE_C_FLAGS={flags}"]
        build(HERE / "client", cls.work, *options)
        cls.library = cls.work / "zefill/libzefill.so.2"

    def test_an_application_gets_the_loader(self):
        for kind in ("shared", "static"):
            self.assertIn("three operations are right", run(self.work / kind))

    def test_it_is_mesons_library(self):
        mesons = BUILD / "src/lib/libzefill.so.2"
        self.assertEqual(exports(self.library), exports(mesons))
        self.assertEqual(self.library.resolve().name, mesons.resolve().name)
        self.assertEqual(needs(self.library), set())
        if os.environ["EMBEDS_BY_DEFAULT"] != "true":
            self.skipTest("this build's options change what it embeds")
        ours, theirs = self.work / "zefill/embedded.c", BUILD / "spirv/embedded.c"
        self.assertTrue(ours.read_bytes() == theirs.read_bytes())

    def test_the_portable_forms_give_the_pinned_values(self):
        program = BUILD / "tests/conformance/zefill-pinned-values"
        self.assertIn(str(self.library), run("ldd", program, LD_LIBRARY_PATH=self.library.parent))
        self.assertIn("OK ] values_are_pinned", run(program, LD_LIBRARY_PATH=self.library.parent))

    def test_open_names_the_missing_loader(self):
        source, program = self.work / "open.c", self.work / "open"
        source.write_text(OPEN_WITH_NO_LOADER)
        run("cc", source, f"-I{ROOT}/include", self.library, "-o", program)
        output = run(program, LD_LIBRARY_PATH=self.library.parent)
        self.assertRegex(output, r"^70020000.* has not loaded .* libze_loader\.so\.1")


class Options(Outside):
    def configure(self, *options):
        need("cmake")
        build(HERE / "client", self.work, "-DLANGUAGE=C", f"-DZEFILL_SOURCE={ROOT}", *options)

    def test_an_absent_family_is_refused_by_its_option(self):
        self.configure("-DZEFILL_FAMILIES=zero_out,zero_pad", "-DZEFILL_NATIVE=OFF")
        refusal = r"zefill_fill_random.*\n.* kernels of random: .*`families`.* ZEFILL_FAMILIES"
        with self.assertRaisesRegex(AssertionError, refusal):
            run(self.work / "static")

    def test_a_wrong_name_lists_the_right_ones(self):
        with self.assertRaisesRegex(AssertionError, r"(?s)no family named 'zero';.*zero_out"):
            self.configure("-DZEFILL_FAMILIES=zero")


if __name__ == "__main__":
    main()
