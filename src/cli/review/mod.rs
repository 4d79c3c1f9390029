//! `dobutsu review`: a game record, rated move by move.

mod text;

use std::path::PathBuf;

use dobutsu_solver::notation::read_position;
use dobutsu_solver::record::{LARGEST, Record};
use dobutsu_solver::review::Review;

use crate::cli::common::Context;
use crate::cli::common::argument::read_input;
use crate::cli::common::notation::{NotationFlag, naming_flag};
use crate::cli::common::output::{print, print_json};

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
        let record = Record::read(&record, hint).map_err(naming_flag)?;
        let table = context.table_for(record.board())?;
        let review = Review::new(record.replay(table.rules()).map_err(naming_flag)?, &table)?;
        if context.json {
            return print_json(&review.report(hint.unwrap_or_default()));
        }
        print(|out| text::write(out, &review, hint.or(review.game.notation).unwrap_or_default()))
    }
}
