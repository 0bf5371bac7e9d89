"""Runs a program under the loader's validation layer, and fails if the layer complains.

A parameter or lifetime error fails the call, and so the program. The leak checker only prints.
"""

import os
import subprocess
import sys


def main() -> int:
    run = subprocess.run(
        sys.argv[1:], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )
    print(run.stdout)
    if run.returncode != 0:
        return run.returncode
    if "LEAK" in run.stdout:
        print("The leak checker found a leak.")
        return 1
    if os.environ.get("ZEL_ENABLE_BASIC_LEAK_CHECKER") and "zeContextCreate" not in run.stdout:
        print("The leak checker printed no report, so it did not run.")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
