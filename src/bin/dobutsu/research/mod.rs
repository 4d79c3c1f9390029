//! Commands for researchers: encodings, exports and studies.

mod encoding;
mod stats;

use clap::Subcommand;

pub use self::encoding::Encoding;
use crate::common::Context;

#[derive(Subcommand)]
pub enum Command {
    /// Count the table's positions by value
    Stats(stats::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        match self {
            Command::Stats(args) => args.run(context),
        }
    }
}
