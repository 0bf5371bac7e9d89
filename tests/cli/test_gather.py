"""The committed gather.spv is what gather.cl gives. Usage: test_gather.py OCLOC SOURCE FLAGS..."""

import subprocess
import sys
import tempfile
from pathlib import Path

ocloc, source, flags = sys.argv[1], Path(sys.argv[2]).resolve(), sys.argv[3:]
with tempfile.TemporaryDirectory() as folder:
    version = Path(folder, "OCL_DRIVER_VERSION")
    if ocloc:
        subprocess.run([ocloc, "query", version.name], cwd=folder, check=True)
    if not ocloc or not version.read_text().startswith("22.43."):
        print("gather.spv is made by ocloc 22.43, and other versions give other bytes")
        sys.exit(77)
    subprocess.run([ocloc, *flags, "-file", source], cwd=folder, check=True)
    if Path(folder, "gather.spv").read_bytes() != source.with_suffix(".spv").read_bytes():
        sys.exit("gather.spv is stale; gather.cl has the command that makes it")
# It is the newest version that the oldest driver takes.
subprocess.run(["spirv-val", "--target-env", "spv1.2", source.with_suffix(".spv")], check=True)
