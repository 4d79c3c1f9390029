//! The library's errors as the exceptions of `dobutsu_solver.errors`.

use std::path::Path;
use std::str::FromStr;

use dobutsu_solver::{Choice, Contents, Error, Holds, directory_of};
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(dobutsu_solver.errors, BusyError);
import_exception!(dobutsu_solver.errors, DamagedError);
import_exception!(dobutsu_solver.errors, DobutsuError);
import_exception!(dobutsu_solver.errors, InputError);
import_exception!(dobutsu_solver.errors, NoTableError);
import_exception!(dobutsu_solver.errors, StorageError);

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;

    /// Blames the item at this index of the caller's list.
    fn or_raise_at(self, index: usize) -> PyResult<T>;
}

impl<T> OrRaise<T> for Result<T, Error> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| exception_for(error, &Choice::default()))
    }

    fn or_raise_at(self, index: usize) -> PyResult<T> {
        self.map_err(|error| InputError::new_err((format!("item {index}: {error}"), index)))
    }
}

/// The advice in it is for the directory's game, or else for this one.
pub fn exception_for(error: Error, &Choice { board, rules, start, .. }: &Choice) -> PyErr {
    let message = error.to_string();
    let solve = |dir: &Path| {
        let held = Contents::of(dir).ok();
        let board = held.as_ref().and_then(Contents::board).or(board);
        let rules = held.as_ref().and_then(Contents::rules).or(rules);
        let board = board.map(|board| format!(", board=\"{board}\"")).unwrap_or_default();
        let rules = rules.map(|rules| format!(", rules=\"{rules}\"")).unwrap_or_default();
        let start = start.map(|start| format!(", start=\"{start}\"")).unwrap_or_default();
        format!("solve({dir:?}{board}{rules}{start})")
    };
    match &error {
        Error::NoTable { dir } => {
            NoTableError::new_err(format!("{message}; make one with {}", solve(dir)))
        }
        Error::Unfinished { dir } => {
            NoTableError::new_err(format!("{message}; let {} finish it", solve(dir)))
        }
        Error::NoTableKept { .. } => NoTableError::new_err(message),
        Error::Damaged { path, .. } => {
            let contents = directory_of(path).and_then(|dir| Contents::in_full(dir).ok());
            DamagedError::new_err(match contents.as_ref().map(|it| (it, it.check(None, None))) {
                Some((_, Err(mixed))) => format!("{message}; {mixed}"),
                Some((it, _)) if it.holds() == Holds::Table && it.board().is_some() => {
                    format!("{message}; {} rebuilds it", solve(it.dir()))
                }
                _ => message,
            })
        }
        Error::TwoJobs { .. } | Error::Unidentified { .. } => DamagedError::new_err(message),
        Error::Busy { .. } | Error::BusyReaching { .. } | Error::BusyCounting { .. } => {
            BusyError::new_err(message)
        }
        Error::Io { .. } | Error::ReadOnly { .. } | Error::DiskTooSmall { .. } => {
            StorageError::new_err(message)
        }
        _ if error.is_bad_input() => InputError::new_err(message),
        _ => DobutsuError::new_err(message),
    }
}

/// Reads an argument that may be left out.
pub fn parse<T: FromStr<Err = Error>>(text: Option<&str>) -> PyResult<Option<T>> {
    text.map(str::parse).transpose().or_raise()
}

/// Reads a whole number, and names the argument if it is out of range.
pub fn number<T: TryFrom<i128>>(name: &str, value: Option<i128>) -> PyResult<Option<T>> {
    let refusal = |value: i128| match value {
        ..0 => InputError::new_err(format!("{name} cannot be negative, but is {value}")),
        _ => InputError::new_err(format!("{name} is too large: {value}")),
    };
    value.map(|value| T::try_from(value).map_err(|_| refusal(value))).transpose()
}
