//! How a game ends, and what the rules decide without a search.

use super::{Board, Kind, Piece, Position, Rules, Side, Square, Value, squares_in};

/// How a game was won.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// This side captured the lion.
    Capture(Side),
    /// This side's lion reached its far rank and was not captured.
    Try(Side),
}

impl Ending {
    /// The side that won.
    pub fn winner(self) -> Side {
        match self {
            Ending::Capture(side) | Ending::Try(side) => side,
        }
    }
}

/// What the squares of the two lions alone say about a position. The first that applies holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// The mover's lion was left on its far rank, and has won.
    MoverTried,
    /// The lions attack each other, so the mover captures.
    Facing,
    /// The waiting lion is on its far rank, and has won unless another piece captures it.
    WaiterTried,
    /// The other pieces decide.
    Apart,
}

impl Rules {
    /// How the game has ended, if it has. Repetition depends on a game's history, so is not seen.
    pub fn ending(&self, position: &Position) -> Option<Ending> {
        let (mover, waiter) = (position.turn, position.turn.opponent());
        let Some(own) = position.lion(mover) else { return Some(Ending::Capture(waiter)) };
        let Some(other) = position.lion(waiter) else { return Some(Ending::Capture(mover)) };
        match self.standing(position.board(), mover, own, other) {
            Standing::MoverTried => Some(Ending::Try(mover)),
            Standing::WaiterTried if !self.attacks(position, mover, other) => {
                Some(Ending::Try(waiter))
            }
            _ => None,
        }
    }

    /// The value, if the rules alone give it: the game is over, or is won with the next move.
    pub fn immediate_value(&self, position: &Position) -> Option<Value> {
        let (mover, waiter) = (position.turn, position.turn.opponent());
        if let Some(ending) = self.ending(position) {
            return Some(if ending.winner() == mover { Value::Win(0) } else { Value::Loss(0) });
        }
        let tries = self.try_squares(position.board(), mover, position.lion(mover)?);
        let wins = self.attacks(position, mover, position.lion(waiter)?)
            || squares_in(tries & !position.sides[mover as usize])
                .any(|square| !self.attacks(position, waiter, square));
        wins.then_some(Value::Win(1))
    }

    /// The standing with the lion of `mover` on `own`, and the waiting lion on `other`.
    #[inline]
    pub(crate) fn standing(
        &self,
        board: Board,
        mover: Side,
        own: Square,
        other: Square,
    ) -> Standing {
        if self.goal(board, mover) & own.bit() != 0 {
            Standing::MoverTried
        } else if self.reaches(Piece { side: mover, kind: Kind::Lion }, own, other) {
            Standing::Facing
        } else if self.goal(board, mover.opponent()) & other.bit() != 0 {
            Standing::WaiterTried
        } else {
            Standing::Apart
        }
    }

    /// The squares to which a lion can step for a try.
    #[inline]
    pub(crate) fn try_squares(&self, board: Board, side: Side, lion: Square) -> u32 {
        self.targets(Piece { side, kind: Kind::Lion }, lion) & self.goal(board, side)
    }

    /// The squares on which a side's lion makes a try.
    #[inline]
    pub(crate) fn goal(&self, board: Board, side: Side) -> u32 {
        if self.has_try { board.far_rank_mask(side) } else { 0 }
    }
}
