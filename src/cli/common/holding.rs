//! What answers positions in a directory: its table, or else what a solve has kept or found so far.

use anyhow::Result;
use dobutsu_solver::{Answer, Answers, Board, Error, Position, Rules, Table};

use super::context::Context;
use super::exit::BadInput;

pub enum Holding {
    Table(Box<Table>),
    Answers(Box<Answers>),
}

impl Holding {
    /// That of a board, or else of the usual one. With `partial`, an unfinished solve will do.
    pub fn open(context: &Context, board: Option<Board>, partial: bool) -> Result<Holding> {
        let error = match board.map_or_else(|| Ok(context.table()?), |it| context.table_for(it)) {
            Ok(table) => return Ok(Holding::Table(table.into())),
            Err(error) => error,
        };
        let dir = match error.downcast_ref() {
            Some(Error::NoTableKept { dir }) => dir,
            Some(Error::Unfinished { dir }) if partial => dir,
            _ => return Err(error),
        };
        Ok(Holding::Answers(Answers::open(dir)?.into()))
    }

    pub fn rules(&self) -> Rules {
        match self {
            Holding::Table(table) => table.rules(),
            Holding::Answers(answers) => answers.rules(),
        }
    }

    pub fn board(&self) -> Board {
        match self {
            Holding::Table(table) => table.board(),
            Holding::Answers(answers) => answers.board(),
        }
    }
}

/// What is known of a position, unless the solve was never asked about it.
pub fn asked(answers: &mut Answers, position: &Position) -> Result<Answer> {
    match answers.answer(position)? {
        Answer::NotAsked => Err(BadInput(format!(
            "{position} was not asked of this solve, which keeps no table; only a new solve, with \
             it in --ask FILE or with a table, can answer it"
        ))
        .into()),
        answer => Ok(answer),
    }
}
