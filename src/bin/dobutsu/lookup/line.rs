//! `dobutsu line`.

use dobutsu_solver::{Ending, LineEnd};

use super::json;
use crate::common::Context;
use crate::common::output::{print, print_json};

#[derive(clap::Args)]
pub struct Args {
    /// A position such as S/gle/-c-/-C-/ELG/- [default: the start]
    position: Option<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let (position, table) = super::open(context, self.position.as_deref())?;
        let line = table.line(&position)?;
        if context.json {
            return print_json(&json::line(&position, &line));
        }
        print(|out| {
            writeln!(out, "{position}: {} for {}", line.value, position.turn())?;
            for (ply, rated) in (1..).zip(&line.moves) {
                let mover = rated.after.turn().opponent();
                writeln!(
                    out,
                    "{ply:>4}. {mover:<5} {:<5} {:<11} {}",
                    rated.mv, rated.value, rated.after
                )?;
            }
            let last = line.moves.last().map_or(position, |rated| rated.after);
            match line.end {
                LineEnd::Won(Ending::Capture(side)) => {
                    writeln!(out, "{side} wins by capturing the lion.")
                }
                LineEnd::Won(Ending::Try(side)) => writeln!(out, "{side} wins by a try."),
                LineEnd::NoMove => writeln!(out, "{} has no move, and loses.", last.turn()),
                LineEnd::Repetition => writeln!(out, "The position repeats: a draw."),
            }
        })
    }
}
