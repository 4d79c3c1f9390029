//! `dobutsu probe`.

use dobutsu_solver::{Position, Table};

use super::{diagram, json, stream};
use crate::cli::common::Context;
use crate::cli::common::exit::BadInput;
use crate::cli::common::notation::NotationFlag;
use crate::cli::common::output::{print, print_json};
use crate::cli::research::Encoding;
use dobutsu_solver::notation::{Notation, text::padded};

#[derive(clap::Args)]
pub struct Args {
    /// A position in any notation, such as S/gle/-c-/-C-/ELG/-, a file that holds one, or `-` to
    /// read one a line [default: the start]
    #[arg(allow_hyphen_values = true)]
    position: Option<String>,

    /// Take codes of this encoding in place of positions
    #[arg(long)]
    encoding: Option<Encoding>,

    #[command(flatten)]
    flag: NotationFlag,
}

impl Args {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let hint = self.flag.notation;
        let notation = hint.unwrap_or_default();
        match (self.position.as_deref(), self.encoding) {
            (Some("-"), encoding) => stream::answer(context, encoding, hint),
            (text, None) => {
                let (position, table) = super::open(context, text, hint)?;
                show(context, &position, &table, notation)
            }
            (None, Some(_)) => {
                Err(BadInput("--encoding needs a code, or `-` to read codes".into()).into())
            }
            (Some(code), Some(encoding)) => {
                match encoding.read(super::board_of_codes(context)?, code.trim())? {
                    Some(position) => {
                        show(context, &position, &context.table_for(position.board())?, notation)
                    }
                    None if context.json => print_json(
                        &serde_json::json!({ "result": "invalid", "plies": null, "moves": [] }),
                    ),
                    None => print(|out| {
                        writeln!(out, "{code} is invalid: it puts two pieces on one square")
                    }),
                }
            }
        }
    }
}

fn show(
    context: &Context,
    position: &Position,
    table: &Table,
    notation: Notation,
) -> anyhow::Result<()> {
    let probe = table.probe(position)?;
    if context.json {
        return print_json(&json::probe(table.rules(), position, &probe, notation));
    }
    print(|out| {
        writeln!(out, "{}", notation.position(position))?;
        diagram::draw(out, position, notation)?;
        writeln!(out, "{} to move: {}", position.turn(), probe.value)?;
        let texts = padded(
            probe.moves.iter().map(|rated| notation.mv(table.rules(), position, rated.mv)),
            6,
        );
        let mut rows = texts.iter().zip(&probe.moves);
        rows.try_for_each(|(text, rated)| writeln!(out, "  {text} {}", rated.value))
    })
}
