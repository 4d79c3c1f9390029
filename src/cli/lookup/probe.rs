//! `dobutsu probe`.

use dobutsu_solver::notation::Notation;
use dobutsu_solver::notation::text::padded;
use dobutsu_solver::report::{Answer, PositionReport};
use dobutsu_solver::{Board, LineEnd, Position, Table};
use serde::Serialize;

use super::stream::{self, Questions};
use super::{diagram, ending, subject};
use crate::cli::common::Context;
use crate::cli::common::exit::BadInput;
use crate::cli::common::notation::NotationFlag;
use crate::cli::common::output::{print, print_json};
use crate::cli::research::Encoding;

#[derive(clap::Args)]
pub struct Args {
    /// A position in any notation, such as S/gle/-c-/-C-/ELG/-, a file that holds one, or `-` to
    /// read one a line [default: the start]
    #[arg(allow_hyphen_values = true)]
    position: Option<String>,

    /// Take codes of this encoding in place of positions
    #[arg(long)]
    encoding: Option<Encoding>,

    /// With `-`, print exactly one line for each line read, even a bad or blank one
    #[arg(long)]
    every_line: bool,

    #[command(flatten)]
    flag: NotationFlag,
}

/// An invalid code, with the fields that every probe has.
#[derive(Serialize)]
struct Invalid {
    #[serde(flatten)]
    answer: Answer,
    moves: [(); 0],
}

impl Args {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let hint = self.flag.notation;
        let notation = hint.unwrap_or_default();
        match (self.position.as_deref(), self.encoding) {
            (Some("-"), None) => {
                stream::answer(context, Questions::Positions(hint), self.every_line)
            }
            (Some("-"), Some(encoding)) => {
                let codes = Questions::Codes(encoding.numbering(), board_of_codes(context)?);
                stream::answer(context, codes, self.every_line)
            }
            _ if self.every_line => {
                Err(BadInput("--every-line needs `-`, to read standard input".into()).into())
            }
            (text, None) => {
                let (position, table) = subject::open(context, text, hint)?;
                show(context, &position, &table, notation)
            }
            (None, Some(_)) => {
                Err(BadInput("--encoding needs a code, or `-` to read codes".into()).into())
            }
            (Some(code), Some(encoding)) => {
                match encoding.read(board_of_codes(context)?, code.trim())? {
                    Some(position) => {
                        show(context, &position, &context.table_for(position.board())?, notation)
                    }
                    None if context.json => {
                        let answer = Answer::of_code(code.trim().parse()?, None);
                        print_json(&Invalid { answer, moves: [] })
                    }
                    None => print(|out| {
                        writeln!(out, "{code} is invalid: it puts two pieces on one square")
                    }),
                }
            }
        }
    }
}

/// The board that an encoding's codes are read for, since a code does not say.
fn board_of_codes(context: &Context) -> anyhow::Result<Board> {
    Ok(match context.named_dir() {
        Some(_) => context.table()?.board(),
        None => context.board.unwrap_or(Board::STANDARD),
    })
}

fn show(
    context: &Context,
    position: &Position,
    table: &Table,
    notation: Notation,
) -> anyhow::Result<()> {
    let (rules, probe) = (table.rules(), table.probe(position)?);
    let report = PositionReport::of_probe(rules, position, &probe, notation);
    if context.json {
        return print_json(&report);
    }
    print(|out| {
        writeln!(out, "{}", report.position)?;
        diagram::draw(out, position, notation)?;
        diagram::draw_rules(out, rules, notation)?;
        writeln!(out, "{} to move: {}", position.turn(), probe.value)?;
        if probe.moves.is_empty() {
            let end = rules.ending(position).map_or(LineEnd::NoMove, LineEnd::Won);
            writeln!(out, "{}", ending::words(rules, position, end))?;
        }
        let texts = padded(report.moves.iter().map(|listed| listed.rated.mv.clone()), 6);
        let mut rows = texts.iter().zip(&probe.moves);
        rows.try_for_each(|(text, rated)| writeln!(out, "  {text} {}", rated.value))
    })
}
