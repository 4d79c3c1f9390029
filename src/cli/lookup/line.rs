//! `dobutsu line`.

use dobutsu_solver::Position;
use dobutsu_solver::notation::text::padded;
use dobutsu_solver::report::PositionReport;

use super::ending;
use crate::cli::common::Context;
use crate::cli::common::argument::load_position;
use crate::cli::common::notation::NotationFlag;
use crate::cli::common::output::{print, print_json, under};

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
        let given =
            self.position.map(|text| load_position(&text, self.flag.notation)).transpose()?;
        let table =
            given.map_or_else(|| Ok(context.table()?), |it| context.table_for(it.board()))?;
        let position = given.unwrap_or_else(|| Position::start(table.board()));
        let notation = self.flag.notation.unwrap_or_default();
        let (rules, line) = (table.rules(), table.line(&position)?);
        let report = PositionReport::of_line(rules, &position, &line, notation);
        if context.json {
            return print_json(&report);
        }
        print(|out| {
            let start = notation.position_line(&position);
            writeln!(out, "{start}: {} for {}{}", line.value, position.turn(), under(rules))?;
            let texts = padded(report.moves.into_iter().map(|listed| listed.rated.mv), 5);
            for ((ply, rated), text) in (1..).zip(&line.moves).zip(texts) {
                let mover = rated.after.turn().opponent();
                let after = notation.position_line(&rated.after);
                writeln!(out, "{ply:>4}. {mover:<5} {text} {:<11} {after}", rated.value)?;
            }
            let last = line.moves.last().map_or(position, |rated| rated.after);
            writeln!(out, "{}", ending::words(rules, &last, line.end))
        })
    }
}
