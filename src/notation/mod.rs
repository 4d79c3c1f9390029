//! Positions and moves as other programs write them.

mod japanese;
mod read_move;
mod sfen;
mod spell;
pub mod tanaka;
#[cfg(test)]
pub mod tests;
pub mod text;
mod written;

use std::fmt;

use crate::{Error, Position, Result};
use clap::{Args, ValueEnum};

pub use self::japanese::read_piece_name;
pub use self::written::{Choice, Written};

/// A way to write positions and moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Notation {
    /// S/gle/-c-/-C-/ELG/- and b3b2
    #[default]
    Dobutsu,
    /// The same positions, and Cb3xb2
    Clausecker,
    /// rkb/1p1/1P1/BKR b - 1 and 2c2b
    #[value(alias = "usi", alias = "sfen")]
    Lishogi,
    /// gle/1c1/1C1/ELG b - 1 and 2c2b
    FairySfen,
    /// gle/1c1/1C1/ELG[] w - - 0 1 and b2b3
    #[value(alias = "uci", alias = "fen")]
    FairyFen,
    /// Fairy-Stockfish's FEN, and Cxb3
    #[value(alias = "pgn")]
    San,
    /// lishogi's SFEN, and ２二ひよこ(23)
    Kif,
    /// Tanaka's position file, and +B3B2HI
    Tanaka,
    /// ▲B2ひよこ, where 左 is the piece on the left
    Book,
    /// ▲B2ひよこ, where 左 is a step to the left
    Mame,
}

/// The `--notation` flag.
#[derive(Args, Clone, Copy)]
pub struct NotationFlag {
    /// How to write positions and moves, and how to read input that could mean two things
    #[arg(long)]
    pub notation: Option<Notation>,
}

impl Notation {
    /// A position in this notation, without a final line break. Only Tanaka's takes several lines.
    pub fn position(self, position: &Position) -> String {
        match self {
            Self::Dobutsu | Self::Clausecker | Self::Book | Self::Mame => position.to_string(),
            Self::Lishogi | Self::Kif | Self::FairySfen => sfen::write_sfen(position, self),
            Self::FairyFen | Self::San => sfen::write_fen(position),
            Self::Tanaka => tanaka::write(position),
        }
    }

    /// A position on one line, which [`read_position`] also takes.
    pub fn position_line(self, position: &Position) -> String {
        self.position(position).replace('\n', "/")
    }
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| f.pad(value.get_name()))
    }
}

/// Reads a position in whichever notation it is in. `hint` counts only if the text leaves a doubt.
pub fn read_position(text: &str, hint: Option<Notation>) -> Result<Position> {
    let text = text::normalise(text);
    let text = text.trim();
    if is_position_string(text) {
        return text.parse();
    }
    let read = if tanaka::begins(text) { tanaka::read(text) } else { sfen::read(text, hint) };
    read.map_err(|reason| {
        Error::InvalidPosition(format!("bad position {}: {reason}", text::quote(text)))
    })
}

/// Whether the text is meant as this program's own position string, well formed or not.
pub fn is_position_string(text: &str) -> bool {
    // No other notation has a lone letter for its first rank.
    text.split_once('/')
        .is_some_and(|(side, _)| side.trim().parse::<char>().is_ok_and(|side| side.is_alphabetic()))
}
