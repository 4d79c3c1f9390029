#!/usr/bin/env python3
"""Check that answers follow from one another by the normal rules.

It reads what `dobutsu probe -` printed, and needs no table. An answer is checked if the rules
decide its position, or if each of its moves leads to one that they decide or that has an answer.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from plain_rules import Placement, Value, derived, ended, successors


def read(path: Path) -> dict[Placement, Value]:
    answers: dict[Placement, Value] = {}
    for line in path.read_text().splitlines():
        position, result, plies = line.split("\t")
        placement, value = Placement.parse(position), Value.parse(result, plies)
        for image in (placement, placement.mirrored()):
            if answers.setdefault(image, value) != value:
                sys.exit(f"{position} is a {value}, but an equal position is a {answers[image]}")
    return answers


def from_successors(placement: Placement, answers: dict[Placement, Value]) -> Value | None:
    values = [answers.get(after) or ended(after) for after in successors(placement)]
    return derived([value for value in values if value]) if all(values) else None


def main() -> None:
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    parser.add_argument("answers", type=Path)
    answers, tally = read(parser.parse_args().answers), Counter[str]()
    for placement, value in answers.items():
        if placement.mirrored() < placement:
            continue
        if expected := ended(placement):
            tally["decided by the rules"] += 1
        elif expected := from_successors(placement, answers):
            tally["checked against their successors"] += 1
        else:
            tally["with a successor that was not asked"] += 1
            continue
        if value != expected:
            print(f"{placement} is a {value}, but should be a {expected}")
            tally["wrong"] += 1
    for label, count in tally.items():
        print(f"{count:,} {label}")
    if not tally["checked against their successors"]:
        sys.exit("No answer could be checked against its successors")
    sys.exit(tally["wrong"] > 0)


if __name__ == "__main__":
    main()
