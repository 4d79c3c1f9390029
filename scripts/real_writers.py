#!/usr/bin/env python3
"""Has pyffish and shogiops play random games and write them, and checks how `dobutsu` reads them.

Each game is written in every notation that its library has for Dobutsu Shogi, and must load to that
library's final position and result. shogiops plays only if --shogiops names a built checkout.
"""

import argparse
import importlib
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

VARIANT = "dobutsu"
FILES_AT_ONCE = 500


@dataclass
class Game:
    """A game as a library ended it, and its records by notation."""

    sfen: str
    result: str  # sente, gote, draw or none
    records: dict[str, str]


def pyffish_game(fairy: Any, rng: random.Random) -> Game:
    """Mostly moves that keep the game going, or few games would have hens and far lions."""
    start = fairy.start_fen(VARIANT)
    moves: list[str] = []
    fen = fairy.get_fen(VARIANT, start, [])
    seen = Counter([tuple(fen.split()[:2])])
    length = rng.randint(1, 150)
    result = "none"
    # A record that stops after a third occurrence is a draw to us, so such a game is played out.
    while len(moves) < length or max(seen.values()) >= 3:
        legal = sorted(fairy.legal_moves(VARIANT, fen, []))
        rng.shuffle(legal)
        quiet = (move for move in legal if fairy.legal_moves(VARIANT, fen, [move]))
        moves.append(next(quiet, legal[0]) if rng.random() < 0.9 else legal[0])
        fen = fairy.get_fen(VARIANT, start, moves)
        seen[tuple(fen.split()[:2])] += 1
        if not fairy.legal_moves(VARIANT, start, moves):
            value = fairy.game_result(VARIANT, start, moves) * (-1) ** len(moves)
            result = "sente" if value > 0 else "gote" if value < 0 else "draw"
            break
        if fairy.is_optional_game_end(VARIANT, start, moves)[0]:
            result = "draw"
            break

    def spelled(name: str) -> list[str]:
        notation = getattr(fairy, f"NOTATION_{name}")
        return list(fairy.get_san_moves(VARIANT, start, moves, False, notation))

    numbered = (f"{i // 2 + 1}. {m}" if i % 2 == 0 else m for i, m in enumerate(spelled("SAN")))
    records = {
        "UCI": f"position fen {start} moves {' '.join(moves)}",
        "PGN": f'[Variant "Dobutsu"]\n[FEN "{start}"]\n\n{" ".join(numbered)} *',
    }
    for name in ("SAN", "LAN", "SHOGI_HODGES", "SHOGI_HODGES_NUMBER", "SHOGI_HOSKING"):
        records[name] = " ".join(spelled(name))
    return Game(fairy.get_fen(VARIANT, start, moves, False, True, True), result, records)


def pyffish_games(count: int, seed: int) -> list[Game]:
    fairy, rng = importlib.import_module("pyffish"), random.Random(seed)
    return [pyffish_game(fairy, rng) for _ in range(count)]


def shogiops_games(checkout: Path, count: int, seed: int) -> list[Game]:
    driver = Path(__file__).with_name("shogiops_games.mjs")
    command = ["node", str(driver), str(checkout), str(count), str(seed)]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
    return [Game(**json.loads(line)) for line in lines.splitlines()]


def position_string(sfen: str) -> str:
    """An SFEN in either set of letters as `dobutsu` prints it, without a captured lion."""
    letters = str.maketrans("KRBPkrbp", "LGEClgec")
    ranks, turn, hands = sfen.split()[:3]
    ranks = ranks.translate(letters).replace("+C", "R").replace("+c", "r")
    ranks = re.sub(r"\d", lambda gap: "-" * int(gap[0]), ranks)
    hands = re.sub(r"(\d)(.)", lambda held: held[2] * int(held[1]), hands.translate(letters))
    hands = "".join(letter * hands.count(letter) for letter in "CcGgEe")
    return f"{'S' if turn == 'b' else 'G'}/{ranks}/{hands or '-'}"


def as_sfen(fen: str) -> str:
    ranks, hands, turn = re.split(r"[][ ]+", fen.replace("[]", "[-]"))[:3]
    return f"{ranks} {'b' if turn == 'w' else 'w'} {hands}"


def reviews(program: list[str], files: list[Path], *flags: str) -> Iterator[Any]:
    for first in range(0, len(files), FILES_AT_ONCE):
        names = map(str, files[first : first + FILES_AT_ONCE])
        command = [*program, "review", "--all", "--json", *flags, *names]
        done = subprocess.run(command, check=False, capture_output=True, encoding="utf-8")
        if done.returncode not in (0, 2) or not done.stdout:
            sys.exit(done.stderr)
        yield from map(json.loads, done.stdout.splitlines())


def check(program: list[str], writer: str, games: list[Game], scratch: Path) -> int:
    """Prints a line for each notation, and returns how many records were misread."""
    failures = 0
    for notation in games[0].records:
        files = [scratch / f"{number}.txt" for number in range(len(games))]
        for file, game in zip(files, games, strict=True):
            file.write_text(game.records[notation], encoding="utf-8")
        wrong = doubtful = 0
        for file, game, review in zip(files, games, reviews(program, files), strict=True):
            # A short game in the long form is also legal with clausecker's ranks.
            if notation == "LAN" and "--notation san" in review.get("error", ""):
                doubtful += 1
                (review,) = reviews(program, [file], "--notation", "san")
                review["final"] = position_string(as_sfen(review["final"]))
            found = review.get("error") or (review["final"], review["result"].split(":")[0])
            if found != (position_string(game.sfen), game.result):
                wrong += 1
                print(f"{game.records[notation]}\n  is {game.sfen}, {game.result}; read {found}")
        print(f"{writer} {notation}: {len(games)} games, {wrong} wrong, {doubtful} ambiguous")
        failures += wrong
    print(f"{writer} results: {dict(Counter(game.result for game in games))}")
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dobutsu", default="dobutsu", help="the program")
    parser.add_argument("--dir", help="a solved 4x3 table [default: solve one for this run]")
    parser.add_argument("--shogiops", type=Path, help="a built checkout of WandererXII/shogiops")
    parser.add_argument("--games", type=int, default=200, help="for each library")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        program = [args.dobutsu, "--dir", args.dir or f"{scratch}/table"]
        if not args.dir:
            subprocess.run([*program, "solve"], check=True, capture_output=True)
        games = {"pyffish": pyffish_games(args.games, args.seed)}
        if args.shogiops:
            games["shogiops"] = shogiops_games(args.shogiops, args.games, args.seed)
        failures = sum(check(program, *written, Path(scratch)) for written in games.items())
    sys.exit(f"{failures} records were misread" if failures else None)


if __name__ == "__main__":
    main()
