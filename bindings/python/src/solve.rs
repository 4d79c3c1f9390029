//! `solve`.

use std::path::PathBuf;

use dobutsu_solver::Solver;
use pyo3::prelude::*;

use crate::errors::parse;
use crate::job::{Job, size};
use crate::table::directory;

/// Solves or resumes, and gives the table's directory.
#[pyfunction]
pub fn solve(
    py: Python,
    dir: Option<PathBuf>,
    board: Option<&str>,
    rules: Option<&str>,
    disk: Option<Bound<PyAny>>,
    job: &Job,
) -> PyResult<PathBuf> {
    let (board, rules) = (parse(board)?, parse(rules)?);
    let dir = directory(dir, board, rules)?;
    let solver = board.into_iter().fold(Solver::new(&dir), Solver::board);
    let solver = rules.into_iter().fold(solver, Solver::rules);
    let solver = size("disk", disk)?.into_iter().fold(solver, Solver::disk);
    job.run(py, |limits, news| solver.within(limits.clone()).run(|event| news.event(event)))?;
    Ok(dir)
}
