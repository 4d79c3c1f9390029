//! Numberings of the positions with Sente to move, and the table's results in their order.
//!
//! ```
//! use dobutsu_solver::encoding::Encoding;
//! use dobutsu_solver::{Board, Position};
//!
//! let start = Position::start(Board::STANDARD);
//! let code = Encoding::Dense.encode(&start)?;
//! assert!(u32::try_from(code).is_ok());
//! assert_eq!(Encoding::Dense.decode(Board::STANDARD, code)?, Some(start));
//! # Ok::<(), dobutsu_solver::Error>(())
//! ```

mod crew;
pub(crate) mod dense;
mod export;
mod naive;

pub(crate) use crew::Crew;
pub use export::{Export, Exported};
pub(crate) use naive::valid_codes as valid_naive_codes;

use crate::error::{Error, Result};
use crate::index::{Address, Lions};
use crate::rules::{Board, Position, Side, Square};

/// A numbering of positions. Each one's order is stable, and `docs/encodings.md` defines it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// A digit for each piece, on 4x3 only. Most codes are invalid, a position has up to eight, and
    /// one with a chick on its far rank has none.
    Naive,
    /// One code for each placement of the pieces, without gaps. On 4x3 a code fits a `u32`.
    Dense,
}

impl Encoding {
    /// The number of codes, unless the encoding does not cover this board.
    pub fn codes(self, board: Board) -> Result<u64> {
        match self {
            Encoding::Dense => Ok(dense::codes(board)),
            Encoding::Naive if board == Board::STANDARD => Ok(naive::CODES),
            Encoding::Naive => Err(Error::InvalidArgument(format!(
                "the naive encoding covers only 4x3, not {board}; use the dense one"
            ))),
        }
    }

    /// A position's lowest code, or why it has none. With Gote to move, it is
    /// [turned](Position::turned) first.
    pub fn encode(self, position: &Position) -> Result<u64> {
        self.codes(position.board())?;
        let position = if position.turn() == Side::Sente { *position } else { position.turned() };
        let address = Address::as_it_stands(&position).ok_or_else(|| {
            Error::InvalidPosition("a position whose lion was captured has no code".into())
        })?;
        match self {
            Encoding::Naive => naive::encode(&position, address.layer.lions),
            Encoding::Dense => Ok(dense::encode(position.board(), &address)),
        }
    }

    /// The position that a code stands for, or `None` if the code puts two pieces on one square.
    pub fn decode(self, board: Board, code: u64) -> Result<Option<Position>> {
        let codes = self.codes(board)?;
        if code >= codes {
            return Err(Error::InvalidArgument(format!(
                "{} codes of {board} run from 0 to {}, not to {code}",
                self.name(),
                codes - 1
            )));
        }
        Ok(match self {
            Encoding::Naive => naive::decode(code),
            Encoding::Dense => Some(dense::decode(board, code)),
        })
    }

    /// `naive` or `dense`.
    pub fn name(self) -> &'static str {
        match self {
            Encoding::Naive => "naive",
            Encoding::Dense => "dense",
        }
    }
}

/// The name of the chunk that a position belongs to, such as `b4-b1-c0g0e0`. There is none if the
/// places of the lions decide the game, because a table leaves those out.
pub fn chunk_of(position: &Position) -> Option<String> {
    let chunk = Address::of(position)?.chunk();
    chunk.lions.is_stored(position.board().into()).then(|| chunk.to_string())
}

fn pair_count(board: Board) -> u64 {
    let squares = board.square_count() as u64;
    squares * (squares - 1)
}

/// The two leading digits of both encodings: Sente's lion, then Gote's among the other squares.
fn pair_number(board: Board, lions: Lions) -> u64 {
    let waiter = lions.waiter.index() - usize::from(lions.waiter > lions.mover);
    (lions.mover.index() * (board.square_count() - 1) + waiter) as u64
}

fn lion_pair(board: Board, number: u64) -> Lions {
    let others = board.square_count() as u64 - 1;
    let (mover, nth) = ((number / others) as u8, (number % others) as u8);
    Lions { mover: Square(mover), waiter: Square(nth + u8::from(nth >= mover)) }
}
