//! A game as a format's reader finds it, with its moves still text.

use super::claim::Claim;
use crate::notation::Notation;
use crate::notation::text::printable;
use crate::{Position, Rules, Side};

/// The most plies in a main line.
pub const LONGEST: usize = 10_000;

/// Characters of a player's name that are kept.
const LONGEST_NAME: usize = 80;

#[derive(Clone, Debug, Default)]
pub(super) struct Transcript {
    /// `None` is the usual start.
    pub start: Option<Position>,
    /// Those that it names, as a record written from a changed-rules table does.
    pub rules: Option<Rules>,
    pub moves: Vec<String>,
    /// What the moves may be written in, the likeliest first.
    pub notations: &'static [Notation],
    pub claim: Option<Claim>,
    pub players: [Option<String>; 2],
    pub notes: Vec<String>,
}

impl Transcript {
    pub fn push(&mut self, text: String) -> Result<(), String> {
        if self.moves.len() == LONGEST {
            return Err(format!("the game has over {LONGEST} plies; give one game at a time"));
        }
        self.moves.push(text);
        Ok(())
    }

    pub fn name(&mut self, side: Side, name: &str) {
        let name = printable(&name.chars().take(LONGEST_NAME).collect::<String>());
        self.players[side as usize] = Some(name).filter(|name| !matches!(&name[..], "" | "?"));
    }

    pub fn note_more_games(&mut self) {
        self.notes.push("Only the first game is read. The text after its end is left out.".into());
    }
}

/// Whether the text is meant as a position. A date or `1/2-1/2` has the slashes, but no lion.
pub(super) fn has_ranks(text: &str) -> bool {
    text.matches('/').nth(1).is_some() && text.contains(['L', 'l', 'K', 'k']) && !text.contains(':')
}
