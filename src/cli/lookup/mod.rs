//! Commands that answer questions about a position.

mod diagram;
mod entries;
pub mod json;
mod line;
mod probe;
mod stream;

use clap::Subcommand;
use dobutsu_solver::{Board, Position, RatedMove, Table};

use crate::cli::common::Context;
use crate::cli::common::argument::load_position;
use dobutsu_solver::notation::Notation;

#[derive(Subcommand)]
pub enum Command {
    /// Show a position's value and every legal move's, best first
    Probe(probe::Args),
    /// Show best play to the end of the game, or until a position repeats
    Line(line::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        match self {
            Command::Probe(args) => args.run(context),
            Command::Line(args) => args.run(context),
        }
    }
}

/// The position that the user gave, or else the start, and the table that answers it.
fn open(
    context: &Context,
    text: Option<&str>,
    hint: Option<Notation>,
) -> anyhow::Result<(Position, Table)> {
    let Some(text) = text else {
        let table = context.table()?;
        return Ok((Position::start(table.board()), table));
    };
    let position = load_position(text, hint)?;
    Ok((position, context.table_for(position.board())?))
}

/// The board that an encoding's codes are read for, since a code does not say.
fn board_of_codes(context: &Context) -> anyhow::Result<Board> {
    Ok(match context.named_dir() {
        Some(_) => context.table()?.board(),
        None => context.board.unwrap_or(Board::STANDARD),
    })
}

/// Each move of a line, with the position that it is played in.
pub fn steps<'a>(
    start: &'a Position,
    moves: &'a [RatedMove],
) -> impl Iterator<Item = (&'a Position, &'a RatedMove)> {
    std::iter::once(start).chain(moves.iter().map(|rated| &rated.after)).zip(moves)
}
