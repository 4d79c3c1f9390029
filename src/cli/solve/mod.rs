//! Commands that make a table.

mod budgets;
mod plan;
mod run;
mod summary;

use std::ffi::OsString;

use clap::Subcommand;

use crate::cli::common::Context;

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
