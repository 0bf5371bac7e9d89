"""Each way to get zefill, as far as a client that runs the three operations on the emulator."""

import os
import shlex
import shutil
import unittest
from pathlib import Path

from outside import HERE, ROOT, Outside, dynamic_entries, exports, main, need, needs, run

# A route must find its own library and emulator, not those of the build under test.
BUILT_EMULATOR = os.environ.pop("ZE_ENABLE_ALT_DRIVERS")
os.environ.pop("LD_LIBRARY_PATH", None)
QUICK = ["-Doptimization=0", "-Ddebug=false"]
ZSTD_MAGIC = bytes.fromhex("28b52ffd")


def path_without(program, folder):
    """Fills `folder` with links to every other program on PATH."""
    folder.mkdir()
    for entry in os.get_exec_path():
        for found in Path(entry).absolute().glob("*"):
            if not found.name.startswith(program) and not os.path.lexists(folder / found.name):
                (folder / found.name).symlink_to(found)
    return folder


class Route(Outside):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        need("cc", "c++", "pkg-config", "readelf")
        cls.client = shutil.copytree(HERE / "client", cls.work / "client")

    def check_client(self, program, emulator, kind, **variables):
        self.assertEqual("libzefill.so.2" in dynamic_entries(program, "NEEDED"), kind == "shared")
        output = run(program, ZE_ENABLE_ALT_DRIVERS=emulator, **variables)
        self.assertIn("three operations are right", output)


class InstalledTree:
    """The tests of a tree at `prefix`, which is not where it was meant to be."""

    zstd = frozenset()

    def check_plugin(self, plugin):
        self.assertEqual((exports(plugin), needs(plugin)), ({"plugin_open"}, self.zstd))

    def pkg_config(self, *query):
        (file,) = self.prefix.rglob("zefill.pc")
        return shlex.split(run("pkg-config", *query, "zefill", PKG_CONFIG_PATH=file.parent))

    def check_installed_client(self, program, emulator, kind, **variables):
        self.assertTrue(Path(emulator).resolve().is_relative_to(self.prefix), emulator)
        self.check_client(program, emulator, kind, **variables)

    def test_pkg_config(self):
        (libdir,) = self.pkg_config("--variable=libdir")
        (emulator,) = self.pkg_config("--variable=emulator")
        static = self.pkg_config("--cflags", "--libs", "--static")
        flags = {
            "shared": self.pkg_config("--cflags", "--libs"),
            "static": [flag.replace("-lzefill", "-l:libzefill.a") for flag in static],
        }
        for compiler, language in (("cc", "c"), ("c++", "c++")):
            for kind in flags:
                with self.subTest(language=language, kind=kind):
                    program, source = self.work / f"{language}-{kind}", self.client / "client.c"
                    run(compiler, "-x", language, source, "-o", program, *flags[kind])
                    self.check_installed_client(program, emulator, kind, LD_LIBRARY_PATH=libdir)
        plugin = self.work / "plugin.so"
        run("cc", "-shared", "-fPIC", self.client / "plugin.c", "-o", plugin, *flags["static"])
        self.check_plugin(plugin)

    def test_cmake(self):
        need("cmake")
        for language in ("C", "CXX"):
            build = self.work / f"cmake-{language}"
            options = [f"-DLANGUAGE={language}", f"-DCMAKE_PREFIX_PATH={self.prefix}"]
            run("cmake", "-G", "Ninja", "-S", self.client, "-B", build, *options)
            run("cmake", "--build", build)
            self.check_plugin(build / "libplugin.so")
            emulator = (build / "emulator.txt").read_text()
            for kind in ("shared", "static"):
                with self.subTest(language=language, kind=kind):
                    self.check_installed_client(build / kind, emulator, kind)

    def test_command(self):
        command = self.prefix / "bin/zefill"
        self.assertIn(f"=> {self.prefix}/", run("ldd", command))
        self.assertIn(self.pkg_config("--modversion")[0], run(command, "--version"))
        self.assertIn("Level Zero emulator", run(command, "devices"))


class Tarball(InstalledTree, Route):
    """From `meson dist`, built with no ocloc, installed, and then moved."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        checkout, source = cls.snapshot(), cls.work / "source"
        run("meson", "setup", "build", *QUICK, "-Dauto_features=disabled", cwd=checkout)
        run("meson", "dist", "-C", "build", "--no-tests", "--formats=gztar", cwd=checkout)
        (tarball,) = checkout.glob("build/meson-dist/zefill-*.tar.gz")
        source.mkdir()
        run("tar", "--extract", "--strip-components=1", "--file", tarball, cwd=source)
        shutil.rmtree(checkout)

        plain = {"cwd": source, "PATH": path_without("ocloc", cls.work / "path")}
        cls.summary = run("meson", "setup", "build", "--prefix", cls.work / "first", **plain)
        # The tests have configured without ocloc. Compiling them would take most of the time.
        run("meson", "configure", "build", "-Dtests=disabled", **plain)
        run("meson", "install", "-C", "build", **plain)
        shutil.rmtree(source)
        cls.prefix = cls.work / "moved/elsewhere"
        cls.prefix.parent.mkdir()
        (cls.work / "first").rename(cls.prefix)

    def test_there_was_no_ocloc(self):
        self.assertIn("Program ocloc found: NO", self.summary)

    def test_the_library_embeds_every_native_binary(self):
        (library,) = self.prefix.rglob("libzefill.so.2")
        contents = library.read_bytes()
        stores = list(ROOT.glob("spirv/*.zst"))
        self.assertTrue(stores)
        for path in stores:
            for frame in path.read_bytes().split(ZSTD_MAGIC):
                self.assertTrue(frame in contents, path.name)


class Debian(InstalledTree, Route):
    """The packages, unpacked into a folder."""

    zstd = frozenset({"libzstd.so.1"})

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        need("dpkg-buildpackage", "dh")
        checkout, cls.debs = cls.snapshot(), cls.work / "debs"
        run(
            checkout / "scripts/build-deb", cls.debs, *QUICK, DEB_BUILD_OPTIONS="noopt noautodbgsym"
        )
        shutil.rmtree(checkout)
        for package in cls.debs.iterdir():
            run("dpkg-deb", "--extract", package, cls.work / "root")
        cls.prefix = cls.work / "root/usr"

    def test_the_library_depends_on_libc_and_zstd(self):
        (package,) = self.debs.glob("libzefill2_*.deb")
        depends = run("dpkg-deb", "--field", package, "Depends").split(",")
        self.assertEqual({entry.split()[0] for entry in depends}, {"libc6", "libzstd1"})


class Subproject(Route):
    def test_from_a_git_url(self):
        wrap = f"[wrap-git]\nurl = {self.snapshot().as_uri()}\nrevision = HEAD\n"
        (self.client / "subprojects").mkdir()
        (self.client / "subprojects/zefill.wrap").write_text(wrap)
        build = self.work / "build"
        options = ["-Dzefill:targets=acm-g10,bmg-g21"]
        run("meson", "setup", build, self.client, "--force-fallback-for=zefill", *options)
        run("meson", "compile", "-C", build)
        self.check_client(build / "client", BUILT_EMULATOR, "shared")

        files = (path for path in (build / "subprojects").rglob("*") if not path.is_symlink())
        programs = [path.name for path in files if path.is_file() and os.access(path, os.X_OK)]
        self.assertEqual([name.split(".")[0] for name in programs], ["libzefill"])
        self.assertEqual(run("meson", "introspect", "--tests", build).strip(), "[]")

        run("meson", "configure", build, "-Dzefill:default_library=static")
        run("meson", "compile", "-C", build)
        self.check_client(build / "client", BUILT_EMULATOR, "static")

        run("meson", "configure", build, "-Dzefill:families=zero_out")
        run("meson", "compile", "-C", build)
        with self.assertRaisesRegex(AssertionError, "lacks the kernels of zero_pad"):
            self.check_client(build / "client", BUILT_EMULATOR, "static")


class Wraps(InstalledTree, Route):
    """With cmocka and Level Zero from subprojects/, offline."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cache = "subprojects/packagecache"
        if len(list(ROOT.glob(f"{cache}/*.tar.*"))) < len(list(ROOT.glob("subprojects/*.wrap"))):
            raise unittest.SkipTest(f"{cache} lacks the tarballs; scripts/fetch-wraps gets them")
        checkout, cls.prefix = cls.snapshot(), cls.work / "moved"
        shutil.copytree(ROOT / cache, checkout / cache)
        options = ["--wrap-mode=nodownload", "--force-fallback-for=cmocka,libze_loader"]
        options += ["-Dwerror=true", "-Dtests=enabled", f"--prefix={cls.work}/first"]
        cls.build = cls.work / "build"
        run("meson", "setup", cls.build, checkout, *QUICK, *options)
        run("meson", "compile", "-C", cls.build, "test_dlpack", "zefill:executable")
        cls.cmocka_output = run(cls.build / "tests/adoption/test_dlpack")
        cls.cmocka_needs = dynamic_entries(cls.build / "tests/adoption/test_dlpack", "NEEDED")
        run("meson", "configure", cls.build, "-Dtests=disabled", "-Dexamples=disabled")
        run("meson", "install", "-C", cls.build)
        shutil.rmtree(cls.build)
        (cls.work / "first").rename(cls.prefix)

    def test_cmocka_is_the_wrapped_one(self):
        self.assertIn("[       OK ]", self.cmocka_output)
        self.assertNotIn("libcmocka.so.0", self.cmocka_needs)

    def test_the_loader_is_the_wrapped_one(self):
        self.assertIn(
            f"libze_loader.so.1 => {self.prefix}/", run("ldd", self.prefix / "bin/zefill")
        )


if __name__ == "__main__":
    main()
