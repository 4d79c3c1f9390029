//! `dobutsu review`: a game record, rated move by move.

mod analysis;
mod report;
mod verdict;

use std::borrow::Borrow;
use std::path::PathBuf;

use dobutsu_solver::{Board, Table};

use self::analysis::Review;
use crate::cli::common::Context;
use crate::cli::common::argument::read_input;
use crate::cli::common::output::{print, print_json};
use dobutsu_solver::notation::{Notation, NotationFlag, read_position};
use dobutsu_solver::record::{Game, LARGEST};

#[derive(clap::Args)]
pub struct Args {
    /// A KIF, PGN or book record, a list of moves, or a position (`-`: standard input)
    #[arg(allow_hyphen_values = true)]
    file: PathBuf,

    #[command(flatten)]
    flag: NotationFlag,
}

impl Args {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let hint = self.flag.notation;
        let record = match self.file.to_str().filter(|_| !self.file.exists()) {
            Some(text) if text.contains('\n') || read_position(text, hint).is_ok() => text.into(),
            _ => read_input(&self.file, LARGEST)?,
        };
        if context.json {
            return print_json(&json(&record, hint, |board| Ok(context.table_for(board)?))?);
        }
        let game = Game::read(&record, hint)?;
        let review = Review::new(&game, &context.table_for(game.start.board())?)?;
        print(|out| report::write(out, &review, hint.or(game.notation).unwrap_or_default()))
    }
}

/// What `review --json` prints for a record. `open` gives the table of the record's board.
pub fn json<T: Borrow<Table>>(
    record: &[u8],
    notation: Option<Notation>,
    open: impl FnOnce(Board) -> anyhow::Result<T>,
) -> anyhow::Result<serde_json::Value> {
    let game = Game::read(record, notation)?;
    let review = Review::new(&game, open(game.start.board())?.borrow())?;
    Ok(report::json(&review, notation.unwrap_or_default()))
}
