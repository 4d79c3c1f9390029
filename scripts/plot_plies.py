#!/usr/bin/env python3
"""Plot each ply's time against the positions that it decides, for one build or more.

A solve replaces its checkpoint after every ply, and that is what is timed. So give --scratch a
folder in memory, such as /dev/shm, where a sync costs nothing.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import matplotlib.pyplot as plt

COLOURS = ["#c4571c", "#1f6fb4", "#3c8a3f"]
POLL_SECONDS = 0.002


def find_checkpoint(directory: Path) -> Path | None:
    """Wherever the run's format keeps it."""
    return next(directory.glob("**/checkpoint.dbs"), None)


def time_plies(program: str, options: list[str], scratch: Path) -> dict[int, tuple[int, float]]:
    """By ply from 2 on, the positions decided and the seconds taken."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        solve = [program, "solve", "--dir", folder, "--checkpoint-every", "0s", *options]
        moments: dict[int, float] = {}
        checkpoint = None
        with subprocess.Popen(solve, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                with suppress(FileNotFoundError):
                    if checkpoint := checkpoint or find_checkpoint(Path(folder)):
                        moments.setdefault(checkpoint.stat().st_mtime_ns, time.monotonic())
                time.sleep(POLL_SECONDS)
        if process.returncode != 0:
            sys.exit(f"{' '.join(solve)} failed")
        counts = subprocess.check_output([program, "stats", "--tsv", "--dir", folder], text=True)
    decided: Counter[int] = Counter()
    for _, plies, positions in (line.split("\t") for line in counts.splitlines()):
        if plies.isdigit():
            decided[int(plies)] += int(positions)
    # The first checkpoint comes before ply 1.
    seconds = enumerate((b - a for a, b in pairwise(moments.values())), start=1)
    return {ply: (decided[ply], took) for ply, took in seconds if ply > 1 and ply in decided}


def main() -> None:
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    parser.add_argument("image", type=Path, help="the file to write, such as plies.svg")
    parser.add_argument("builds", nargs="+", metavar="LABEL=PROGRAM")
    parser.add_argument("--board", default="5x3")
    parser.add_argument("--memory", default="256MiB")
    parser.add_argument("--scratch", type=Path, default=Path("/dev/shm"))
    args = parser.parse_args()

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "dobutsu"})
    figure, axes = plt.subplots(figsize=(6.4, 3.8), layout="constrained")
    options = ["--board", args.board, "--memory", args.memory, "--threads", "2"]
    for build, colour in zip(args.builds, COLOURS, strict=False):
        label, _, program = build.partition("=")
        plies = time_plies(program, options, args.scratch)
        for parity, finds, marker in ((0, "losses", "x"), (1, "wins", ".")):
            points = [point for ply, point in plies.items() if ply % 2 == parity]
            positions, seconds = zip(*points, strict=True)
            axes.plot(positions, seconds, marker, color=colour, ms=4, label=f"{label}, {finds}")
            print(f"{label}, {finds}: {sum(seconds):.1f} s, the quickest {min(seconds):.3f} s")
    axes.set(xscale="log", yscale="log", xlabel="Positions decided", ylabel="Seconds")
    axes.set_title(f"Each ply of {args.board}, on two threads in {args.memory}", loc="left")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    figure.savefig(args.image, metadata={"Date": None} if args.image.suffix == ".svg" else None)


if __name__ == "__main__":
    main()
