//! The flags that every command takes, and the directory that they choose.

use std::path::{Path, PathBuf};

use clap::Args;
use dobutsu_solver::{Board, Error, Result, Rules, Table, board_in, default_dir_under, rules_in};

/// Tells the advice about a missing table which board was wanted.
#[derive(Debug, thiserror::Error)]
#[error("cannot look up a {0} position")]
pub struct LookingUp(pub Board);

#[derive(Args, Clone)]
#[command(next_help_heading = "Common options")]
pub struct Context {
    /// The directory of the table [default: $DOBUTSU_DIR, or a folder for each board and set of
    /// rules in your data directory]
    #[arg(long, global = true, value_name = "DIR")]
    dir: Option<PathBuf>,

    /// The board, 3x3 to 8x3 [default: the position's or the directory's, or else 4x3]
    #[arg(long, global = true)]
    pub board: Option<Board>,

    /// Changed rules, joined by commas: no-try, no-drops, no-far-drop (or twelve-janggi),
    /// no-far-chick-drop, no-move-draws, a code of piece moves such as vqpeu, or a piece's steps
    /// such as giraffe=fW+sW+bW+fF [default: the directory's, or else normal]
    #[arg(long, global = true, value_name = "SPEC")]
    pub rules: Option<Rules>,

    /// Print results as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

impl Context {
    /// The directory that the user named. An empty variable names none.
    pub fn named_dir(&self) -> Option<PathBuf> {
        let from_environment = || std::env::var_os("DOBUTSU_DIR").filter(|dir| !dir.is_empty());
        self.dir.clone().or_else(|| from_environment().map(PathBuf::from))
    }

    /// The directory for a command that is not about a position, unless it holds another board
    /// or other rules than the flags name.
    pub fn dir(&self) -> Result<PathBuf> {
        let dir = self.dir_for(self.board.unwrap_or(Board::STANDARD))?;
        if let Some(wanted) = self.board
            && let Some(held) = board_in(&dir)?.filter(|&held| held != wanted)
        {
            return Err(Error::WrongBoard { dir, held, wanted });
        }
        self.check_rules(&dir)?;
        Ok(dir)
    }

    /// Where a board's table would be.
    pub fn dir_for(&self, board: Board) -> Result<PathBuf> {
        self.named_dir()
            .map_or_else(|| default_dir_under(board, self.rules.unwrap_or_default()), Ok)
    }

    /// The table for a command that is not about a position.
    pub fn table(&self) -> Result<Table> {
        Table::open(self.dir()?)
    }

    /// The table that answers positions of this board.
    pub fn table_for(&self, board: Board) -> anyhow::Result<Table> {
        let dir = self.checked_dir_for(board)?;
        let table = Table::open(&dir).map_err(|error| match error {
            Error::NoTable { .. } => anyhow::Error::new(error).context(LookingUp(board)),
            error => error.into(),
        })?;
        match table.board() {
            held if held == board => Ok(table),
            held => Err(Error::WrongBoard { dir, held, wanted: board }.into()),
        }
    }

    /// The rules for a position of this board, where no table is needed.
    pub fn rules_for(&self, board: Board) -> Result<Rules> {
        Ok(rules_in(self.checked_dir_for(board)?)?.or(self.rules).unwrap_or_default())
    }

    fn checked_dir_for(&self, board: Board) -> Result<PathBuf> {
        if let Some(chosen) = self.board.filter(|&chosen| chosen != board) {
            let conflict =
                format!("the position is on the {board} board, but --board says {chosen}");
            return Err(Error::InvalidPosition(conflict));
        }
        let dir = self.dir_for(board)?;
        self.check_rules(&dir).map(|()| dir)
    }

    /// Refuses a directory that holds other rules than `--rules` names.
    pub fn check_rules(&self, dir: &Path) -> Result<()> {
        if let Some(wanted) = self.rules
            && let Some(held) = rules_in(dir)?.filter(|&held| held != wanted)
        {
            let [held, wanted] = [held, wanted].map(|rules| rules.to_string());
            return Err(Error::WrongRules { dir: dir.to_owned(), held, wanted });
        }
        Ok(())
    }
}
