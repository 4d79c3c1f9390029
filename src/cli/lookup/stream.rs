//! `dobutsu probe -`: an answer for each line of standard input.

use std::collections::hash_map::{Entry, HashMap};
use std::io::{self, BufWriter, Write};

use anyhow::Context as _;
use dobutsu_solver::{Board, Error, Position, Table, Value};
use serde_json::json;

use super::entries::{Entries, LONGEST_LINE};
use crate::cli::common::Context;
use crate::cli::common::advice::explain;
use crate::cli::common::exit::{BAD_INPUT, BadInput, Status, is_bad_input};
use crate::cli::common::notation::naming_flag;
use crate::cli::common::output::{columns, note, write_json};
use crate::cli::research::Encoding;
use dobutsu_solver::notation::{Notation, is_position_string, read_position, tanaka};

pub fn answer(
    context: &Context,
    encoding: Option<Encoding>,
    notation: Option<Notation>,
) -> anyhow::Result<()> {
    let mut tables = Tables { context, open: HashMap::new() };
    let codes = encoding.map(|e| anyhow::Ok((e, super::board_of_codes(context)?))).transpose()?;
    let mut lines = Entries::new(io::stdin().lock());
    let mut out = BufWriter::new(io::stdout().lock());
    let mut any_bad = false;
    while let Some(line) = lines.next_entry().context("cannot read the input")? {
        let too_long =
            || BadInput(format!("longer than {LONGEST_LINE} bytes; give one position a line"));
        let answered = line.text.ok_or_else(|| too_long().into()).and_then(|text| {
            let (subject, position) = match codes {
                Some((encoding, board)) => (text.clone(), encoding.read(board, &text)?),
                None => {
                    let position = read_position(&text, notation).map_err(naming_flag)?;
                    (subject(&text, &position, notation), Some(position))
                }
            };
            let value = position.map(|position| tables.value(&position)).transpose()?;
            write_answer(&mut out, context, encoding, &subject, value)
                .context("cannot write the output")
        });
        match answered {
            Err(error) if is_bad_input(&error) && !tables.has_none(&error) => {
                note(format_args!("line {}: {}", line.number, explain(&error, context)));
                any_bad = true;
            }
            answered => answered?,
        }
        // A program that asks one question at a time must get each answer before its next.
        if lines.would_wait() {
            out.flush().context("cannot write the output")?;
        }
    }
    out.flush().context("cannot write the output")?;
    if any_bad { Err(Status(BAD_INPUT).into()) } else { Ok(()) }
}

/// How an answer names its position: as it was asked, unless a notation was chosen.
fn subject(text: &str, position: &Position, notation: Option<Notation>) -> String {
    match notation {
        Some(notation) => notation.position_line(position),
        None if is_position_string(text) => text.split_whitespace().collect(),
        None if tanaka::begins(text) => position.to_string(),
        None => text.split_whitespace().collect::<Vec<_>>().join(" "),
    }
}

/// A value of `None` answers an invalid code.
fn write_answer(
    out: &mut dyn Write,
    context: &Context,
    encoding: Option<Encoding>,
    subject: &str,
    value: Option<Value>,
) -> io::Result<()> {
    if !context.json {
        return writeln!(out, "{subject}\t{}", value.map_or("invalid\t-".into(), columns));
    }
    let (result, plies) = value.map_or(("invalid", None), |value| (value.result(), value.plies()));
    write_json(
        out,
        &match encoding {
            Some(_) => {
                json!({ "code": subject.parse::<u64>().ok(), "result": result, "plies": plies })
            }
            None => json!({ "position": subject, "result": result, "plies": plies }),
        },
    )
}

/// Opens each board's table once.
struct Tables<'a> {
    context: &'a Context,
    open: HashMap<Board, Table>,
}

impl Tables<'_> {
    fn value(&mut self, position: &Position) -> anyhow::Result<Value> {
        let table = match self.open.entry(position.board()) {
            Entry::Occupied(table) => table.into_mut(),
            Entry::Vacant(place) => place.insert(self.context.table_for(position.board())?),
        };
        Ok(table.value(position)?)
    }

    /// Whether the error is that the usual board is unsolved and no line has been answered, so
    /// that going on would most likely repeat it for every line.
    fn has_none(&self, error: &anyhow::Error) -> bool {
        let is_missing =
            matches!(error.downcast_ref(), Some(Error::NoTable { .. } | Error::Unfinished { .. }));
        is_missing && self.open.is_empty() && self.context.table().is_err()
    }
}
