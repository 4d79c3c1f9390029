//! Reads game records. A format's reader finds the moves' text, and `replay` makes a game of it.

mod japanese;
mod list;
mod outcome;
mod replay;
mod tags;
#[cfg(test)]
mod tests;

use crate::{Move, Position, Side};

pub use self::outcome::{Outcome, Victory};
use crate::cli::common::exit::BadInput;
use crate::notation::{Notation, text};

/// The most bytes in a record.
pub const LARGEST: usize = 1 << 20;

/// The most plies in a main line.
pub const LONGEST: usize = 10_000;

/// The main line of a record, checked against the rules.
#[derive(Debug)]
pub struct Game {
    /// How its moves were written. A lone position has none.
    pub notation: Option<Notation>,
    /// Names, by [`Side`].
    pub players: [Option<String>; 2],
    pub start: Position,
    pub plies: Vec<Ply>,
    pub outcome: Outcome,
    /// What the reader had to leave out or fill in.
    pub notes: Vec<String>,
}

#[derive(Debug)]
pub struct Ply {
    pub written: String,
    pub mv: Move,
    pub after: Position,
    /// How many times the position after it has now occurred.
    pub occurrence: u32,
}

/// A record whose moves are still text.
#[derive(Default)]
struct Transcript {
    /// `None` is the usual start.
    start: Option<Position>,
    moves: Vec<String>,
    /// What the moves may be written in, the likeliest first.
    notations: &'static [Notation],
    claim: Option<outcome::Claim>,
    players: [Option<String>; 2],
    notes: Vec<String>,
}

impl Transcript {
    fn push(&mut self, text: String) -> Result<(), String> {
        if self.moves.len() == LONGEST {
            return Err(format!("the game has over {LONGEST} plies; give one game at a time"));
        }
        self.moves.push(text);
        Ok(())
    }

    fn name(&mut self, side: Side, name: &str) {
        let name: String = name.chars().filter(|c| !c.is_control()).take(80).collect();
        self.players[side as usize] = Some(name).filter(|name| !matches!(&name[..], "" | "?"));
    }

    fn note_more_games(&mut self) {
        self.notes.push("Only the first game is read. The text after its end is left out.".into());
    }
}

/// Whether the text is meant as a position. A date or `1/2-1/2` has the slashes, but no lion.
fn has_ranks(text: &str) -> bool {
    text.matches('/').nth(1).is_some() && text.contains(['L', 'l', 'K', 'k']) && !text.contains(':')
}

impl Game {
    /// Reads a record in whichever format it is in. `hint` counts only if the text leaves a doubt.
    pub fn read(bytes: &[u8], hint: Option<Notation>) -> Result<Game, BadInput> {
        if bytes.len() > LARGEST {
            return Err(BadInput(format!(
                "the record is over the limit of {} MiB; give one game at a time",
                LARGEST >> 20
            )));
        }
        let typed = text::decode(bytes);
        let text = text::normalise(&typed);
        let is_japanese = japanese::is_japanese(&text);
        let read = if is_japanese { japanese::read } else { list::read };
        let mut transcript = read(&text, hint).map_err(BadInput)?;
        if is_japanese {
            japanese::restore_widths(&mut transcript.moves, &typed);
        }
        replay::game(transcript, hint).map_err(BadInput)
    }

    pub fn last_position(&self) -> Position {
        self.plies.last().map_or(self.start, |ply| ply.after)
    }

    /// The ply, from 1, at which a position first occurs for the third time.
    pub fn third_occurrence(&self) -> Option<usize> {
        self.plies.iter().position(|ply| ply.occurrence == 3).map(|index| index + 1)
    }
}
