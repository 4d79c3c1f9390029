//! Commands that solve and make problems.

mod puzzles;
mod tsume;

use clap::Subcommand;

use crate::cli::common::Context;

#[derive(Subcommand)]
pub enum Command {
    /// Solve a mating problem, in which every attacking move must threaten
    Tsume(tsume::Args),
    /// Make graded problems with one solution, as text, JSON or a worksheet to print
    Puzzles(puzzles::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        match self {
            Command::Tsume(args) => args.run(context),
            Command::Puzzles(args) => args.run(context),
        }
    }
}
