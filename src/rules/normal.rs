//! Shorthands for the normal rules.

use super::{Ending, Move, Piece, Position, Rules, Side, Square, Value};
use crate::error::Result;

impl Piece {
    /// Whether this piece goes from one square to the other in a step, under the normal rules.
    pub fn reaches(self, from: Square, to: Square) -> bool {
        Rules::NORMAL.reaches(self, from, to)
    }
}

impl Position {
    /// [`Rules::moves`] under the normal rules.
    pub fn moves(&self) -> Vec<Move> {
        Rules::NORMAL.moves(self)
    }

    /// [`Rules::play`] under the normal rules.
    pub fn play(&self, mv: Move) -> Result<Position> {
        Rules::NORMAL.play(self, mv)
    }

    /// [`Rules::attacks`] under the normal rules.
    pub fn attacks(&self, side: Side, square: Square) -> bool {
        Rules::NORMAL.attacks(self, side, square)
    }

    /// [`Rules::ending`] under the normal rules.
    pub fn ending(&self) -> Option<Ending> {
        Rules::NORMAL.ending(self)
    }

    /// [`Rules::immediate_value`] under the normal rules.
    pub fn immediate_value(&self) -> Option<Value> {
        Rules::NORMAL.immediate_value(self)
    }
}
