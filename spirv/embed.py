"""Turns a module's binaries into C."""

import hashlib
from array import array
from collections import Counter
from collections.abc import Sequence


def pack(data: bytes) -> tuple["array[int]", "array[int]"]:
    """The words and codes that unpack() in src/lib/device/module.c reads. Binaries for related GPUs
    share most halves of their instructions, so this leaves about a third."""
    words = array("Q", data + bytes(-len(data) % 8))
    common = [word for word, _ in Counter(words).most_common(0xFFFF)]
    codes = {word: code for code, word in enumerate(common, 1)}
    rare = [word for word in words if word not in codes]
    table = array("Q", [len(common) + 1, *common, *rare])
    return table, array("H", (codes.get(word, 0) for word in words))


def c_array(name: str, data: Sequence[int], bits: int = 8) -> str:
    rows = (",".join(map(str, data[at : at + 64])) for at in range(0, len(data), 64))
    return f"static _Alignas(8) const uint{bits}_t {name}[] = {{\n" + ",\n".join(rows) + "};\n"


def c_source(name: str, spirv: bytes, native: bytes | None, packed: bool) -> str:
    """Defines the module's struct binaries of src/lib/device/module.h."""
    text = '#include "device/module.h"\n' + c_array("spirv", spirv)
    fields = ".spirv = spirv, .spirv_bytes = sizeof spirv"
    fields += f", .spirv_hash = 0x{hashlib.sha256(spirv).hexdigest()[:16]}ULL"
    if native:
        fields += f", .native = native, .native_bytes = {len(native)}"
        if packed:
            table, codes = pack(native)
            native = table.tobytes()
            text += c_array("codes", codes, 16)
            fields += ", .codes = codes"
        text += c_array("native", native)
    return f"{text}const struct binaries zf_binaries_{name} = {{{fields}}};\n"
