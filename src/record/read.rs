//! From a file's bytes to its games.

use super::game::Game;
use super::transcript::Transcript;
use super::{japanese, list, replay};
use crate::notation::{Notation, text, unwrap_address};
use crate::{Board, Error, Result, Rules};

/// The most bytes in a record.
pub const LARGEST: usize = 1 << 20;

/// A written game, whose moves have been found but not yet played.
#[derive(Clone, Debug)]
pub struct Record {
    transcript: Transcript,
    hint: Option<Notation>,
}

impl Record {
    /// Reads the first game of a file in whichever format and encoding it is in. `hint` counts only
    /// if the text leaves a doubt, which is otherwise an [`Error::Ambiguous`].
    pub fn read(bytes: &[u8], hint: Option<Notation>) -> Result<Record> {
        if bytes.len() > LARGEST {
            return Err(Error::InvalidArgument(format!(
                "the record is over the limit of {} MiB; give one game at a time",
                LARGEST >> 20
            )));
        }
        let typed = text::decode(bytes);
        let text = text::normalise(&typed);
        let text = unwrap_address(&text).map_err(Error::InvalidArgument)?;
        let is_japanese = japanese::is_japanese(&text);
        let read = if is_japanese { japanese::read } else { list::read };
        let mut transcript = read(&text, hint).map_err(Error::InvalidArgument)?;
        if is_japanese {
            japanese::restore_widths(&mut transcript.moves, &typed);
        }
        Ok(Record { transcript, hint })
    }

    /// The board that it is played on.
    pub fn board(&self) -> Board {
        self.transcript.start.map_or(Board::STANDARD, |start| start.board())
    }

    /// Plays its moves. One that is illegal or unreadable is an error that names it.
    pub fn replay(self, rules: Rules) -> Result<Game> {
        replay::game(self.transcript, rules, self.hint)
    }
}
