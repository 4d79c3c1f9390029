#!/usr/bin/env python3
"""Kills `dobutsu solve` at random moments until it finishes, and checks that nothing is lost.

Solves are repeated until enough kills have fallen, some in every part of the run. The script fails
if the durable ply goes back, a run finds damage, a kill leaves more than the disk budget, or the
finished files differ from an undisturbed solve's.
"""

import argparse
import hashlib
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

PLY_RANGES = 6
SPARE_SOLVES = 20
CHECKING = "checking stored work"
FOLDING = "folding"
WRITING = "after the last ply"


@dataclass(frozen=True, order=True)
class Reached:
    """How far a directory's solve has come."""

    durable_ply: int = 0
    # The sum of the plies that the chunks have been folded to.
    folded: int = 0
    is_folding: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Program:
    """The program, and the solve to ask of it."""

    path: str
    options: list[str]
    disk: int

    def solve(self, directory: Path, seconds: float | None) -> tuple[bool, str]:
        """Solves, with a SIGKILL after so long. Gives whether it finished, and what it said."""
        command = [self.path, "solve", "--dir", str(directory), *self.options]
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as process:
            try:
                said = process.communicate(timeout=seconds)[1]
            except subprocess.TimeoutExpired:
                process.kill()
                return False, process.communicate()[1]
        require(process.returncode == 0, f"exit status {process.returncode}:\n{said}")
        return True, said

    def reached(self, directory: Path, before: Reached) -> Reached:
        """Asks `dobutsu status`, which may fail only if nothing was durable yet."""
        command = [self.path, "status", "--chunks", "--json", "--dir", str(directory)]
        answer = subprocess.run(command, capture_output=True, text=True, check=False)
        if answer.returncode != 0:
            require(before == Reached(), f"status failed: {answer.stderr}")
            return before
        status = json.loads(answer.stdout)
        require(status["state"] != "running", "a dead solve still holds the lock")
        used = sum(path.stat().st_blocks * 512 for path in directory.rglob("*"))
        require(used <= self.disk, f"{used} bytes on a disk budget of {self.disk}")
        folded = sum(chunk["folded_ply"] for chunk in status["chunks"])
        return Reached(status["durable_ply"], folded, status["phase"] == "folding")


def require(holds: bool, failure: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {failure}")


def digests(directory: Path) -> dict[Path, bytes]:
    files = (path for path in directory.rglob("*") if path.is_file())
    return {
        path.relative_to(directory): hashlib.sha256(path.read_bytes()).digest() for path in files
    }


def parts_of_run(last_ply: int) -> list[str]:
    """Equal ranges of plies, and then the parts that are not plies."""
    # The first ply of each range, rounded up to match `part_hit`.
    edges = [1 - (-last_ply * part // PLY_RANGES) for part in range(PLY_RANGES + 1)]
    ranges = [f"plies {edges[i]}-{edges[i + 1] - 1}" for i in range(PLY_RANGES)]
    return [*ranges, WRITING, FOLDING, CHECKING]


def part_hit(reached: Reached, is_checking: bool, last_ply: int) -> str:
    if is_checking:
        return CHECKING
    if reached.is_folding:
        return FOLDING
    return parts_of_run(last_ply)[reached.durable_ply * PLY_RANGES // last_ply]


def solve_through_kills(
    program: Program, directory: Path, last_ply: int, rng: random.Random
) -> Counter[str]:
    """Kills one solve until it finishes, and counts the kills in each part of the run."""
    kills: Counter[str] = Counter()
    before, longest_wait = Reached(), 0.1
    while True:
        is_finished, said = program.solve(directory, rng.uniform(0, longest_wait))
        require("damaged" not in said, f"a kill damaged a file:\n{said}")
        resumed = re.search(r"resuming from ply (\d+)", said)
        require(
            resumed is None or int(resumed[1]) >= before.durable_ply,
            f"ply {before.durable_ply} was durable, but:\n{said}",
        )
        now = program.reached(directory, before)
        require(
            now.durable_ply >= before.durable_ply and now.folded >= before.folded,
            f"the solve went back from {before} to {now}",
        )
        if is_finished:
            return kills
        is_checking = resumed is None and before.durable_ply > 0
        kills[part_hit(now, is_checking, last_ply)] += 1
        print(now.durable_ply, end=" ", file=sys.stderr, flush=True)
        # About one run in three gets somewhere, however fast the machine and the ply are.
        longest_wait *= 0.7 if now > before else 1.2
        before = now


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="target/release/dobutsu")
    parser.add_argument("--board", default="4x3")
    parser.add_argument("--memory", default="32MiB")
    parser.add_argument("--no-table", action="store_true")
    parser.add_argument("--disk", type=int, help="in bytes; the default is the least that works")
    parser.add_argument("--kills", type=int, default=100, help="the least number")
    parser.add_argument("--seed", type=int, default=random.randrange(1 << 32))
    args = parser.parse_args()
    require(Path(args.program).is_file(), f"no {args.program}; `cargo build --release`")
    options = ["--board", args.board, "--memory", args.memory] + ["--no-table"] * args.no_table
    plan = subprocess.run(
        [args.program, "plan", "--json", *options], capture_output=True, check=True
    )
    disk = args.disk or json.loads(plan.stdout)["least_disk"]
    program = Program(
        args.program, [*options, "--disk", f"{disk}B", "--checkpoint-every", "0s"], disk
    )
    rng = random.Random(args.seed)

    with tempfile.TemporaryDirectory() as name:
        Program(args.program, options, disk).solve(Path(name), None)
        expected = digests(Path(name))
        last_ply = program.reached(Path(name), Reached(1)).durable_ply

    parts = parts_of_run(last_ply)
    kills: Counter[str] = Counter()
    solves = 0
    # Without a table, next to nothing follows the last ply.
    required = [part for part in parts if not (args.no_table and part == WRITING)]
    while kills.total() < args.kills or not all(kills[part] for part in required):
        solves += 1
        require(solves <= SPARE_SOLVES + args.kills, f"too few kills fell: {kills}")
        print(f"solve {solves}, durable ply after each kill:", file=sys.stderr)
        with tempfile.TemporaryDirectory() as name:
            kills += solve_through_kills(program, Path(name), last_ply, rng)
            print(file=sys.stderr)
            require(digests(Path(name)) == expected, "the finished files differ")

    print(f"{' '.join(program.options)}, seed {args.seed}")
    for part in parts:
        print(f"{part:22} {kills[part]:4}")
    print(f"{kills.total()} kills in {solves} solve(s). The durable ply never went back,")
    print(f"and all {len(expected)} files match an undisturbed solve's, byte for byte.")


if __name__ == "__main__":
    main()
