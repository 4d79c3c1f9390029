//! The web page and its JSON API.

mod api;
mod assets;
mod page;
mod serve;
mod service;
mod tables;
mod transport;

use clap::Subcommand;

use crate::cli::common::Context;

#[derive(Subcommand)]
pub enum Command {
    /// Explore positions, review games and watch a solve in a browser
    Serve(serve::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        match self {
            Command::Serve(args) => args.run(context),
        }
    }
}
