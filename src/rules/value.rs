//! What a position is worth.

use std::cmp::Ordering;
use std::fmt;

/// The result of best play for the side to move, with the plies until the game ends.
///
/// A better value is greater: quick wins, slow wins, the draw, slow losses, quick losses.
/// It serialises as `{"result": "win", "plies": 3}`, with `null` plies for a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// A forced win in this many plies.
    Win(u16),
    /// Neither side can force a win.
    Draw,
    /// A loss in this many plies, delayed as long as possible.
    Loss(u16),
}

impl Value {
    /// `win`, `draw` or `loss`.
    pub fn result(self) -> &'static str {
        match self {
            Value::Win(_) => "win",
            Value::Draw => "draw",
            Value::Loss(_) => "loss",
        }
    }

    /// The plies until the game ends, unless it is a draw.
    pub fn plies(self) -> Option<u16> {
        match self {
            Value::Win(plies) | Value::Loss(plies) => Some(plies),
            Value::Draw => None,
        }
    }

    /// The value, to the side that plays it, of a move to a position of this value.
    pub fn for_previous_mover(self) -> Value {
        match self {
            Value::Win(plies) => Value::Loss(plies.saturating_add(1)),
            Value::Draw => Value::Draw,
            Value::Loss(plies) => Value::Win(plies.saturating_add(1)),
        }
    }

    /// The value of a position that the solver decided at this ply, or never (0).
    pub(crate) fn decided_at(ply: u16) -> Value {
        match ply {
            0 => Value::Draw,
            _ if ply % 2 == 1 => Value::Win(ply),
            _ => Value::Loss(ply),
        }
    }

    fn merit(self) -> i32 {
        match self {
            Value::Win(plies) => (1 << 16) - i32::from(plies),
            Value::Draw => 0,
            Value::Loss(plies) => i32::from(plies) - (1 << 16),
        }
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Value) -> Ordering {
        self.merit().cmp(&other.merit())
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.plies() {
            Some(plies) => f.pad(&format!("{} in {plies}", self.result())),
            None => f.pad(self.result()),
        }
    }
}
