#!/usr/bin/env python3
"""Plot positions against distance, from the output of `dobutsu stats --json`.

dobutsu stats --reachable --json | scripts/plot_distances.py docs/images/distances.svg
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

SERIES = [("win", "Won for the mover", "#0072b2", "o"), ("loss", "Lost", "#d55e00", "s")]


def plot(stats: dict[str, Any]) -> Figure:
    figure = Figure(figsize=(8, 4.2), layout="constrained")
    axes = figure.subplots()
    for result, label, colour, marker in SERIES:
        counts = [count for count in stats["counts"] if count["result"] == result]
        plies = [count["plies"] for count in counts]
        positions = [count["positions"] for count in counts]
        axes.plot(plies, positions, marker, color=colour, label=label, markersize=3)
    domain = "reachable positions" if stats["reachable"] else "placements"
    axes.set_title(
        f"{stats['board']}: {stats['positions']:,} {domain}, "
        f"of which {stats['drawn']:,} are drawn and not shown"
    )
    axes.set(xlabel="Plies to the end of the game", ylabel="Positions", yscale="log")
    axes.grid(alpha=0.3)
    axes.legend()
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("output", type=Path, help="the image to write, such as distances.svg")
    output: Path = parser.parse_args().output
    try:
        figure = plot(json.loads(sys.stdin.buffer.read()))
    except (ValueError, KeyError, TypeError) as error:
        parser.error(f"the input is not from `dobutsu stats --json`: {error!r}")
    # Fixed ids and no date, so that the same counts give the same file.
    matplotlib.rcParams.update({"svg.hashsalt": "dobutsu", "svg.fonttype": "none"})
    try:
        figure.savefig(output, metadata={"Date": None} if output.suffix == ".svg" else None)
    except (OSError, ValueError) as error:
        parser.error(f"cannot write {output}: {error}")


if __name__ == "__main__":
    main()
