#!/usr/bin/env python3
"""Times `study tsume` against the solve, in alternating runs within 256 MiB. Linux only."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time


def measure(command: list[str]) -> tuple[float, float]:
    """The seconds that a command takes, and its peak in MiB."""
    started = time.monotonic()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return time.monotonic() - started, usage.ru_maxrss / 1024


def spread(values: list[float]) -> str:
    return f"{statistics.median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dobutsu", default="target/release/dobutsu")
    parser.add_argument("--board", default="4x3")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:

        def run(directory: str, *words: str) -> tuple[float, float]:
            flags = ["--board", arguments.board, "--memory", "256MiB"]
            return measure([arguments.dobutsu, *words, *flags, "--dir", f"{scratch}/{directory}"])

        run("studied", "solve")
        reaching, _ = run("studied", "stats", "--reachable")
        pairs = [
            (run("solved", "solve", "--restart"), run("studied", "study", "tsume"))
            for _ in range(arguments.runs)
        ]
    print(f"solve, seconds        {spread([solve[0] for solve, _ in pairs])}")
    print(f"study tsume, seconds  {spread([study[0] for _, study in pairs])}")
    print(f"ratio                 {spread([study[0] / solve[0] for solve, study in pairs])}")
    print(f"study's peak, MiB     {max(study[1] for _, study in pairs):.0f}")
    print(f"finding the reachable positions once, seconds  {reaching:.2f}")


if __name__ == "__main__":
    main()
