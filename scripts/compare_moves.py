#!/usr/bin/env python3
"""Compares our move lists under changed rules with those of pyffish (Fairy-Stockfish).

For each rule set it solves a small board, and plays seeded random games through `dobutsu probe`.
In every position both programs must list the same moves, and agree on the board after the one that
is played. They end games differently, so endings are not compared.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from typing import Any

import pyffish

# The steps that the bits of a code's digit stand for, and the pieces in the order of its digits.
STEPS = ("fW", "fF", "sW", "bF", "bW")
LETTERS = "legch"
DIGITS = "0123456789abcdefghijklmnopqrstuv"
NORMAL = "val1n"

CHANGES = ("no-try", "no-drops", "no-far-drop")
# pyffish can only forbid drops from which a piece has no move, which with the normal steps is this.
CHICK_BAN = "no-far-chick-drop"
PUBLISHED = ("vqpeu", "vqp2a", "val9d")
LONGEST_GAME = 40


class MismatchError(Exception):
    """The two programs disagree."""


@dataclass(frozen=True)
class Rules:
    code: str
    changes: tuple[str, ...] = ()

    def __str__(self) -> str:
        return ",".join((self.code, *self.changes))

    def configuration(self, name: str, ranks: int, start: str) -> str:
        """These rules as a section of Fairy-Stockfish's variants.ini."""
        options = {"maxRank": str(ranks), "startFen": start}
        options |= dict.fromkeys(("commoner", "fers", "wazir", "shogiPawn", "gold"), "-")
        for number, (letter, digit) in enumerate(zip(LETTERS, self.code, strict=True), 1):
            steps = "".join(s for bit, s in enumerate(STEPS) if DIGITS.index(digit) >> bit & 1)
            options[f"customPiece{number}"] = f"{letter}:{steps}"
        options |= {"promotedPieceType": "c:h", "extinctionPieceTypes": "l", "flagPiece": "l"}
        # As in our rules, a move may leave the lion attacked.
        options["extinctionPseudoRoyal"] = "false"
        for side, far in (("White", ranks), ("Black", 1)):
            nearer = " ".join(f"*{rank}" for rank in range(1, ranks + 1) if rank != far)
            options[f"promotionRegion{side}"] = f"*{far}"
            options[f"flagRegion{side}"] = "-" if "no-try" in self.changes else f"*{far}"
            if "no-far-drop" in self.changes:
                options[f"dropRegion{side}"] = nearer
        if CHICK_BAN in self.changes:
            options["immobilityIllegal"] = "true"
        if "no-drops" in self.changes:
            options |= {"pieceDrops": "false", "capturesToHand": "false"}
        return f"[{name}:dobutsu]\n" + "".join(f"{k} = {v}\n" for k, v in options.items())


def rule_sets(rng: random.Random, random_sets: int) -> list[Rules]:
    """Each named change, the published codes, and random codes with random changes."""
    sets = [Rules(code) for code in (NORMAL, *PUBLISHED)]
    sets += [Rules(NORMAL, (name,)) for name in (*CHANGES, CHICK_BAN)]
    for _ in range(random_sets):
        changes = tuple(name for name in CHANGES if rng.random() < 0.25)
        sets.append(Rules("".join(rng.choices(DIGITS, k=len(LETTERS))), changes))
    return sets


def probe(program: str, table: str, *position: str) -> Any:
    command = [program, "probe", "--dir", table, "--json", "--notation", "fairy-fen", *position]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def board_of(fen: str) -> str:
    return fen.split()[0].split("[")[0]


def play(program: str, table: str, variant: str, rng: random.Random) -> int:
    """Plays one game, and gives the number of positions compared."""
    ours = probe(program, table)
    theirs = pyffish.start_fen(variant)
    for compared in range(LONGEST_GAME):
        moves = {move["move"]: move for move in ours["moves"]}
        listed = pyffish.legal_moves(variant, theirs, [])
        if sorted(moves) != sorted(listed) or board_of(ours["position"]) != board_of(theirs):
            raise MismatchError(
                f"we have {ours['position']} with {sorted(moves)}, "
                f"and pyffish has {theirs} with {sorted(listed)}"
            )
        going_on = sorted(text for text, move in moves.items() if move["end"] is None)
        if not going_on:
            return compared + 1
        # Most random moves give the lion away, which would leave the games short.
        safe = [text for text in going_on if moves[text]["plies"] != 2]
        chosen = rng.choice(safe or going_on)
        ours = probe(program, table, moves[chosen]["position"])
        theirs = pyffish.get_fen(variant, theirs, [chosen])
    return LONGEST_GAME


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dobutsu", default="dobutsu", help="our program")
    parser.add_argument("--ranks", type=int, choices=(3, 4), default=3, help="the board's ranks")
    parser.add_argument("--games", type=int, default=5, help="games for each rule set")
    parser.add_argument("--random-sets", type=int, default=6, help="rule sets drawn at random")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    rng = random.Random(args.seed)
    for number, rules in enumerate(rule_sets(rng, args.random_sets)):
        with tempfile.TemporaryDirectory() as table:
            solve = [
                args.dobutsu,
                "solve",
                "--dir",
                table,
                "--board",
                f"{args.ranks}x3",
                "--rules",
                str(rules),
            ]
            solved = subprocess.run(solve, check=False, capture_output=True, text=True)
            if solved.returncode != 0:
                sys.exit(f"{rules}: {solved.stderr.strip()}")
            variant, start = f"changed{number}", probe(args.dobutsu, table)["position"]
            pyffish.load_variant_config(rules.configuration(variant, args.ranks, start))
            try:
                compared = sum(play(args.dobutsu, table, variant, rng) for _ in range(args.games))
            except MismatchError as error:
                sys.exit(f"{rules}: {error}")
        print(f"{rules}: the same moves in {compared} positions", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
