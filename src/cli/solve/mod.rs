//! Commands that make a table.

mod plan;
mod run;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Subcommand;
use dobutsu_solver::{Board, Solver};

use crate::cli::common::Context;
use crate::cli::common::resources::Resources;

#[derive(Subcommand)]
pub enum Command {
    /// Solve a board, or resume an interrupted solve
    Solve(run::Args),
    /// Show a board's size, and estimate the memory, disk and time that solving it takes
    Plan(plan::Args),
}

impl Command {
    pub fn run(self, context: &Context, arguments: &[OsString]) -> anyhow::Result<()> {
        match self {
            Command::Solve(args) => args.run(context, arguments),
            Command::Plan(args) => args.run(context),
        }
    }
}

/// The directory and the solver that the flags ask for, so that a plan is of the same solve.
fn solver(context: &Context, resources: Resources) -> anyhow::Result<(PathBuf, Solver)> {
    let dir = context.dir_for(context.board.unwrap_or(Board::STANDARD))?;
    let mut solver = Solver::new(&dir).within(resources.limits());
    if let Some(board) = context.board {
        solver = solver.board(board);
    }
    if let Some(rules) = context.rules {
        solver = solver.rules(rules);
    }
    Ok((dir, solver))
}
