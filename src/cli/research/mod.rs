//! Commands for researchers: counts, comparisons, encodings, exports and studies.

mod compare;
mod encode;
mod encoding;
mod export;
mod filters;
mod find;
pub mod job;
mod ladder;
mod stats;
mod study;

use clap::Subcommand;

pub use self::encoding::Encoding;
use crate::cli::common::Context;

#[derive(Subcommand)]
pub enum Command {
    /// Count the table's positions by value
    Stats(stats::Args),
    /// List, count or sample the positions that pass some filters
    Find(find::Args),
    /// Show what a change of rules does: compare two tables of one board
    Compare(compare::Args),
    /// Reproduce a published result, or weigh the pieces
    Study(study::Args),
    /// Show a position's codes and its chunk
    Encode(encode::Args),
    /// Show the ladder from the naive encoding down to what a table stores
    Encodings(ladder::Args),
    /// Write results in code order at two bits each, or a random sample of solved positions
    Export(export::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        match self {
            Command::Stats(args) => args.run(context),
            Command::Find(args) => args.run(context),
            Command::Compare(args) => args.run(context),
            Command::Study(args) => args.run(context),
            Command::Encode(args) => args.run(context),
            Command::Encodings(args) => args.run(context),
            Command::Export(args) => args.run(context),
        }
    }
}
