#!/usr/bin/env python3
"""Plot the time to solve 4x3 against the memory budget, from the output of benchmark.py."""

import argparse
import csv
import re
from pathlib import Path

import matplotlib.pyplot as plt

SERIES = [
    ("", "through the page cache", "#1f6fb4", "o"),
    (":uncached", "--uncached", "#c4571c", "s"),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the rows that benchmark.py printed")
    parser.add_argument("image", type=Path, help="the file to write, such as budgets.svg")
    args = parser.parse_args()
    with args.results.open() as results:
        rows = list(csv.DictReader(results, delimiter="\t"))

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "dobutsu"})
    figure, axes = plt.subplots(figsize=(6.4, 3.4), layout="constrained")
    ticks: set[int] = set()
    for suffix, label, colour, marker in SERIES:
        matches = ((re.fullmatch(rf"4x3:(\d+)MiB{suffix}", row["case"]), row) for row in rows)
        by_budget = {int(match[1]): row for match, row in matches if match}
        budgets = sorted(by_budget)
        median, fastest, slowest = (
            [float(by_budget[budget][column]) for budget in budgets]
            for column in ("seconds", "fastest", "slowest")
        )
        axes.plot(budgets, median, label=label, color=colour, marker=marker)
        axes.fill_between(budgets, fastest, slowest, color=colour, alpha=0.15, linewidth=0)
        ticks.update(budgets)
    axes.set_xscale("log", base=2)
    axes.set_xticks(sorted(ticks), [str(tick) for tick in sorted(ticks)])
    axes.minorticks_off()
    axes.set_ylim(bottom=0)
    axes.set_xlabel("Memory budget (MiB)")
    axes.set_ylabel("Seconds")
    axes.set_title("Solving 4x3 on two threads: median and range of the runs", loc="left")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    axes.legend(frameon=False)
    figure.savefig(args.image, metadata={"Date": None} if args.image.suffix == ".svg" else None)


if __name__ == "__main__":
    main()
