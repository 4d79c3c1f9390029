"""Values near the end of a game, by the plain rules and with no table."""

from functools import cache

from plain_rules import Placement, Value, ended, successors


@cache
def wins_within(placement: Placement, plies: int) -> bool:
    if value := ended(placement):
        return value.result == "win"
    # Shorter wins are tried first, since most wins are short and far cheaper to prove.
    return plies >= 3 and (
        wins_within(placement, plies - 2)
        or any(loses_within(after, plies - 1) for after in successors(placement))
    )


@cache
def loses_within(placement: Placement, plies: int) -> bool:
    if value := ended(placement):
        return value.result == "loss"
    return all(wins_within(after, plies - 1) for after in successors(placement))


@cache
def value_within(placement: Placement, most_plies: int) -> Value:
    """Whatever lasts longer is given as a draw."""
    if value := ended(placement):
        return value
    for plies in range(2, most_plies + 1):
        result, holds = ("win", wins_within) if plies % 2 else ("loss", loses_within)
        if holds(placement, plies):
            return Value(result, plies)
    return Value("draw", 0)
