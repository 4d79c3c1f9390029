#!/usr/bin/env python3
"""Plot placements against distance, a curve for each board, from what `dobutsu stats --tsv` prints."""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt


def wins(counts: Path) -> dict[int, int]:
    rows = (line.split("\t") for line in counts.read_text().splitlines())
    return {int(plies): int(count) for result, plies, count in rows if result == "win"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", type=Path, help="the file to write, such as boards.svg")
    parser.add_argument("counts", type=Path, nargs="+", help="files named like 7x3-counts.tsv")
    args = parser.parse_args()

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "dobutsu"})
    figure, axes = plt.subplots(figsize=(8, 4.2), layout="constrained")
    for counts in sorted(args.counts, key=lambda path: path.name):
        found = wins(counts)
        label = f"{counts.name.partition('-')[0]}, up to {max(found)}"
        axes.plot(list(found), list(found.values()), label=label)
    axes.set(xlabel="Plies to the end of the game", ylabel="Placements", yscale="log")
    axes.set_title("Wins for the mover at each distance", loc="left")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.3)
    axes.legend(frameon=False, reverse=True)
    figure.savefig(args.image, metadata={"Date": None} if args.image.suffix == ".svg" else None)


if __name__ == "__main__":
    main()
