//! The flags that every command takes, and the directory that they choose.

use std::ops::Deref;
use std::path::PathBuf;

use anyhow::Context as _;
use clap::{ArgMatches, Args};
use dobutsu_solver::{Board, Choice, Contents, Error, Holds, Position, Result, Rules, Table};

use super::start::read_start;

/// Tells the advice about a missing table which was wanted.
#[derive(Debug, thiserror::Error)]
#[error("cannot look up a {} position", .0.board())]
pub struct LookingUp(pub Position);

impl LookingUp {
    pub fn explain(position: Option<&Position>, error: Error) -> anyhow::Error {
        match (position, error) {
            (Some(&position), error @ Error::NoTable { .. }) => {
                anyhow::Error::new(error).context(LookingUp(position))
            }
            (_, error) => error.into(),
        }
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Common options")]
pub struct Context {
    /// The directory of the table [default: $DOBUTSU_DIR, or a folder for each board, set of
    /// pieces and set of rules in your data directory]
    #[arg(id = "dir", long, global = true, value_name = "DIR")]
    dir_flag: Option<PathBuf>,

    /// The board, 3x3 to 8x3 [default: the position's or the directory's, or else 4x3]
    #[arg(id = "board", long, global = true, value_name = "BOARD")]
    board_flag: Option<Board>,

    /// Changed rules, joined by commas: no-try, no-drops, no-far-drop (or twelve-janggi),
    /// no-far-chick-drop, no-move-draws, anpanman, a code of piece moves such as vqpeu, or a piece's
    /// steps such as giraffe=W+fF [default: the directory's, or else normal]
    #[arg(id = "rules", long, global = true, value_name = "SPEC")]
    rules_flag: Option<Rules>,

    /// Where games start, which gives the board and the pieces: a position, or handicap,
    /// elephant-handicap, giraffe-handicap, lions-and-chicks, no-elephants, anpanman or normal. The
    /// directory remembers the one that `solve` was given [default: the directory's, or else normal]
    #[arg(id = "start", long, global = true, value_name = "POSITION", allow_hyphen_values = true)]
    start_flag: Option<String>,

    #[arg(skip)]
    choice: Choice,

    /// Print results as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

impl Deref for Context {
    type Target = Choice;

    fn deref(&self) -> &Choice {
        &self.choice
    }
}

impl Context {
    /// Makes the choice from the flags.
    pub fn settle(&mut self, matches: &ArgMatches) -> anyhow::Result<()> {
        self.choice = Choice::new(self.dir_flag.take(), self.board_flag, self.rules_flag);
        let rules_as_typed = matches.get_raw("rules").and_then(|mut it| it.next()?.to_str());
        if let Some(text) = &self.start_flag {
            if !self.choice.start_by_name(text)? {
                self.choice.start_at(read_start(text, matches).context("--start")?)?;
            }
        } else if let Some(text) = rules_as_typed {
            self.choice.start_by_rules(text)?;
        }
        Ok(())
    }

    /// The directory for a command that is not about a position.
    pub fn dir(&self) -> Result<PathBuf> {
        Ok(self.contents()?.dir().to_owned())
    }

    /// What answers a position or, without one, the start. For fewer pieces than a named directory has,
    /// that is the default one under the same rules, where a small table is made if it is missing.
    pub fn contents_at(&self, position: Option<&Position>) -> Result<Contents> {
        let Some(position) = position.or(self.start.as_ref()) else { return self.contents() };
        let (board, set) = (position.board(), position.piece_set());
        self.check_board(board)?;
        let start = self.start.filter(|start| (start.board(), start.piece_set()) == (board, set));
        let contents = match self.named_dir().map(Contents::of).transpose()? {
            None => Contents::for_position(position, self.rules.unwrap_or_default())?,
            Some(named) => {
                named.check(None, self.rules).and_then(|()| named.check(Some(board), None))?;
                match set.is_full() || start.is_some() || named.piece_set() == Some(set) {
                    true => named,
                    false => Contents::for_position(position, self.game_in(&named)?.1)?,
                }
            }
        };
        contents.check_has(position)?;
        start.into_iter().try_fold(contents, Contents::starting_at)
    }

    /// The table among that.
    pub fn table_at(&self, position: Option<&Position>) -> anyhow::Result<Table> {
        self.contents_at(position)?.table().map_err(|error| LookingUp::explain(position, error))
    }

    /// The table for a command that is not about a position.
    pub fn table(&self) -> Result<Table> {
        self.contents_at(None)?.table()
    }

    /// The rules for a position of this board, where no table is needed.
    pub fn rules_for(&self, board: Board) -> Result<Rules> {
        Ok(self.game_in(&self.contents_of_any_board(board)?)?.1)
    }

    /// The board and the rules that a directory has or, if it has none yet, would be given.
    pub fn game_in(&self, contents: &Contents) -> Result<(Board, Rules)> {
        if contents.is_unidentified() && contents.holds() != Holds::Run && self.rules.is_none() {
            return Err(contents.why_no_table());
        }
        let board = self.board.or(contents.board()).unwrap_or(self.usual_board());
        Ok((board, self.rules.or(contents.rules()).unwrap_or_default()))
    }

    fn contents_of_any_board(&self, board: Board) -> Result<Contents> {
        self.check_board(board)?;
        let contents = Contents::of(self.dir_for(board)?)?;
        contents.check(None, self.rules).map(|()| contents)
    }

    fn check_board(&self, board: Board) -> Result<()> {
        if let Some(chosen) = self.board.filter(|&chosen| chosen != board) {
            let conflict =
                format!("the position is on the {board} board, but --board says {chosen}");
            return Err(Error::InvalidPosition(conflict));
        }
        Ok(())
    }
}
