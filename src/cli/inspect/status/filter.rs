//! Chooses chunks by lion squares and by hand composition.

use std::str::FromStr;

use dobutsu_solver::{ChunkStatus, Square, Status};

use crate::cli::common::exit::BadInput;

/// The squares of the mover's lion and of the waiting one.
pub type Placement = [Square; 2];

pub fn placement(chunk: &ChunkStatus) -> Option<Placement> {
    let (mover, waiter) = chunk.lions.split_once('-')?;
    Some([mover.parse().ok()?, waiter.parse().ok()?])
}

/// A placement and its mirror image, which one set of chunks stands for.
pub fn images(placement: Placement) -> [Placement; 2] {
    let mirrored = |square: Square| Square::new(2 - square.file(), square.rank()).unwrap_or(square);
    [placement, placement.map(mirrored)]
}

#[derive(Clone)]
pub enum Lions {
    /// The mover's square and the waiting lion's, where they are given.
    Each([Option<Square>; 2]),
    Either(Square),
}

impl Lions {
    pub fn select(&self, status: &mut Status) -> Result<(), BadInput> {
        status.chunks.retain(|chunk| {
            placement(chunk).into_iter().flat_map(images).any(|image| self.matches(image))
        });
        if status.chunks.is_empty() {
            return Err(BadInput(format!(
                "no chunk of the {} board has its lions there; name squares on the board where \
                 the lions do not touch and neither is on its far rank, the mover's first, as in \
                 b{}-b1",
                status.board,
                status.board.ranks()
            )));
        }
        Ok(())
    }

    fn matches(&self, placement: Placement) -> bool {
        match self {
            Lions::Either(square) => placement.contains(square),
            Lions::Each(wanted) => std::iter::zip(wanted, placement)
                .all(|(wanted, square)| wanted.is_none_or(|wanted| wanted == square)),
        }
    }
}

impl FromStr for Lions {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Lions, Self::Err> {
        const FORMS: &str = "write the mover's square and the waiting lion's, as in b4-b1, b4- or \
                             -b1, or one square for either lion";
        let square = |text: &str| text.trim().parse().map_err(|_| FORMS);
        let optional = |text: &str| match text.trim() {
            "" | "*" => Ok(None),
            text => square(text).map(Some),
        };
        let text = text.to_ascii_lowercase();
        Ok(match text.split_once(['-', ',']) {
            Some((mover, waiter)) => Lions::Each([optional(mover)?, optional(waiter)?]),
            None => Lions::Either(square(&text)?),
        })
    }
}

/// A hand composition, spelled as [`ChunkStatus::hand`] spells it.
#[derive(Clone)]
pub struct Hand(String);

impl Hand {
    pub fn select(&self, status: &mut Status) {
        status.chunks.retain(|chunk| chunk.hand == self.0);
    }
}

impl FromStr for Hand {
    type Err = &'static str;

    /// Takes the letters in any order and either case.
    fn from_str(text: &str) -> Result<Hand, Self::Err> {
        let text = text.trim().to_ascii_uppercase();
        let sorted: String =
            ["C", "G", "E"].iter().flat_map(|letter| text.matches(letter).take(2)).collect();
        match text.as_str() {
            "-" => Ok(Hand(text)),
            _ if !text.is_empty() && sorted.len() == text.len() => Ok(Hand(sorted)),
            _ => Err("write at most two each of C, G and E, as in CGG, or - for empty hands"),
        }
    }
}
