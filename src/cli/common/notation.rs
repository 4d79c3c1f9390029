//! The `--notation` flag.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use dobutsu_solver::notation::Notation;

#[derive(clap::Args, Clone, Copy)]
pub struct NotationFlag {
    /// How to write positions and moves, and how to read input that could mean two things
    #[arg(long, value_parser = parser(), ignore_case = true)]
    pub notation: Option<Notation>,
}

fn parser() -> impl TypedValueParser<Value = Notation> {
    let value =
        |it: &Notation| PossibleValue::new(it.name()).aliases(it.aliases()).help(it.example());
    PossibleValuesParser::new(Notation::ALL.iter().map(value))
        .try_map(|name| name.parse::<Notation>())
}
