"""The files that scripts/test-windows has built."""

import os
from pathlib import Path

BUILD = Path(os.environ["BUILD"])
MINGW_DLL = BUILD / "src/lib/libzefill-2.dll"
CLANG_CL_DLL = BUILD.parent / "build-clang-cl/zefill-2.dll"
COMMAND = BUILD / "src/cli/zefill.exe"
EMULATOR = BUILD / "src/emulator/libze_emulator.dll"
