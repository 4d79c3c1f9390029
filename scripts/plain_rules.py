"""The normal rules, slowly and with no code of the solver's, for scripts that check its results.

The mover is upper case and plays upwards.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

FILES = 3
EMPTY = "-"
STRAIGHT = [(-1, 0), (1, 0), (0, -1), (0, 1)]
DIAGONAL = [(-1, -1), (-1, 1), (1, -1), (1, 1)]
STEPS = {
    "L": STRAIGHT + DIAGONAL,
    "G": STRAIGHT,
    "E": DIAGONAL,
    "C": [(-1, 0)],
    "R": STRAIGHT + DIAGONAL[:2],
}
ALL_BUT_LIONS = Counter("CCEEGG")


class Value(NamedTuple):
    result: str
    plies: int

    @staticmethod
    def parse(result: str, plies: str) -> "Value":
        return Value(result, 0 if result == "draw" else int(plies))

    def __str__(self) -> str:
        return self.result if self.result == "draw" else f"{self.result} in {self.plies}"


class Placement(NamedTuple):
    squares: str
    hands: str

    @staticmethod
    def parse(position: str) -> "Placement":
        """From the side of whoever has the move."""
        turn, *ranks, hands = position.split("/")
        placement = Placement("".join(ranks), "".join(sorted(hands.strip(EMPTY))))
        return placement if turn == "S" else placement.flipped()

    def __str__(self) -> str:
        return "/".join(["S", *self.ranks(), self.hands or EMPTY])

    def ranks(self) -> list[str]:
        return [self.squares[at : at + FILES] for at in range(0, len(self.squares), FILES)]

    def mirrored(self) -> "Placement":
        return Placement("".join(rank[::-1] for rank in self.ranks()), self.hands)

    def flipped(self) -> "Placement":
        return Placement(self.squares[::-1].swapcase(), "".join(sorted(self.hands.swapcase())))

    def changed(self, squares: dict[int, str], take: str = "", give: str = "") -> "Placement":
        """With these squares' contents replaced, and a piece out of the hands or into them."""
        board = "".join(squares.get(at, piece) for at, piece in enumerate(self.squares))
        return Placement(board, "".join(sorted(self.hands.replace(take, "", 1) + give)))


def in_hand(pieces: str) -> str:
    """What these pieces are to the mover who takes them."""
    return pieces.upper().replace("R", "C")


def targets(piece: str, square: int, ranks: int) -> list[int]:
    rank, file = divmod(square, FILES)
    reached = ((rank + down, file + right) for down, right in STEPS[piece])
    return [
        rank * FILES + file for rank, file in reached if 0 <= rank < ranks and 0 <= file < FILES
    ]


def successors(placement: Placement) -> Iterator[Placement]:
    """From the next mover's side. The placement must not be one that the rules decide."""
    squares = placement.squares
    for square, piece in enumerate(squares):
        if piece == EMPTY:
            for held in set(filter(str.isupper, placement.hands)):
                yield placement.changed({square: held}, take=held).flipped()
        elif piece.isupper():
            for target in targets(piece, square, len(squares) // FILES):
                if not squares[target].isupper():
                    moved = "R" if piece == "C" and target < FILES else piece
                    taken = in_hand(squares[target].strip(EMPTY))
                    yield placement.changed({square: EMPTY, target: moved}, give=taken).flipped()


def ended(placement: Placement) -> Value | None:
    """The value that the rules give without a search, if any."""

    def by_the_lions(placement: Placement) -> Value | None:
        squares, ranks = placement.squares, placement.ranks()
        if "L" in ranks[0]:
            return Value("win", 0)
        own = ((piece, square) for square, piece in enumerate(squares) if piece.isupper())
        if any(squares.index("l") in targets(piece, square, len(ranks)) for piece, square in own):
            return Value("win", 1)
        return Value("loss", 0) if "l" in ranks[-1] else None

    if value := by_the_lions(placement):
        return value
    has_safe_try = Value("loss", 0) in map(by_the_lions, successors(placement))
    return Value("win", 1) if has_safe_try else None


def derived(after: list[Value]) -> Value:
    """The value of a placement that has not `ended`, from those of its successors."""
    if losses := [value.plies for value in after if value.result == "loss"]:
        return Value("win", 1 + min(losses))
    if all(value.result == "win" for value in after):
        # A side with no move loses in 2.
        return Value("loss", 1 + max((value.plies for value in after), default=1))
    return Value("draw", 0)


def predecessors(placement: Placement) -> set[Placement]:
    """Every placement with a move to this one, including those in which the game was over."""
    after = placement.flipped()
    squares, ranks = after.squares, len(after.squares) // FILES
    victims = [EMPTY, *(piece for piece in "gecr" if in_hand(piece) in after.hands)]
    guesses = set()
    for square, piece in enumerate(squares):
        if piece in "GEC":
            guesses.add(after.changed({square: EMPTY}, give=piece))
        if piece.isupper():
            guesses.update(
                after.changed({origin: was, square: victim}, take=in_hand(victim))
                for origin in targets("L", square, ranks)
                if squares[origin] == EMPTY
                for was in {piece, in_hand(piece)}
                for victim in victims
            )
    return {guess for guess in guesses if placement in successors(guess)}
