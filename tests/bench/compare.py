#!/usr/bin/env python3
"""Runs `zefill bench`, times the peers of peers.py on the same NVIDIA GPU, and prints the
headline rows in Markdown. Other options, such as --only GROUPS, go to `zefill bench`.

The exit code is 1 if a result was wrong, a figure could not be taken, or a ratio passed its limit
in limits.txt. The limits are for full sizes on an NVIDIA GPU, and are checked only there."""

import argparse
import json
import statistics
import subprocess
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from limits import read_limits
from peers import Peers, Report, Row, peers_of

# The groups that run, each with patterns for the names of the rows that are printed.
HEADLINES = {
    "zero": ["*B"],
    "pattern": ["4-byte *", "12-byte *", "255-byte *"],
    "random": [
        "bits s32",
        "* f32",
        "* bf16",
        "bernoulli bool",
        "normal f64",
        "*-bit draws",
        "*, offset 1",
    ],
    "pad": ["*"],
    "cliffs": ["* u4 BA16a64b4a *", "* f32 ab *", "* f32 nchw *"],
    "layouts": ["normal f32 *", "normal bf16 *", "default s8 *", "default u4 ba *"],
    "models": ["*"],
    "serving": ["*"],
}
PEER_NAMES = {
    "memset": "cudaMemset",
    "curand": "cuRAND",
    "kernel": "cuRAND kernel",
    "torch": "PyTorch",
}
OVER_FLAT = "Time / flat"
RATIOS = [*(f"Speed / {name}" for name in PEER_NAMES.values()), OVER_FLAT]


def time_peers(report: Report) -> Iterator[str]:
    """Adds the peers' times to the rows, and yields what went wrong."""
    work = [(peer, row) for row in report["rows"] if "us" in row for peer in peers_of(row)]
    if not work:
        return
    try:
        cuda = Peers(report)
    except (OSError, RuntimeError, subprocess.CalledProcessError) as error:
        yield f"CUDA did not start, and --no-peers does without it: {error}"
        return
    for peer, row in work:
        try:
            row[f"{peer}_us"] = getattr(cuda, peer)(row)
        except Exception as error:  # noqa: BLE001 (one failure must not lose the other figures)
            yield f"{PEER_NAMES[peer]} for {row['name']}: {error}"
    report["torch_version"] = cuda.torch_version


def ratios_of(row: Row) -> dict[str, float]:
    if "us" not in row:
        return {}
    speeds = {
        f"Speed / {name}": row[f"{peer}_us"] / row["us"]
        for peer, name in PEER_NAMES.items()
        if f"{peer}_us" in row
    }
    return speeds | {OVER_FLAT: row["us"] / row["flat_us"]}


def with_mean_of_pad(rows: list[Row]) -> list[Row]:
    pads = [row for row in rows if row["group"] == "pad" and "us" in row]
    if not pads:
        return rows
    mean = {key: statistics.geometric_mean(row[key] for row in pads) for key in ("us", "flat_us")}
    end = rows.index(pads[-1]) + 1
    return [*rows[:end], {"group": "pad", "name": "geometric mean", **mean}, *rows[end:]]


def passed_limits(rows: list[Row], must_check_all: bool) -> Iterator[str]:
    for group, pattern, ratio, limit in read_limits("timed"):
        figures = [
            (row["name"], ratios_of(row)[ratio])
            for row in rows
            if row["group"] == group and fnmatchcase(row["name"], pattern)
            if ratio in ratios_of(row)
        ]
        if must_check_all and not figures:
            yield f"{group}, {pattern}: there is no figure for {ratio}"
        for name, figure in figures:
            if figure > float(limit) if ratio == OVER_FLAT else figure < float(limit):
                yield f"{group}, {name}: {ratio} is {figure:.2f}, past its limit of {limit}"


def print_table(report: Report, rows: list[Row]) -> None:
    torch = f", with PyTorch {report['torch_version']}" if report.get("torch_version") else ""
    print(
        f"zefill {report['version']}, timed on {report['device']}{torch}. Each time is a median of "
        f"{report['runs']}, and the smallest launch takes {report['empty_us']:.1f} us. Flat is "
        f"zefill's flat fill of the {report['write_unit_bytes']}-byte units that a row stores to.\n"
    )
    columns = ["Group", "Work", "us", "GB/s", "Launches", *RATIOS]
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for row in rows:
        patterns = HEADLINES.get(row["group"], ["*"])
        if (ratios := ratios_of(row)) and any(fnmatchcase(row["name"], each) for each in patterns):
            cells = [row["group"], row["name"], f"{row['us']:,.1f}"]
            cells += [f"{row[key]:,.0f}" if key in row else "" for key in ("gbps", "launches")]
            cells += [f"{ratios[name]:.2f}" if name in ratios else "" for name in RATIOS]
            print(f"| {' | '.join(cells)} |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--zefill", default="zefill", metavar="PATH", help="the zefill command")
    parser.add_argument("--json", type=Path, metavar="OUT", help="where to write all figures")
    parser.add_argument("--no-peers", action="store_true", help="time nothing with CUDA")
    options, others = parser.parse_known_args()
    has_chosen = any(word.startswith(("--only", "--problems")) for word in others)
    groups = [] if has_chosen else ["--only", ",".join(HEADLINES)]
    command = [options.zefill, "bench", "--json", "--no-driver-fill", *groups, *others]
    try:
        if options.json:
            options.json.touch()  # so that a bad path shows before the run
        bench = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    except OSError as error:
        parser.error(str(error))
    if not bench.stdout.endswith("]}\n"):
        sys.exit(f"{bench.stdout}zefill bench ended early, with status {bench.returncode}")

    report = json.loads(bench.stdout)
    faults = [
        f"{row['group']}, {row['name']}: {row['reason']}"
        for row in report["rows"]
        if row["status"] == "failed"
    ]
    if not options.no_peers:
        faults += time_peers(report)
    if options.json:
        options.json.write_text(json.dumps(report, indent=1) + "\n")
    rows = with_mean_of_pad(report["rows"])
    print_table(report, rows)
    if "NVIDIA" in report["device"] and report["shrink"] == 1:
        faults += passed_limits(rows, must_check_all=not others and not options.no_peers)
    else:
        print("\nNo limit was checked: they are for full sizes on an NVIDIA GPU.")
    for fault in faults:
        print(f"FAILED: {fault}", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
