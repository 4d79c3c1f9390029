//! Commands that make a table.

mod run;

use clap::Subcommand;

use crate::common::Context;

#[derive(Subcommand)]
pub enum Command {
    /// Solve a board, or resume an interrupted solve
    Solve(run::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        match self {
            Command::Solve(args) => args.run(context),
        }
    }
}
