#!/usr/bin/env python3
"""Runs `zefill bench`, times cudaMemset, cuRAND and PyTorch on the same NVIDIA GPU, and prints each
speed target with its ratio. Other options, such as --only GROUPS, go to `zefill bench`.

The exit code is 1 if a result was wrong or a figure could not be taken, whatever the ratios."""

import argparse
import contextlib
import dataclasses
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import targets
from peers import CURAND_CALLS, TORCH_CALLS, Peers

Report = dict[str, Any]


def run_zefill(command: list[str]) -> Report:
    progress = [] if sys.stderr.isatty() else ["--quiet"]
    run = subprocess.run(command + progress, stdout=subprocess.PIPE, text=True, check=False)
    if not run.stdout.startswith("{"):
        sys.exit(run.stdout or run.returncode)
    # Rows are written whole as they finish, so a run that died only lacks its closing brackets.
    report: Report = json.loads(run.stdout if run.stdout.endswith("]}\n") else run.stdout + "]}")
    report["command"] = " ".join(["zefill", *command[1:]])
    report["errors"] = [f"zefill bench exited with {run.returncode}"] if run.returncode else []
    return report


@contextlib.contextmanager
def surviving(report: Report, what: str) -> Iterator[None]:
    """One peer's failure, of whatever kind, must not lose the other figures."""
    try:
        yield
    except Exception as error:  # noqa: BLE001
        report["errors"].append(f"{what}: {error}"[:200])


def time_peers(report: Report) -> None:
    peers = Peers(report)
    report["peer_device"] = peers.device
    if peers.device not in report["device"]:
        raise RuntimeError(f"zefill ran on {report['device']}, but CUDA has {peers.device}")
    with surviving(report, "empty kernel"):
        report["cuda_empty_us"] = peers.empty_kernel()
        report["cuda_memset_16_bytes_us"] = peers.memset({"bytes": 16, "misalignment": 0})

    timed = [row for row in report["rows"] if "us" in row]
    random = [row for row in timed if row["group"] == "random"]
    for peer, rows in [
        ("memset", timed),
        ("curand", [row for row in random if row["name"] in CURAND_CALLS]),
        ("torch", [row for row in random if row["name"] in TORCH_CALLS]),
    ]:
        for row in rows:
            with surviving(report, f"{peer} for {row['name']}"):
                row[f"{peer}_us"] = getattr(peers, peer)(row)


def figure(value: float | None, decimals: int = 1) -> str:
    return "-" if value is None else f"{value:.{decimals}f}"


def print_summary(report: Report, results: list[targets.Target]) -> None:
    print(f"{report['device']}; medians of {report['runs']} in us; flush: {report['flush']}")
    print(
        f"Smallest launch: zefill {figure(report['empty_us'], 2)}, empty CUDA kernel "
        f"{figure(report.get('cuda_empty_us'), 2)}, "
        f"cudaMemset {figure(report.get('cuda_memset_16_bytes_us'), 2)}"
    )
    rates = {(row["group"], row["name"]): row.get("gbps") for row in report["rows"]}
    group = None
    for target in results:
        if target.group != group:
            group = target.group
            ratio = "speed" if target.is_minimum else "time"
            print(f"{group:<37}{'zefill':>8}{'GB/s':>6} {'against':<19}{ratio:>6} target")
        bound = f"{'>=' if target.is_minimum else '<='}{target.bound:.3g}" if target.bound else ""
        print(
            f" {target.name:<36}{figure(target.us):>8}"
            f"{figure(rates.get((group, target.name)), 0):>6} {target.other:<10}"
            f"{figure(target.other_us):>9}{figure(target.ratio, 3):>7} {bound:<7}"
            f"{target.verdict} {target.note}".rstrip()
        )
    if any(target.group == "pad" for target in results):
        print("Each pad shape's target is oneDNN's time over the floor, as recorded on an H200.")
    problems = [
        f"{row['status']}: {row['group']} {row['name']}: {row.get('reason')}"
        for row in report["rows"]
        if row["status"] != "ok"
    ] + report["errors"]
    for problem in problems[:12]:
        print(problem[:200])
    if len(problems) > 12:
        print(f"and {len(problems) - 12} more problems")
    verdicts = [target.verdict for target in results if target.bound]
    print(f"{verdicts.count('met')} of {len(verdicts)} targets met")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--zefill", default="zefill", metavar="PATH", help="the zefill command")
    parser.add_argument("--json", type=Path, metavar="OUT", help="where to write all figures")
    options, bench_options = parser.parse_known_args()

    def save() -> None:
        if options.json:
            options.json.write_text(json.dumps(report, indent=1) + "\n")

    try:
        report = run_zefill([options.zefill, "bench", "--json", *bench_options])
        save()
    except OSError as error:
        parser.error(str(error))
    with surviving(report, "peers"):
        time_peers(report)
    results = list(targets.evaluate(report))
    report["targets"] = [dataclasses.asdict(target) for target in results]
    save()
    print_summary(report, results)
    return 1 if report["errors"] else 0


if __name__ == "__main__":
    sys.exit(main())
