#!/usr/bin/env python3
"""Runs `zefill bench`, times cudaMemset, cuRAND and PyTorch on the same NVIDIA GPU, and prints each
speed target with its ratio. Other options, such as --only GROUPS and --match TEXT, go to
`zefill bench`. CUDA is used only for the groups zero, pattern, random and draws.

The exit code is 1 if a result was wrong or a figure could not be taken, whatever the ratios."""

import argparse
import contextlib
import dataclasses
import json
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import peers
import targets
from targets import Report, Row, Target

PROGRESS = re.compile(r"\[(\d+)/(\d+)\] ([\w-]+): (.*)")
MAX_CRASHES = 5
SILENCE_LIMIT_S = 90  # the first use of a module compiles it
FULL_SUMMARY_ROWS = 80


def lines_of(command: list[str]) -> Iterator[str]:
    """Both outputs of a program, which is killed if it falls silent."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        assert process.stdout
        while True:
            watchdog = threading.Timer(SILENCE_LIMIT_S, process.kill)
            watchdog.start()
            line = process.stdout.readline()
            watchdog.cancel()
            if not line:
                break
            yield line.decode(errors="replace").rstrip()
    if process.returncode < 0:
        yield f"killed by signal {-process.returncode}"


def run_zefill(command: list[str], report: Report, save: Callable[[], None]) -> None:
    """Adds each row to the report as it comes. After a crash it starts again at the next row."""
    first = 1
    for _ in range(MAX_CRASHES):
        running = None
        messages: list[str] = []
        for line in lines_of([*command, "--from", str(first)]):
            if line.startswith('{"version"'):
                report |= json.loads(line + "]}") | {"rows": report["rows"]}
            elif line.startswith(("  {", ", {")):
                report["rows"].append(json.loads(line[2:]))
                running = None
                save()
            elif progress := PROGRESS.fullmatch(line):
                running, messages = progress, []
            elif line == "]}":
                return
            else:
                messages.append(line)
        reason = "; ".join(messages[-3:])
        if not running:
            report["errors"].append("\n".join(messages) or "zefill bench ended early")
            return
        number, count, group, name = running.groups()
        report["rows"].append({"group": group, "name": name, "status": "failed", "reason": reason})
        if number == count:
            return
        first = int(number) + 1
    report["errors"].append(f"gave up after {MAX_CRASHES} crashes")


@contextlib.contextmanager
def surviving(report: Report, what: str) -> Iterator[None]:
    """One peer's failure, of whatever kind, must not lose the other figures."""
    try:
        yield
    except Exception as error:  # noqa: BLE001
        report["errors"].append(f"{what}: {error}"[:200])


def time_peers(report: Report, save: Callable[[], None]) -> None:
    work = [(peer, row) for row in report["rows"] if "us" in row for peer in peers.peers_of(row)]
    if not work:
        return
    cuda = peers.Peers(report)
    report["peer_device"] = cuda.device
    if cuda.device not in report["device"]:
        raise RuntimeError(f"zefill ran on {report['device']}, but CUDA has {cuda.device}")
    with surviving(report, "empty kernel"):
        report["cuda_empty_us"] = cuda.empty_kernel()
        report["cuda_memset_16_bytes_us"] = cuda.memset({"bytes": 16, "misalignment": 0})
    for peer, row in work:
        with surviving(report, f"{peer} for {row['name']}"):
            row[f"{peer}_us"] = getattr(cuda, peer)(row)
        save()
    report["torch_version"] = cuda.torch_version


def verdict_text(target: Target) -> str:
    """Such as "0.71 draw limit" or "3.4 floor MISS>3"."""
    ratio = "-" if target.ratio is None else f"{target.ratio:.3g}"
    missed = f" MISS{'<' if target.is_minimum else '>'}{target.bound:.3g}" if target.bound else ""
    return f"{ratio} {target.other}{missed if target.verdict == 'MISSED' else ''}"


def print_group(rows: list[Row], results: list[Target], only_misses: bool) -> None:
    verdicts = [target.verdict for target in results if target.bound]
    print(f"{results[0].group}: {verdicts.count('met')} of {len(verdicts)} met")
    by_name = {row["name"]: row for row in rows}
    for name in dict.fromkeys(target.name for target in results):
        own = [target for target in results if target.name == name]
        if only_misses and not any(target.verdict == "MISSED" for target in own):
            continue
        row = by_name.get(name, {})
        figures = f"{row['us']:.1f}us {row['gbps']:.0f}GB/s " if "us" in row else ""
        if row.get("launches", 1) > 1:
            figures += f"{row['launches']}L host {row['host_us']:.0f}us "
        print(f" {name}: {figures}| {', '.join(map(verdict_text, own))}")


def print_summary(report: Report, results: list[Target], only_misses: bool) -> None:
    print(
        f"{report['device']}; medians of {report['runs']}; smallest launch "
        f"{report['empty_us']:.1f}us; {report['seconds']} s in all"
    )
    for group in dict.fromkeys(target.group for target in results):
        rows = [row for row in report["rows"] if row["group"] == group]
        print_group(rows, [target for target in results if target.group == group], only_misses)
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
    parser.add_argument(
        "--baseline", type=Path, metavar="JSON", help="an earlier release's figures on this GPU"
    )
    parser.add_argument("--no-peers", action="store_true", help="time nothing with CUDA")
    parser.add_argument(
        "--all", action="store_true", help=f"list met targets too, past {FULL_SUMMARY_ROWS} rows"
    )
    options, bench_options = parser.parse_known_args()
    command = [options.zefill, "bench", "--json", "--no-driver-fill", *bench_options]
    report: Report = {"command": " ".join(["zefill", *command[1:]]), "errors": [], "rows": []}
    start = time.monotonic()

    def save() -> None:
        if options.json:
            options.json.write_text(json.dumps(report) + "\n")

    try:
        save()
        run_zefill(command, report, save)
    except OSError as error:
        parser.error(str(error))
    if "device" not in report:
        sys.exit("\n".join(report["errors"]))
    if options.baseline:
        with surviving(report, "baseline"):
            baseline = json.loads(options.baseline.read_bytes())
            if baseline["device"] != report["device"]:
                raise ValueError(f"it is from {baseline['device']}")
            report["baseline"] = baseline
    if not options.no_peers:
        with surviving(report, "peers"):
            time_peers(report, save)
    for row in report["rows"]:
        if recorded := targets.ONEDNN_ON_H200.get(row["name"]):
            row["onednn_over_floor"] = round(recorded[0] / recorded[1], 3)
    results = list(targets.evaluate(report))
    report["targets"] = [dataclasses.asdict(target) for target in results]
    report["seconds"] = round(time.monotonic() - start)
    if options.json:
        # One line for each row and target keeps the file short, and its changes readable.
        options.json.write_text(json.dumps(report).replace(' {"group"', '\n{"group"') + "\n")
    print_summary(report, results, len(report["rows"]) > FULL_SUMMARY_ROWS and not options.all)
    has_failed = any(row["status"] == "failed" for row in report["rows"])
    return 1 if has_failed or report["errors"] else 0


if __name__ == "__main__":
    sys.exit(main())
