"""Writes TAG(name) or ALIAS(name) for each format tag in oneDNN's dnnl_types.h."""

import re
import sys
from pathlib import Path


def main() -> None:
    header, output = map(Path, sys.argv[1:])
    code = re.sub(r"//.*", "", header.read_text())
    body = code[code.index("dnnl_format_tag_undef") : code.index("} dnnl_format_tag_t")]
    entries = re.findall(r"dnnl_(?!format_tag_)(\w+)\s*(=\s*dnnl_\w+)?", body)
    output.write_text(
        "".join(f"{'ALIAS' if target else 'TAG'}({name})\n" for name, target in entries)
    )


if __name__ == "__main__":
    main()
