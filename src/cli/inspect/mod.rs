//! Commands that watch a solve and check a table.

mod status;
mod verify;

use clap::Subcommand;

use crate::cli::common::Context;

#[derive(Subcommand)]
pub enum Command {
    /// Show where a solve stands, while it runs or afterwards
    Status(status::Args),
    /// Check a finished table: its files and, on request, its values against the rules
    Verify(verify::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        match self {
            Command::Status(args) => args.run(context),
            Command::Verify(args) => args.run(context),
        }
    }
}
