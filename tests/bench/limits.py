"""Reads limits.txt, for scripts/intel-counts and compare.py."""

from pathlib import Path

TABLE = Path(__file__).with_name("limits.txt")


def read_limits(kind: str) -> list[list[str]]:
    """The cells of the rows that are "counted", or "timed"."""
    lines = [line for line in TABLE.read_text().splitlines() if line and not line.startswith("#")]
    rows = [[cell.strip() for cell in line.split("|")] for line in lines]
    if strays := [row for row in rows if row[0] not in ("counted", "timed")]:
        raise ValueError(f"{TABLE}: a row starts with '{strays[0][0]}', not counted or timed")
    return [row[1:] for row in rows if row[0] == kind]
