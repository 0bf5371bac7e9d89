"""The suite's own exit codes: what did not run must never look like a pass.

$CONFORMANCE is the program, and the environment gives it a device without sub-groups of 16."""

import os
import subprocess
import unittest


def run(*arguments):
    command = [os.environ["CONFORMANCE"], *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.returncode, done.stdout + done.stderr


class Frame(unittest.TestCase):
    def check(self, arguments, code, text):
        status, output = run(*arguments.split())
        self.assertEqual((status, text in output), (code, True), output)

    def test_a_pattern_that_matches_nothing_is_an_error(self):
        self.check("modes --test nosuchtest", 2, '"nosuchtest"')
        self.check("modes --test other_* --except nosuchtest", 2, '"nosuchtest"')
        self.check("modes --except *", 2, "no test to run")
        self.check("exit_open --test nosuchtest", 2, '"nosuchtest"')

    def test_what_the_device_lacks_is_a_skip_with_its_reason(self):
        self.check("modes", 77, "no sub-groups of 16")
        self.check("stores", 77, "no sub-groups of 16")
        self.check("modes exit_open", 77, "no sub-groups of 16")

    def test_what_is_left_out_is_named(self):
        self.check("modes --except launch_modes_*", 0, "Left out: launch_modes_of_the_device_run")


if __name__ == "__main__":
    unittest.main()
