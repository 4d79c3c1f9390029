//! `dobutsu line`.

use dobutsu_solver::{Ending, LineEnd, RatedMove};

use super::{json, steps};
use crate::cli::common::Context;
use crate::cli::common::notation::NotationFlag;
use crate::cli::common::output::{print, print_json};
use dobutsu_solver::notation::text::padded;

#[derive(clap::Args)]
pub struct Args {
    /// A position in any notation, or a file that holds one (`-`: standard input) [default: the
    /// start]
    #[arg(allow_hyphen_values = true)]
    position: Option<String>,

    #[command(flatten)]
    flag: NotationFlag,
}

impl Args {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let (position, table) = super::open(context, self.position.as_deref(), self.flag.notation)?;
        let notation = self.flag.notation.unwrap_or_default();
        let line = table.line(&position)?;
        if context.json {
            return print_json(&json::line(table.rules(), &position, &line, notation));
        }
        print(|out| {
            let start = notation.position_line(&position);
            writeln!(out, "{start}: {} for {}", line.value, position.turn())?;
            let spelled =
                |(before, rated): (_, &RatedMove)| notation.mv(table.rules(), before, rated.mv);
            let texts = padded(steps(&position, &line.moves).map(spelled), 5);
            for ((ply, rated), text) in (1..).zip(&line.moves).zip(texts) {
                let mover = rated.after.turn().opponent();
                let after = notation.position_line(&rated.after);
                writeln!(out, "{ply:>4}. {mover:<5} {text} {:<11} {after}", rated.value)?;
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
