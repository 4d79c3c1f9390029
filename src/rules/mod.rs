//! The plain rules, one position at a time. The solver's kernel is checked against these.

mod board;
mod moves;
mod piece;
mod position;
mod text;
mod value;

pub use board::{Board, Square};
pub(crate) use board::{MAX_SQUARES, squares_in};
pub use moves::Move;
pub use piece::{Kind, Piece, Side};
pub use position::{Ending, Position};
pub use value::Value;
