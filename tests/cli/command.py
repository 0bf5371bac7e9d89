"""Runs the command under test, which $ZEFILL names."""

import os
import subprocess
import unittest


class CommandTest(unittest.TestCase):
    def zefill(self, *arguments, code=0, stdin=b"", program=None, under=(), **variables):
        """Returns stdout and stderr. `under` is a command that runs it.
        A variable that is None is unset."""
        env = {key: value for key, value in (os.environ | variables).items() if value is not None}
        command = [*under, program or os.environ["ZEFILL"], *arguments]
        run = subprocess.run(command, input=stdin, env=env, capture_output=True, check=False)
        out, err = run.stdout.decode(), run.stderr.decode(errors="replace")
        self.assertEqual(run.returncode, code, f"{arguments}\n{out}{err}")
        return out, err

    def assert_refused(self, arguments, cause, **options):
        out, err = self.zefill(*arguments, code=2, **options)
        self.assertEqual(out, "")
        self.assertIn(cause, err)
