"""Time searches and batch look-ups beside the 4x3 solve, in alternating rounds.

It runs on an installed wheel, which has the command too. Each ratio is to the same round's solve.
"""

import argparse
import statistics
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dobutsu_solver import DRAW, Table

CODES = 1_567_925_964
LIMITS = ["--memory", "256MiB", "--threads", "2"]


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def stored_codes(table: Table, size: int) -> NDArray[np.int64]:
    """Random positions that the rules alone do not decide, which is a seventh of all."""
    codes = np.random.default_rng(1).integers(CODES, size=8 * size)
    results, plies = table.values(codes)
    stored: NDArray[np.int64] = codes[(results == DRAW) | (plies > 1)][:size]
    assert len(stored) == size
    return stored


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--native", help="a release build of the command, to time its solve too")
    args = parser.parse_args()
    installed = Path(sysconfig.get_path("scripts")) / "dobutsu"

    with tempfile.TemporaryDirectory() as directory:

        def command(words: str, program: Path = installed) -> Callable[[], object]:
            line = [str(program), *words.split(), "--dir", directory, *LIMITS]
            return lambda: subprocess.run(line, check=True, capture_output=True)

        command("solve")()
        table = Table(directory, threads=2)
        codes = stored_codes(table, 1_000_000)
        cases = {
            "solve": command("solve --restart"),
            "values of a million stored positions": lambda: table.values(codes),
            "find --count": command("find --count"),
            "find --count --result loss": command("find --count --result loss"),
            "find --count --min-plies 21 --hand C*": command(
                "find --count --min-plies 21 --hand C*"
            ),
        }
        if args.native:
            cases["solve, native"] = command("solve --restart", Path(args.native))
        rounds = [{name: seconds(it) for name, it in cases.items()} for _ in range(args.rounds)]

    print("case", "seconds", "ratio", "least", "most", sep="\t")
    for name in cases:
        ratios = [times[name] / times["solve"] for times in rounds]
        median = statistics.median(times[name] for times in rounds)
        figures = median, statistics.median(ratios), min(ratios), max(ratios)
        print(name, *(f"{figure:.2f}" for figure in figures), sep="\t")


if __name__ == "__main__":
    main()
