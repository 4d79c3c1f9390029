//! `dobutsu probe -`: an answer for each entry of standard input.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::io::{self, Write};

use anyhow::Context as _;
use dobutsu_solver::batch::{Entries, Entry};
use dobutsu_solver::encoding::Encoding;
use dobutsu_solver::notation::Notation;
use dobutsu_solver::report::Answer;
use dobutsu_solver::{Board, Error, Lookup, Position, Table, Value};

use crate::cli::common::Context;
use crate::cli::common::advice::explain;
use crate::cli::common::exit::{BAD_INPUT, Status, is_bad_input};
use crate::cli::common::output::{note, stdout, write_json};

/// What the entries are.
#[derive(Clone, Copy)]
pub enum Questions {
    /// Answers name them in this notation, or else as they were asked.
    Positions(Option<Notation>),
    Codes(Encoding, Board),
}

pub fn answer(context: &Context, questions: Questions, every_line: bool) -> anyhow::Result<()> {
    let opened = Board::all().map(|board| (board, OnceCell::new())).collect();
    let mut tables = Tables { context, opened: &opened, lookups: HashMap::new() };
    let input = io::stdin().lock();
    let mut entries = if every_line { Entries::every_line(input) } else { Entries::new(input) };
    let mut out = stdout();
    let mut any_bad = false;
    while let Some(entry) = entries.next().transpose().context("cannot read the input")? {
        let answer = match tables.answer(&entry, questions) {
            Err(error) if is_bad_input(&error) && !tables.has_none(&error) => {
                let message = explain(&error, context);
                note(format_args!("line {}: {message}", entry.line()));
                any_bad = true;
                every_line.then(|| Answer::of_error(entry.text().unwrap_or("").into(), message))
            }
            answer => Some(answer?),
        };
        // A program that asks one question at a time must get each answer before its next.
        deliver(&mut out, context, answer, entries.would_wait())?;
    }
    deliver(&mut out, context, None, true)?;
    if tables.lookups.is_empty() && context.named_dir().is_some() {
        context.table()?;
    }
    if any_bad { Err(Status(BAD_INPUT).into()) } else { Ok(()) }
}

fn deliver(
    out: &mut dyn Write,
    context: &Context,
    answer: Option<Answer>,
    at_once: bool,
) -> anyhow::Result<()> {
    let written = match answer {
        Some(answer) if context.json => write_json(out, &answer),
        Some(answer) => writeln!(out, "{answer}"),
        None => Ok(()),
    };
    written
        .and_then(|()| if at_once { out.flush() } else { Ok(()) })
        .context("cannot write the output")
}

/// Opens each board's table once.
struct Tables<'a> {
    context: &'a Context,
    opened: &'a HashMap<Board, OnceCell<Table>>,
    lookups: HashMap<Board, Lookup<'a>>,
}

impl Tables<'_> {
    fn answer(&mut self, entry: &Entry, questions: Questions) -> anyhow::Result<Answer> {
        Ok(match questions {
            _ if entry.is_blank() => Answer::BLANK,
            Questions::Positions(notation) => {
                let (written, position) = entry.position(notation)?;
                let name = notation.map_or(written, |notation| notation.position_line(&position));
                Answer::of_position(name, self.value(&position)?)
            }
            Questions::Codes(encoding, board) => {
                let code = entry.code(encoding.codes(board)?)?;
                let position = encoding.decode(board, code)?;
                Answer::of_code(code, position.map(|position| self.value(&position)).transpose()?)
            }
        })
    }

    fn value(&mut self, position: &Position) -> anyhow::Result<Value> {
        let board = position.board();
        if let Some(lookup) = self.lookups.get_mut(&board) {
            return Ok(lookup.value(position)?);
        }
        let table = self.context.table_for(board)?;
        let lookup = self.opened[&board].get_or_init(|| table).lookup();
        Ok(self.lookups.entry(board).or_insert(lookup).value(position)?)
    }

    /// Whether the error is that the usual table cannot be had and no line has been answered, so
    /// that going on would most likely repeat it for every line.
    fn has_none(&self, error: &anyhow::Error) -> bool {
        let is_missing = matches!(
            error.downcast_ref(),
            Some(Error::NoTable { .. } | Error::Unfinished { .. } | Error::WrongRules { .. })
        );
        is_missing && self.lookups.is_empty() && self.context.table().is_err()
    }
}
