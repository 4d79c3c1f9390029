//! `dobutsu probe`.

use dobutsu_solver::{Board, Position, Table};

use super::{diagram, json, stream};
use crate::common::Context;
use crate::common::exit::BadInput;
use crate::common::output::{print, print_json};
use crate::research::Encoding;

#[derive(clap::Args)]
pub struct Args {
    /// A position such as S/gle/-c-/-C-/ELG/-, or `-` to read one a line [default: the start]
    #[arg(allow_negative_numbers = true)]
    position: Option<String>,

    /// Take codes of this encoding in place of positions
    #[arg(long)]
    encoding: Option<Encoding>,
}

impl Args {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        match (self.position.as_deref(), self.encoding) {
            (Some("-"), encoding) => stream::answer(context, encoding),
            (text, None) => {
                let (position, table) = super::open(context, text)?;
                show(context, &position, &table)
            }
            (None, Some(_)) => {
                Err(BadInput("--encoding needs a code, or `-` to read codes".into()).into())
            }
            (Some(code), Some(encoding)) => {
                match encoding.read(context.board.unwrap_or(Board::STANDARD), code.trim())? {
                    Some(position) => {
                        show(context, &position, &context.table_for(position.board())?)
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

fn show(context: &Context, position: &Position, table: &Table) -> anyhow::Result<()> {
    let probe = table.probe(position)?;
    if context.json {
        return print_json(&json::probe(position, &probe));
    }
    print(|out| {
        writeln!(out, "{position}")?;
        diagram::draw(out, position)?;
        writeln!(out, "{} to move: {}", position.turn(), probe.value)?;
        probe.moves.iter().try_for_each(|rated| writeln!(out, "  {:<6} {}", rated.mv, rated.value))
    })
}
