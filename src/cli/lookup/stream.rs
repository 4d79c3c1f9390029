//! `dobutsu probe -`: an answer for each entry of standard input.

use std::cell::OnceCell;
use std::collections::hash_map::{self, HashMap};
use std::io::{self, Write};

use anyhow::Context as _;
use dobutsu_solver::batch::{Entries, Entry};
use dobutsu_solver::encoding::Encoding;
use dobutsu_solver::notation::Notation;
use dobutsu_solver::report::Row;
use dobutsu_solver::{Answer, Answers, Board, Error, Lookup, Position, Table};

use crate::cli::common::Context;
use crate::cli::common::advice::explain;
use crate::cli::common::exit::{BAD_INPUT, Status, is_bad_input};
use crate::cli::common::holding::{Holding, asked};
use crate::cli::common::output::{note, stdout, write_json};

/// What the entries are.
#[derive(Clone, Copy)]
pub enum Questions {
    /// Answers name them in this notation, or else as they were asked.
    Positions(Option<Notation>),
    Codes(Encoding, Board),
}

pub fn answer(
    context: &Context,
    questions: Questions,
    every_line: bool,
    partial: bool,
) -> anyhow::Result<()> {
    let opened = Board::all().map(|board| (board, OnceCell::new())).collect();
    let mut tables = Tables { context, partial, opened: &opened, readers: HashMap::new() };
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
                every_line.then(|| Row::of_error(entry.text().unwrap_or("").into(), message))
            }
            answer => Some(answer?),
        };
        // A program that asks one question at a time must get each answer before its next.
        deliver(&mut out, context, answer, entries.would_wait())?;
    }
    deliver(&mut out, context, None, true)?;
    if tables.readers.is_empty() && context.named_dir().is_some() {
        Holding::open(context, None, partial)?;
    }
    if any_bad { Err(Status(BAD_INPUT).into()) } else { Ok(()) }
}

fn deliver(
    out: &mut dyn Write,
    context: &Context,
    answer: Option<Row>,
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
    partial: bool,
    opened: &'a HashMap<Board, OnceCell<Table>>,
    readers: HashMap<Board, Reader<'a>>,
}

enum Reader<'a> {
    Table(Box<Lookup<'a>>),
    Answers(Box<Answers>),
}

impl Tables<'_> {
    fn answer(&mut self, entry: &Entry, questions: Questions) -> anyhow::Result<Row> {
        Ok(match questions {
            _ if entry.is_blank() => Row::BLANK,
            Questions::Positions(notation) => {
                let (written, position) = entry.position(notation)?;
                let name = notation.map_or(written, |notation| notation.position_line(&position));
                Row::of_position(name, self.look_up(&position)?)
            }
            Questions::Codes(encoding, board) => {
                let code = entry.code(encoding.codes(board)?)?;
                let position = encoding.decode(board, code)?;
                Row::of_code(code, position.map(|position| self.look_up(&position)).transpose()?)
            }
        })
    }

    fn look_up(&mut self, position: &Position) -> anyhow::Result<Answer> {
        let board = position.board();
        let reader = match self.readers.entry(board) {
            hash_map::Entry::Occupied(reader) => reader.into_mut(),
            hash_map::Entry::Vacant(place) => {
                place.insert(match Holding::open(self.context, Some(board), self.partial)? {
                    Holding::Table(table) => {
                        Reader::Table(self.opened[&board].get_or_init(|| *table).lookup().into())
                    }
                    Holding::Answers(answers) => Reader::Answers(answers),
                })
            }
        };
        match reader {
            Reader::Table(lookup) => Ok(Answer::Exact(lookup.value(position)?)),
            Reader::Answers(answers) => asked(answers, position),
        }
    }

    /// Whether the error is that the usual table cannot be had and no line has been answered, so
    /// that going on would most likely repeat it for every line.
    fn has_none(&self, error: &anyhow::Error) -> bool {
        let is_missing = matches!(
            error.downcast_ref(),
            Some(Error::NoTable { .. } | Error::Unfinished { .. } | Error::WrongRules { .. })
        );
        is_missing
            && self.readers.is_empty()
            && Holding::open(self.context, None, self.partial).is_err()
    }
}
