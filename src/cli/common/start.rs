//! An argument of `--start` that is not the name of a set-up.

use anyhow::Result;
use clap::ArgMatches;
use dobutsu_solver::notation::Notation;
use dobutsu_solver::{Error, Position, SetUp};

use super::argument::load_position;
use super::exit::BadInput;

/// Whatever `probe` takes for a position.
pub fn read_start(text: &str, matches: &ArgMatches) -> Result<Position> {
    let command = matches.subcommand().map(|(_, command)| command);
    let hint = command.and_then(|it| it.try_get_one::<Notation>("notation").ok()?.copied());
    load_position(text, hint).map_err(|error| match error.downcast_ref() {
        // Not every command has --notation.
        Some(Error::Ambiguous { doubt, notations }) if text != "-" => {
            let read = |name: &&str| load_position(text, name.parse().ok()).ok();
            let readings: Vec<_> =
                notations.iter().filter_map(read).map(|it| it.to_string()).collect();
            BadInput(format!("{doubt}; write {}", readings.join(" or "))).into()
        }
        _ if text.chars().all(|c| c.is_alphabetic() || c == '-') && text != "-" => {
            let names: Vec<&str> = SetUp::all().map(|set_up| set_up.name).collect();
            BadInput(format!(
                "{text:?} is neither a position nor one of normal, {}",
                names.join(", ")
            ))
            .into()
        }
        _ => error,
    })
}
