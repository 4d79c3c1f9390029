#!/usr/bin/env python3
"""Plays `dobutsu engine` against Fairy-Stockfish, with both colours and both protocols.

Fairy-Stockfish is the referee too: each of our moves must be among those it lists as legal. Its
rules are the stricter ones, since it never leaves a lion attacked. The script fails on an illegal
move, or if a game that our engine once scored as won is not won, which covers every game as Gote.
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass

LONGEST_GAME = 400
SIDES = ("Sente", "Gote")


class MatchError(Exception):
    """An engine broke the protocol or the rules."""


class Engine:
    """An engine that has shaken hands and is set to Dobutsu."""

    def __init__(self, stack: ExitStack, command: list[str], protocol: str) -> None:
        self.name = command[0]
        self.process = stack.enter_context(
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        )
        self.ask(protocol, f"{protocol}ok")
        # Fairy-Stockfish 11.1 knows only this name, even in USI.
        for line in self.ask("setoption name UCI_Variant value dobutsu\nisready", "readyok"):
            if "dobutsu solve" in line:
                raise MatchError(line.removeprefix("info string "))

    def ask(self, commands: str, last: str) -> list[str]:
        """Sends commands, and returns the replies up to the one that starts with `last`."""
        assert self.process.stdin and self.process.stdout
        print(commands, file=self.process.stdin, flush=True)
        replies = []
        for line in self.process.stdout:
            replies.append(line.strip())
            if line.startswith(last):
                return replies
        raise MatchError(f"{self.name} ended without saying {last}")

    def legal_moves(self, position: str) -> list[str]:
        replies = self.ask(f"{position}\ngo perft 1", "Nodes searched")
        return [line.split(":")[0] for line in replies if re.fullmatch(r"\S+: 1", line)]

    def key(self, position: str) -> str:
        """What is the same whenever the position recurs."""
        return self.ask(f"{position}\nd", "Key:")[-1]


@dataclass
class Game:
    moves: list[str]
    winner: int | None = None
    ending: str = "length"
    was_won: bool = False


def play(ours: Engine, fairy: Engine, side: int, nodes: int, rng: random.Random) -> Game:
    """Plays one game, in which our engine has `side`."""
    game = Game([])
    seen: Counter[str] = Counter()
    # A few random moves by the opponent make the games differ.
    random_plies = rng.randrange(5)
    while len(game.moves) < LONGEST_GAME:
        position = f"position startpos moves {' '.join(game.moves)}"
        mover = len(game.moves) % 2
        key = fairy.key(position)
        seen[key] += 1
        if seen[key] == 3:
            game.ending = "repetition"
            break
        legal = fairy.legal_moves(position)
        if not legal:
            game.winner, game.ending = 1 - mover, "mate or try"
            break
        if mover != side and len(game.moves) < random_plies:
            game.moves.append(rng.choice(sorted(legal)))
            continue
        engine = ours if mover == side else fairy
        replies = engine.ask(f"{position}\ngo nodes {nodes}", "bestmove")
        move = replies[-1].split()[1]
        if move not in legal:
            raise MatchError(f"{engine.name} played {move} after: {position}")
        if engine is ours and re.search(r"score mate [1-9]", replies[0]):
            game.was_won = True
        game.moves.append(move)
    return game


def run_match(args: argparse.Namespace) -> int:
    """Plays every game, and returns how many of them our engine failed to win when it had to."""
    rng = random.Random(args.seed)
    failures = 0
    command = [args.dobutsu, "engine"] + (["--dir", args.dir] if args.dir else [])
    for protocol in ("usi", "uci"):
        with ExitStack() as stack:
            ours, fairy = Engine(stack, command, protocol), Engine(stack, [args.fairy], protocol)
            for side in (0, 1) * args.games:
                for engine in (ours, fairy):
                    engine.ask(f"{protocol}newgame\nisready", "readyok")
                game = play(ours, fairy, side, args.nodes, rng)
                result = {None: "drew", side: "won", 1 - side: "lost"}[game.winner]
                plies = len(game.moves)
                print(f"{protocol} as {SIDES[side]:5}: {result} in {plies} plies ({game.ending})")
                if result != "won" and (SIDES[side] == "Gote" or game.was_won):
                    failures += 1
                    print(f"  had to be won: {' '.join(game.moves)}")
    return failures


def main() -> int:
    fairy = shutil.which("fairy-stockfish") or "/usr/games/fairy-stockfish"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dobutsu", default="dobutsu", help="our program")
    parser.add_argument("--fairy", default=fairy, help="Fairy-Stockfish's program")
    parser.add_argument("--dir", help="the directory of the 4x3 table")
    parser.add_argument("--games", type=int, default=5, help="games for each colour and protocol")
    parser.add_argument("--nodes", type=int, default=20000, help="the opponent's nodes a move")
    parser.add_argument("--seed", type=int, default=1, help="chooses the opponent's first moves")
    try:
        failures = run_match(parser.parse_args())
    except (MatchError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    print(f"No illegal move. Wins missed: {failures}.")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
