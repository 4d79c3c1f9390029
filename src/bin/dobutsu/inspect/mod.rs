//! Commands that watch a solve and check a table.

mod status;

use clap::Subcommand;

use crate::common::Context;

#[derive(Subcommand)]
pub enum Command {
    /// Show where a solve stands, while it runs or afterwards
    Status(status::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        match self {
            Command::Status(args) => args.run(context),
        }
    }
}
