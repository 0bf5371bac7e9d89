"""Runs a program under the loader's validation layer, and fails if the layer complains.

A parameter or lifetime error fails the call, and so the program. The leak checker only prints.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path


def main() -> int:
    # The loader carries on without a layer that it cannot find, so ld.so is asked what it loaded.
    with tempfile.TemporaryDirectory() as folder:
        run = subprocess.run(
            sys.argv[1:],
            env=os.environ | {"LD_DEBUG": "files", "LD_DEBUG_OUTPUT": f"{folder}/log"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        loaded = "".join(log.read_text() for log in Path(folder).iterdir())
    print(run.stdout)
    if run.returncode != 0:
        return run.returncode
    if not re.search(r"calling init: .*libze_validation_layer", loaded):
        print("The validation layer was not loaded.")
        return 1
    if "LEAK" in run.stdout:
        print("The leak checker found a leak.")
        return 1
    if os.environ.get("ZEL_ENABLE_BASIC_LEAK_CHECKER") and "zeContextCreate" not in run.stdout:
        print("The leak checker printed no report, so it did not run.")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
