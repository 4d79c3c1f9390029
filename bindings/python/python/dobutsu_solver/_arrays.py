"""Between NumPy's arrays and the bytes that the native module takes and gives."""

from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .errors import InputError

DRAW: Final = 0
WIN: Final = 1
LOSS: Final = 2
INVALID: Final = 3


class Values(NamedTuple):
    """Values for the side to move, in the shape of what was asked."""

    results: NDArray[np.uint8]
    """DRAW (0), WIN (1), LOSS (2) or INVALID (3)."""
    plies: NDArray[np.int16]
    """The plies until the game ends; 0 for a draw or an invalid code."""


def values_from(buffers: tuple[bytearray, bytearray], shape: tuple[int, ...]) -> Values:
    results, plies = np.frombuffer(buffers[0], np.uint8), np.frombuffer(buffers[1], np.int16)
    return Values(results.reshape(shape), plies.reshape(shape))


def as_array(items: object) -> NDArray[Any]:
    """An array as it is, and any other collection as a row of its items.

    NumPy's own reading of a list would turn numbers among strings into text, and large ones into
    floats.
    """
    if isinstance(items, np.ma.MaskedArray) and np.ma.is_masked(items):
        raise InputError("the array has masked items; fill them or leave them out")
    if hasattr(items, "__array__"):
        return np.asarray(items)
    if isinstance(items, str | bytes) or not hasattr(items, "__iter__"):
        raise TypeError(f"expected a list or an array, not {items!r}; probe() takes one position")
    return np.fromiter(items, dtype=object)


def holds_codes(array: NDArray[Any]) -> bool:
    """Whether it holds codes rather than positions. Its first item decides."""
    if array.dtype.kind in "iu":
        return True
    if array.size > 0 and array.dtype.kind not in "OUT":
        raise TypeError(f"codes must have an integer type, and positions be str, not {array.dtype}")
    return array.size > 0 and _is_integer(array.flat[0])


def code_bytes(codes: NDArray[Any], end: int, name: str) -> bytes:
    """The codes as 64-bit numbers, unless one is not below `end`."""
    if codes.dtype == object:
        for place, code in enumerate(codes.flat):
            if not _is_integer(code):
                raise _bad_item(codes, place, f"expected a code like the first item, not {code!r}")
    if codes.size > 0 and not 0 <= int(codes.min()) <= int(codes.max()) < end:
        # Clipped, because the bound need not fit the array's type.
        place = int(np.argmax((codes < 0) | (codes > min(end - 1, int(codes.max())))))
        raise _bad_item(codes, place, f"{name} run from 0 to {end - 1}, not to {codes.flat[place]}")
    return codes.astype(np.uint64).tobytes()


def _is_integer(item: object) -> bool:
    return isinstance(item, int | np.integer) and not isinstance(item, bool)


def _bad_item(array: NDArray[Any], place: int, reason: str) -> InputError:
    index = place if array.ndim <= 1 else tuple(map(int, np.unravel_index(place, array.shape)))
    return InputError(f"item {index}: {reason}", index)
