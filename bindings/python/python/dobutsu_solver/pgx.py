"""Exact values for states of pgx's `animal_shogi`. It reads their arrays, and does not import pgx.

A state may be one, or a batch of any shape. Values ignore repetition and pgx's limit of 256 plies.
Plies run to the lion's capture, which is two after the mate at which pgx stops.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import DRAW, INVALID, LOSS, WIN, Values, values_from
from ._native import Position
from ._table import Table
from .errors import InputError

__all__ = ["ACTIONS", "Evaluation", "action_of", "evaluate", "move_of", "positions", "values"]

ACTIONS = 132


@dataclass(frozen=True, slots=True)
class Evaluation:
    """A batch's values for the side to move. The last four arrays have a last axis of 132.

    An action that pgx forbids is INVALID, and so is every action of a game that has ended.
    """

    results: NDArray[np.uint8]
    plies: NDArray[np.int16]
    action_results: NDArray[np.uint8]
    """Each action's result for the side that takes it."""
    action_plies: NDArray[np.int16]
    """Its plies, which include the action."""
    best: NDArray[np.bool_]
    """No legal action is better, in result or in distance. Following these wins every won game."""
    keeping: NDArray[np.bool_]
    """It keeps the result at any distance. Score an agent by these."""


def values(table: Table, state: Any) -> Values:
    """The states' values alone, which take a tenth of the look-ups."""
    shape, states, ended = _read(state)
    buffers = _native.pgx_values(table._native, states.tobytes(), ended, False, table._looking_up)
    return values_from(buffers, shape)


def evaluate(table: Table, state: Any) -> Evaluation:
    """The states' values, and those of all their actions."""
    shape, states, ended = _read(state)
    buffers = _native.pgx_values(table._native, states.tobytes(), ended, True, table._looking_up)
    results, plies = values_from(buffers, (*shape, 1 + ACTIONS))
    # pgx marks every action of a finished game as legal.
    legal = np.asarray(state.legal_action_mask) & ~np.asarray(state.terminated)[..., None]
    for_previous_mover = np.array([DRAW, LOSS, WIN, INVALID], np.uint8)
    action_results = np.where(legal, for_previous_mover[results[..., 1:]], np.uint8(INVALID))
    won, lost = action_results == WIN, action_results == LOSS
    action_plies = np.where(won | lost, plies[..., 1:] + np.int16(1), np.int16(0))
    far, distance = 1 << 16, action_plies.astype(np.int32)
    merit = np.select(
        [won, lost, action_results == DRAW], [far - distance, distance - far, 0], -far
    )
    playable = action_results != INVALID
    return Evaluation(
        results=results[..., 0].copy(),
        plies=plies[..., 0].copy(),
        action_results=action_results,
        action_plies=action_plies,
        best=playable & (merit == merit.max(axis=-1, keepdims=True)),
        keeping=playable & (action_results == results[..., :1]),
    )


def positions(state: Any) -> list[Position]:
    """Each state's position, in a flat list. The player who moved first is Sente."""
    rows = zip(_read(state)[1], np.asarray(state._turn).ravel(), strict=True)
    return [_native.pgx_position(it.tobytes(), bool(turn), n) for n, (it, turn) in enumerate(rows)]


def move_of(position: Position, action: int) -> str:
    """The move, such as b3b2, that an action makes in a position."""
    return _native.pgx_move(position, action)


def action_of(position: Position, move: str) -> int:
    """The action that makes a move, which pgx forbids if it leaves the lion attacked."""
    return _native.pgx_action(position, move)


def _read(state: Any) -> tuple[tuple[int, ...], NDArray[np.int8], bytes]:
    """The batch's shape, a row of board and hands for each state, and which games have ended."""
    try:
        board, hands = np.asarray(state._board), np.asarray(state._hand)
        ended = np.asarray(state.terminated, dtype=np.bool_)
    except AttributeError:
        kind = f"{type(state).__module__}.{type(state).__name__}"
        raise TypeError(f"expected a state of pgx's animal_shogi, not {kind}") from None
    if board.shape != (*ended.shape, 12) or hands.shape != (*ended.shape, 2, 3):
        raise InputError(
            f"not animal_shogi: its board is {board.shape} and its hands {hands.shape}"
        )
    rows = np.concatenate([board.reshape(-1, 12), hands.reshape(-1, 6)], axis=1)
    # Clipped, so that a wild number cannot wrap around to a sound one.
    return ended.shape, rows.clip(-2, 127).astype(np.int8), ended.tobytes()
