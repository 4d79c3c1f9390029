//! The `--encoding` flag.

use clap::ValueEnum;
use dobutsu_solver::encoding::naive;
use dobutsu_solver::{Board, Error, Position, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Encoding {
    /// A digit for each piece: 59,864,589,312 codes, 4x3 only
    Naive,
}

impl Encoding {
    /// The position of a code written in decimal, unless the code is an invalid one.
    pub fn read(self, _board: Board, text: &str) -> Result<Option<Position>> {
        let code = text.parse().map_err(|_| {
            Error::InvalidArgument(format!(
                "{text:?} is not a code; write a whole number below {}",
                naive::CODES
            ))
        })?;
        naive::decode(code)
    }
}
