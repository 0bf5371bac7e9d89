"""Writes the tables of docs/intel-counts.md. Each follows a comment with its name."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from counting import Counter, Counts
from headlines import HEADLINES, TARGET_GPUS, TENSOR_BYTES, Headline
from roofline import MODELS

TITLES = {model.gpu: model.title for model in MODELS}

# By a headline's title, and then by GPU.
Results = dict[str, dict[str, Counts]]


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |\n" for row in (heading, *rows)]
    return "".join([lines[0], "|---" * len(heading) + "|\n", *lines[1:]])


def target_table(results: Results, cell: Callable[[Headline, int, Counts], str]) -> str:
    rows = []
    for each in HEADLINES:
        counts = [results[each.title][gpu] for gpu in TARGET_GPUS]
        rows.append([each.title, *(cell(each, *pair) for pair in enumerate(counts))])
    return table(["Operation", *(TITLES[gpu] for gpu in TARGET_GPUS)], rows)


def instructions(headline: Headline, column: int, counts: Counts) -> str:
    count, target = counts.per_kib("instructions"), headline.target_instructions[column]
    verdict = ", **missed**" if count > target else ""
    return f"**{count:,.0f}** ({headline.baseline_instructions[column]:,}; {target:,}{verdict})"


def messages(_headline: Headline, _column: int, counts: Counts) -> str:
    return f"{counts.per_kib('messages'):.1f} + {counts.per_kib('local_messages'):.1f}"


def lines(headline: Headline, column: int, counts: Counts) -> str:
    now = f"{counts.per_kib('store_lines'):.0f} + {counts.per_kib('load_lines'):.0f}"
    before = f"{headline.baseline_store_lines:.0f} + {headline.baseline_load_lines[column]:.0f}"
    verdict = ", **more**" if "lines" in headline.misses(TARGET_GPUS[column], counts) else ""
    return f"{now} ({before}{verdict})"


def driver_table(ours: dict[str, Counts], theirs: dict[str, Counts]) -> str:
    def cell(counts: Counts) -> str:
        names = "instructions", "messages", "store_lines"
        return ", ".join(f"{counts.per_kib(name):.0f}" for name in names)

    sides = {"`zefill_zero_out`": ours, "the driver's fill": theirs}
    rows = ([name, *(cell(side[gpu]) for gpu in TITLES)] for name, side in sides.items())
    return table(["Kernel", *TITLES.values()], rows)


def inputs_table() -> str:
    rows = {
        "vector engines": [str(each.vector_engines) for each in MODELS],
        "clock, GHz": [f"{each.clock_ghz:g}" for each in MODELS],
        "memory, GB/s": [f"{each.memory_gb_per_s:,g}" for each in MODELS],
        "so, cycles for each KiB of traffic": [f"{each.cycles_per_kib:,.0f}" for each in MODELS],
    }
    return table(["Input", *TITLES.values()], ([name, *row] for name, row in rows.items()))


def roofline_table(results: Results) -> str:
    rows = [["memory traffic", *(f"{each.memory_us(TENSOR_BYTES):.0f}" for each in MODELS)]]
    for title, counts in results.items():
        rows.append([f"issue: {title}"])
        for model in MODELS:
            issue_us = model.issue_us(counts[model.gpu])
            ratio = issue_us / model.memory_us(TENSOR_BYTES)
            cell = f"{issue_us:.0f} ({ratio:.2f})"
            rows[-1].append(f"**{cell}**" if ratio > 1 else cell)
    return table(["Modelled microseconds", *TITLES.values()], rows)


def update_page(page: Path, build: Path) -> None:
    counter = Counter(build, is_exact=True)
    results = {
        each.title: {gpu: counter.count(gpu, each.problem) for gpu in TITLES}
        for each in HEADLINES
    }
    driver = {gpu: counter.count(gpu, f"driver_fill u8 a {TENSOR_BYTES}") for gpu in TITLES}
    tables = {
        "problems": table(
            ["Operation", "Problem"], ([each.title, f"`{each.problem}`"] for each in HEADLINES)
        ),
        "instructions": target_table(results, instructions),
        "messages": target_table(results, messages),
        "lines": target_table(results, lines),
        "driver": driver_table(results["zero-out"], driver),
        "inputs": inputs_table(),
        "roofline": roofline_table(results),
    }
    pattern = r"(<!-- table: (\w+) -->\n\n)(?:\|.*\n)+"
    page.write_text(re.sub(pattern, lambda found: found[1] + tables[found[2]], page.read_text()))
