//! The keywords that choose a table.

use std::path::{PathBuf, absolute};

use dobutsu_solver::Choice;
use pyo3::prelude::*;

use crate::errors::{InputError, OrRaise, parse};
use crate::position::read_item;

/// The directory is absolute, so that it outlasts a change of the working directory, and means the
/// same in another process.
pub fn choose(
    dir: Option<PathBuf>,
    board: Option<&str>,
    rules: Option<&str>,
    start: Option<Bound<PyAny>>,
) -> PyResult<Choice> {
    let dir = match Choice::new(dir, None, None).named_dir() {
        Some(dir) if dir.as_os_str().is_empty() => {
            return Err(InputError::new_err("the directory's name is empty"));
        }
        dir => dir.map(absolute).transpose()?,
    };
    let mut choice = Choice::new(dir, parse(board)?, parse(rules)?);
    if let Some(start) = start {
        if !choice.start_by_name(start.extract().unwrap_or_default()).or_raise()? {
            choice.start_at(read_item(&start, None).or_raise()?).or_raise()?;
        }
    } else if let Some(rules) = rules {
        choice.start_by_rules(rules).or_raise()?;
    }
    Ok(choice)
}
