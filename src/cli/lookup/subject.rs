//! The position that a command is about.

use dobutsu_solver::notation::Notation;
use dobutsu_solver::{Position, Table};

use crate::cli::common::Context;
use crate::cli::common::argument::load_position;

/// The position that the user gave, or else the start, and the table that answers it.
pub fn open(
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
