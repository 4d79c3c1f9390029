//! Commands that answer questions about a position.

mod diagram;
pub mod json;
mod line;
mod probe;
mod stream;

use clap::Subcommand;
use dobutsu_solver::{Position, Table};

use crate::common::Context;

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
fn open(context: &Context, text: Option<&str>) -> anyhow::Result<(Position, Table)> {
    let Some(text) = text else {
        let table = context.table()?;
        return Ok((Position::start(table.board()), table));
    };
    let position: Position = text.parse()?;
    Ok((position, context.table_for(position.board())?))
}
