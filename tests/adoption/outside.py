"""What the tests need to act as a user does, in a folder outside the checkout."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
Word = str | Path


def run(*command: Word, cwd: Path | None = None, **variables: Word) -> str:
    """The standard output of a command that must succeed."""
    env = os.environ | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, check=False)
    if done.returncode:
        line = shlex.join(map(str, command))
        raise AssertionError(f"status {done.returncode}: {line}\n{done.stdout}{done.stderr}")
    return done.stdout


def need(*tools: str) -> None:
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        raise unittest.SkipTest(f"not on PATH: {', '.join(missing)}")


def dynamic_entries(binary: Path, tag: str) -> set[str]:
    """The values of one kind, such as NEEDED, in an ELF file's dynamic section."""
    return set(re.findall(rf"\({tag}\).*\[(.*)\]", run("readelf", "--dynamic", binary)))


def needs(binary: Path) -> set[str]:
    """Its needed libraries. Not counted are glibc, which has several files, and a sanitizer's."""
    system = r"libc\.|ld-linux|libpthread|libdl|lib\w+san\."
    return {name for name in dynamic_entries(binary, "NEEDED") if not re.match(system, name)}


def exports(library: Path, table: str = "--dynamic") -> set[str]:
    listing = run("nm", "--defined-only", "--extern-only", table, library)
    return set(re.findall(r"^\w+ [^A] (\S+)", listing, re.MULTILINE))


class Outside(unittest.TestCase):
    """Has a folder, `work`, that lasts as long as its class's tests."""

    work: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.work = Path(tempfile.mkdtemp(prefix="zefill-")).resolve()
        cls.addClassCleanup(shutil.rmtree, cls.work)

    @classmethod
    def snapshot(cls) -> Path:
        """A new git repository whose one commit is the working tree, uncommitted files too."""
        need("git", "meson", "ninja")
        if not (ROOT / ".git").exists():
            raise unittest.SkipTest("the source tree is not a git checkout")
        copy = cls.work / "zefill"
        names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
        for name in names.split("\0"):
            if (ROOT / name).is_file():
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, copy / name)
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost"]
        for step in ("init", "add --all", "commit --message=Snapshot"):
            run(*git, *step.split(), cwd=copy, GIT_CONFIG_GLOBAL=os.devnull)
        return copy


def main() -> None:
    """Runs the classes named on the command line, and tells Meson if any test skipped."""
    # Set by a git hook, these would turn every git command to the checkout.
    for name in ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"):
        os.environ.pop(name, None)
    result = unittest.main(exit=False, verbosity=2).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)
