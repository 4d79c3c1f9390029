//! The web page and its JSON API.

use clap::Subcommand;

use crate::common::Context;

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _context: &Context) -> anyhow::Result<()> {
        match self {}
    }
}
