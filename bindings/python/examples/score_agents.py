"""Score two agents by their share of value-keeping moves at each distance, and plot it."""

import argparse
import random
from collections.abc import Callable

from matplotlib.figure import Figure

from dobutsu_solver import Position, solve

Agent = Callable[[Position, random.Random], str]


def random_agent(position: Position, rng: random.Random) -> str:
    return rng.choice(position.legal_moves())


def search(position: Position, depth: int) -> int:
    """1 if the mover wins within `depth` plies, -1 if it loses, and else 0."""
    if position.winner is not None:
        return 1 if position.winner == position.turn else -1
    best = -1 if depth > 0 else 0
    for move in position.legal_moves() if depth > 0 else []:
        if (best := max(best, -search(position.play(move), depth - 1))) == 1:
            break
    return best


def shallow_agent(position: Position, rng: random.Random) -> str:
    moves = position.legal_moves()
    rng.shuffle(moves)
    return max(moves, key=lambda move: -search(position.play(move), 2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dir", help="the table's directory, which is solved if need be")
    parser.add_argument("--board", help="3x3 to 8x3")
    parser.add_argument("--positions", type=int, default=500, help="for each distance")
    parser.add_argument("--longest", type=int, default=31, help="the last distance")
    parser.add_argument("--output", default="agents.svg")
    args = parser.parse_args()

    table, rng = solve(args.dir, board=args.board, progress=True), random.Random(1)
    agents: dict[str, Agent] = {"random": random_agent, "3-ply search": shallow_agent}
    shares: dict[str, dict[int, float]] = {name: {} for name in agents}
    print("plies", *agents, sep="\t")
    for plies in range(3, args.longest + 1, 2):
        won = table.sample(args.positions, seed=1, reachable=True, min_plies=plies, max_plies=plies)
        if not won:
            break
        for name, agent in agents.items():
            kept = sum(agent(it.position, rng) in (it.keeping_moves or ()) for it in won)
            shares[name][plies] = 100 * kept / len(won)
        print(plies, *(f"{shares[name][plies]:.1f}%" for name in agents), sep="\t")

    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, by_plies in shares.items():
        axes.plot(list(by_plies), list(by_plies.values()), marker="o", label=name, clip_on=False)
    axes.set(xlabel="Plies to the win", ylabel="Moves that keep the win (%)", ylim=(0, 100))
    axes.set(xticks=list(shares["random"]), title=f"Won reachable positions of {table.board}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(args.output)


if __name__ == "__main__":
    main()
