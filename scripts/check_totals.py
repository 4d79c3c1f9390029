#!/usr/bin/env python3
"""Check a board's totals against those in dobutsushogi/README.md of jh85/smallgames.

That solver counts otherwise in three ways. It leaves out our wins in 0. It scores a side with no
move as drawn. Where it merges mirror images, twice its total counts each symmetric placement
twice. Given a table or a result without one, this script counts the last two effects, and the totals
must be equal. Where there is no table, a short search finds the placements that he draws. Given
only counts, the symmetric ones are left over, and only their sum is checked.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from plain_rules import Placement, Value, predecessors, successors
from rare_placements import without_a_move
from short_search import value_within

RESULTS = ("win", "loss", "draw")
# Up to 8x3, no placement that he draws and we do not lasts more than 9 plies.
SEARCHED_PLIES = 12


class Published(NamedTuple):
    totals: tuple[int, int, int]
    last_pass: int
    # Only where mirror images are merged.
    symmetric: int = 0


PUBLISHED = {
    "4x3": Published((960_361_246, 209_460_776, 6_122_451), 173),
    "5x3": Published((4_713_708_013, 1_193_273_640, 86_403_359), 191, 693_936),
    "6x3": Published((55_023_935_614, 16_019_869_041, 1_864_349_750), 243),
    "7x3": Published((116_446_807_296, 36_919_973_915, 5_951_275_687), 285, 14_841_036),
    "8x3": Published((392_402_188_126, 134_888_767_156, 26_506_936_540), 320, 51_913_491),
}


def start(probe: list[str]) -> subprocess.Popen[str]:
    return subprocess.Popen(probe, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


class Solve(NamedTuple):
    # The command that looks placements up, if there is a table.
    probe: list[str] | None
    counts: dict[Value, int]
    symmetric: Counter[str] | None


def open_solve(dobutsu: str, directory: str) -> Solve:
    stats = json.loads(subprocess.check_output([dobutsu, "stats", "--json", "--dir", directory]))
    probe = [dobutsu, "probe", "-", "--dir", directory] if stats["table_bytes"] else None
    counts = {Value.parse(r["result"], str(r["plies"])): r["positions"] for r in stats["counts"]}
    if not (found := stats.get("symmetric")):
        return Solve(probe, counts, None)
    wins = found["won"] - found["won_in_0"]
    return Solve(probe, counts, Counter(win=wins, loss=found["lost"], draw=found["drawn"]))


def redrawn(value: Callable[[Placement], Value], ranks: int) -> set[Placement]:
    """The placements that become draws if a side with no move draws. No other result can change."""
    # First those whose distance rests on such a side, nearest first.
    doubtful = last = set(without_a_move(ranks))
    plies, waiting = 2, set[Placement]()
    while last or waiting:
        earlier = {before for placement in last for before in predecessors(placement)} - doubtful
        waiting |= {before for before in earlier if value(before).plies > plies}
        plies += 1
        due = {placement for placement in waiting if value(placement).plies == plies}
        waiting -= due
        quickest = Value("loss", plies - 1)
        last = {
            placement
            for placement in due
            if all(after in doubtful for after in successors(placement) if value(after) == quickest)
        }
        doubtful |= last

    def holds(placement: Placement) -> bool:
        known = {"draw" if a in doubtful else value(a).result for a in successors(placement)}
        return "loss" in known or known == {"win"}

    while settled := set(filter(holds, doubtful)):
        doubtful -= settled
    return doubtful


def looked_up(process: subprocess.Popen[str], placement: Placement) -> Value:
    assert process.stdin and process.stdout
    print(placement, file=process.stdin, flush=True)
    return Value.parse(*process.stdout.readline().split("\t")[1:])


def count_redrawn(
    value: Callable[[Placement], Value], ranks: int
) -> tuple[Counter[str], Counter[str]]:
    """What the other scoring does to the totals of all placements, and of the symmetric ones."""
    changes = (Counter[str](), Counter[str]())
    for placement in redrawn(value, ranks):
        is_symmetric = placement == placement.mirrored()
        for change in changes[: 1 + is_symmetric]:
            change.update({value(placement).result: -1, "draw": 1})
    return changes


def show(label: str, counts: Counter[str]) -> None:
    print(f"{label:32}", *(f"{counts[result]:>17,}" for result in RESULTS))


def check(board: str, counts: dict[Value, int], solve: Solve | None) -> dict[str, bool]:
    """Prints the arithmetic, and gives each claim with whether it holds."""
    published, ranks = PUBLISHED[board], int(board[0])
    ours, theirs = Counter[str](), Counter(dict(zip(RESULTS, published.totals, strict=True)))

    def add(label: str, change: Counter[str]) -> None:
        show(label, change)
        ours.update(change)

    print(f"{board:32}", *(f"{result:>17}" for result in RESULTS))
    add("Ours", Counter({r: sum(n for v, n in counts.items() if v.result == r) for r in RESULTS}))
    add("Wins in 0", Counter(win=-counts[Value("win", 0)]))
    if solve and solve.probe:
        with start([*solve.probe, "--every-line"]) as process:
            everywhere, among_symmetric = count_redrawn(cache(partial(looked_up, process)), ranks)
    else:
        searched = partial(value_within, most_plies=SEARCHED_PLIES)
        everywhere, among_symmetric = count_redrawn(searched, ranks)
    add("A side with no move draws", everywhere)
    symmetric = solve.symmetric if solve else None
    if symmetric and published.symmetric:
        among_symmetric.update(symmetric)
        add("Symmetric placements again", among_symmetric)
    show("Sum", ours)
    theirs += theirs if published.symmetric else Counter()
    show("Twice jh85's" if published.symmetric else "jh85's", theirs)
    theirs.subtract(ours)
    show("Left over", theirs)

    claims = {
        "The longest distance is his last pass": max(v.plies for v in counts) == published.last_pass
    }
    if solve:
        claims["The directory has the same counts"] = solve.counts == counts
    if symmetric or not published.symmetric:
        return claims | {"The totals are equal": not any(theirs.values())}
    return claims | {
        f"{published.symmetric:,} are left over in all": theirs.total() == published.symmetric,
        "No result has too many": min(theirs.values()) >= 0,
    }


def main() -> None:
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    parser.add_argument("board", choices=PUBLISHED)
    parser.add_argument("counts", type=Path, help="what `dobutsu stats --tsv` printed")
    parser.add_argument("--dir", help="the board's table or result, under the normal rules")
    parser.add_argument("--dobutsu", default="target/release/dobutsu")
    args = parser.parse_args()
    rows = (line.split("\t") for line in args.counts.read_text().splitlines())
    counts = {Value.parse(result, plies): int(count) for result, plies, count in rows}
    solve = open_solve(args.dobutsu, args.dir) if args.dir else None
    claims = check(args.board, counts, solve)
    for claim, holds in claims.items():
        print(f"{claim}: {'yes' if holds else 'NO'}")
    sys.exit(not all(claims.values()))


if __name__ == "__main__":
    main()
