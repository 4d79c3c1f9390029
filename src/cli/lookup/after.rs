//! The `--after` flag.

use anyhow::Context as _;
use dobutsu_solver::notation::Notation;
use dobutsu_solver::record::Record;
use dobutsu_solver::{Position, Rules};

use crate::cli::common::output::note;

#[derive(clap::Args)]
pub struct AfterFlag {
    /// First play these moves, in any notation, such as "b3b2 c1b2"
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    pub after: Option<String>,
}

impl AfterFlag {
    pub fn play(
        &self,
        rules: Rules,
        start: Position,
        hint: Option<Notation>,
    ) -> anyhow::Result<Position> {
        let Some(moves) = &self.after else { return Ok(start) };
        let game = Record::of_moves(&start, moves, hint).and_then(|record| record.replay(rules));
        let game = game.context("--after")?;
        game.notes.iter().for_each(|text| note(format_args!("--after: {text}")));
        Ok(game.last_position())
    }
}
