//! Commands that make a table.

mod plan;
mod run;

use clap::Subcommand;

use crate::common::Context;

#[derive(Subcommand)]
pub enum Command {
    /// Solve a board, or resume an interrupted solve
    Solve(run::Args),
    /// Show a board's size, and estimate the memory, disk and time that solving it takes
    Plan(plan::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        match self {
            Command::Solve(args) => args.run(context),
            Command::Plan(args) => args.run(context),
        }
    }
}
