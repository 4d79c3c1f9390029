//! `dobutsu engine`: perfect play over USI or UCI.

mod game;
mod lines;
mod protocol;
mod session;

use std::io;

use anyhow::Context as _;

use self::session::Session;
use crate::cli::common::Context;
use crate::cli::common::lines::Lines;
use crate::cli::common::output::{note, print};

/// Bytes in a command: a `position` with some 200,000 moves.
const LONGEST_COMMAND: usize = 1 << 20;

#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let mut session = Session::new(context);
        // Carry on without a table: a GUI shows what the protocol says, but hides this.
        if let Err(error) = session.check_table() {
            note(format_args!("warning: {error}"));
        }
        let mut input = Lines::new(io::stdin().lock(), LONGEST_COMMAND);
        loop {
            let line = input.next_line().context("cannot read the input")?;
            let goes_on = match line.map(|line| line.text) {
                Some(Some(command)) => session.obey(&command),
                Some(None) => session.refuse_long_command(LONGEST_COMMAND),
                None => session.obey("quit"),
            };
            print(|out| {
                session.take_replies().iter().try_for_each(|line| writeln!(out, "{line}"))
            })?;
            if !goes_on {
                return Ok(session.check_table()?);
            }
        }
    }
}
