//! The directories that the server answers from.

use std::path::PathBuf;

use anyhow::Result;
use dobutsu_solver::{Board, Error, Status, Table, board_in};

use super::failure::Unserved;
use crate::cli::common::Context;

/// It keeps nothing open, so a table that is finished, rebuilt or deleted is seen at once.
#[derive(Clone)]
pub struct Tables {
    context: Context,
}

impl Tables {
    /// Refuses a directory that could never hold what was asked for.
    pub fn new(context: Context) -> Result<Tables> {
        board_in(context.dir()?)?;
        Ok(Tables { context })
    }

    /// The board to show when the user names none.
    pub fn usual_board(&self) -> Board {
        self.context.board.unwrap_or(Board::STANDARD)
    }

    /// The boards that are solved or begun.
    pub fn boards(&self) -> Vec<Board> {
        let is_held = |board| self.dir(board).is_ok_and(|dir| matches!(board_in(dir), Ok(Some(_))));
        Board::all().filter(|&board| is_held(board)).collect()
    }

    pub fn open(&self, board: Board) -> Result<Table> {
        self.check_served(board)?;
        Ok(self.context.table_for(board)?)
    }

    /// The status of a board, or else of the directory that `dobutsu status` would read.
    pub fn status(&self, board: Option<Board>) -> Result<Status> {
        let dir = match board {
            Some(board) => self.dir(board)?,
            None => self.context.dir()?,
        };
        Ok(Status::read(dir)?)
    }

    /// A board's directory, unless it holds another board.
    fn dir(&self, wanted: Board) -> Result<PathBuf> {
        self.check_served(wanted)?;
        let dir = self.context.dir_for(wanted)?;
        match board_in(&dir)? {
            Some(held) if held != wanted => Err(Error::WrongBoard { dir, held, wanted }.into()),
            _ => Ok(dir),
        }
    }

    fn check_served(&self, board: Board) -> Result<()> {
        match self.context.board {
            Some(only) if only != board => Err(Unserved { only, wanted: board }.into()),
            _ => Ok(()),
        }
    }
}
