//! The `dobutsu` command. It uses only the library's public interface.

mod cli;
mod common;
mod engine;
mod inspect;
mod lookup;
mod manual;
mod notation;
mod play;
mod record;
mod research;
mod review;
mod solve;
#[cfg(feature = "serve")]
mod web;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    common::exit::report(cli::Cli::parse().run())
}
