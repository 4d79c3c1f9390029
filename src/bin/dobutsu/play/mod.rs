//! Commands for players, game review and the engine, and the view of repetition that they share.

mod judge;

use clap::Subcommand;
use dobutsu_solver::Position;

pub use self::judge::Judge;
use crate::common::Context;
use crate::{engine, review};

#[derive(Subcommand)]
pub enum Command {
    /// Rate every move of a game record, and say where the game was decided
    Review(review::Args),
    /// Play perfectly for a GUI or a bot, over USI or UCI
    Engine(engine::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        match self {
            Command::Review(args) => args.run(context),
            Command::Engine(args) => args.run(context),
        }
    }
}

/// Whether the side that just moved has left its lion to be captured, which some rules forbid.
pub fn is_exposed(after: &Position) -> bool {
    let lion = after.lion(after.turn().opponent());
    after.ending().is_none() && lion.is_some_and(|lion| after.attacks(after.turn(), lion))
}
