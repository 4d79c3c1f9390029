//! `solve`.

use std::path::PathBuf;

use dobutsu_solver::Solver;
use pyo3::prelude::*;

use crate::errors::OrRaise;
use crate::game::choose;
use crate::job::{Job, size};

/// Solves or resumes, and gives the table's directory.
#[pyfunction]
pub fn solve(
    py: Python,
    dir: Option<PathBuf>,
    board: Option<&str>,
    rules: Option<&str>,
    start: Option<Bound<PyAny>>,
    disk: Option<Bound<PyAny>>,
    job: &Job,
) -> PyResult<PathBuf> {
    let game = choose(dir, board, rules, start)?;
    let dir = game.dir_for(game.usual_board()).or_raise()?;
    let solver = game.board.into_iter().fold(Solver::new(&dir), Solver::board);
    let solver = game.start.into_iter().fold(solver, Solver::start);
    let solver = game.rules.into_iter().fold(solver, Solver::rules);
    let solver = size("disk", disk)?.into_iter().fold(solver, Solver::disk);
    job.run(py, |limits, news| solver.within(limits.clone()).run(|event| news.event(event)))?;
    Ok(dir)
}
