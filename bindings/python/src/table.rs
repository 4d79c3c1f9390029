//! A finished table. Reports cross to Python as the JSON that the commands print.

use std::path::PathBuf;

use dobutsu_solver::notation::Notation;
use dobutsu_solver::query::{Part, Split};
use dobutsu_solver::record::Record;
use dobutsu_solver::report::PositionReport;
use dobutsu_solver::review::Review;
use dobutsu_solver::study::Columns;
use pyo3::prelude::*;
use serde::Serialize;

use crate::batch::Batch;
use crate::errors::{OrRaise, exception_for, number, parse};
use crate::filters::Filter;
use crate::game::choose;
use crate::job::Job;
use crate::position::{Position, encoding_named, read_item};
use crate::search::{self, Matches};
use crate::values::{self, Arrays};

#[pyclass(frozen, module = "dobutsu_solver._native")]
pub struct Table(pub dobutsu_solver::Table);

pub fn json(report: &impl Serialize) -> String {
    serde_json::to_string(report).expect("a report has only strings for keys")
}

#[pymethods]
impl Table {
    #[new]
    fn new(
        py: Python,
        dir: Option<PathBuf>,
        board: Option<&str>,
        rules: Option<&str>,
        start: Option<Bound<PyAny>>,
    ) -> PyResult<Table> {
        let game = choose(dir, board, rules, start)?;
        let contents = py.detach(|| game.contents()).or_raise()?;
        contents.table().map(Table).map_err(|error| exception_for(error, &game))
    }

    #[getter]
    fn dir(&self) -> PathBuf {
        self.0.dir().to_owned()
    }

    #[getter]
    fn board(&self) -> String {
        self.0.board().to_string()
    }

    #[getter]
    fn rules(&self) -> String {
        self.0.rules().to_string()
    }

    #[getter]
    fn start(&self) -> Position {
        Position { position: self.0.start(), rules: self.0.rules() }
    }

    /// The first of an encoding's codes that it answers, and the end of them.
    fn codes(&self, encoding: &str) -> PyResult<(u64, u64)> {
        let codes = encoding_named(encoding)?.codes_with(self.0.board(), self.0.piece_set());
        codes.map(|codes| (codes.start, codes.end)).or_raise()
    }

    fn values<'py>(
        &self,
        py: Python<'py>,
        batch: &Batch,
        with_actions: bool,
        job: &Job,
    ) -> PyResult<Arrays<'py>> {
        values::look_up(py, &self.0, batch, with_actions, job)
    }

    fn probe(&self, position: Bound<PyAny>, notation: Option<&str>) -> PyResult<String> {
        let (py, position) = (position.py(), read_item(&position, parse(notation)?).or_raise()?);
        let report = py.detach(|| PositionReport::probe(&self.0, &position, Notation::Dobutsu));
        Ok(json(&report.or_raise()?))
    }

    fn line(&self, position: Bound<PyAny>, notation: Option<&str>) -> PyResult<String> {
        let (py, position) = (position.py(), read_item(&position, parse(notation)?).or_raise()?);
        let line = py.detach(|| self.0.line(&position)).or_raise()?;
        Ok(json(&PositionReport::of_line(self.0.rules(), &position, &line, Notation::Dobutsu)))
    }

    fn review(&self, py: Python, record: &[u8], notation: Option<&str>) -> PyResult<String> {
        let hint = parse(notation)?;
        let review = || Review::new(Record::read(record, hint)?.replay(self.0.rules())?, &self.0);
        Ok(json(&py.detach(review).or_raise()?.report(Notation::Dobutsu)))
    }

    fn review_moves(
        &self,
        py: Python,
        start: Bound<PyAny>,
        moves: &str,
        notation: Option<&str>,
    ) -> PyResult<String> {
        let hint = parse(notation)?;
        let start = read_item(&start, hint).or_raise()?;
        let game = || Record::of_moves(&start, moves, hint)?.replay(self.0.rules());
        let review = py.detach(|| Review::new(game()?, &self.0));
        Ok(json(&review.or_raise()?.report(Notation::Dobutsu)))
    }

    fn count(&self, py: Python, filter: &Filter, job: &Job) -> PyResult<u64> {
        search::count(py, &self.0, &filter.0, job)
    }

    fn find(
        &self,
        py: Python,
        filter: &Filter,
        sample: Option<i128>,
        seed: i128,
        job: Py<Job>,
    ) -> PyResult<Matches> {
        let sample = number("sample", sample)?.zip(number("seed", Some(seed))?);
        Matches::start(py, &self.0, filter.0.clone(), sample, job)
    }

    #[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn sample<'py>(
        &self,
        py: Python<'py>,
        filter: &Filter,
        size: i128,
        seed: i128,
        moves: bool,
        split: Option<&str>,
        test_share: Option<f64>,
        job: &Job,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let draw = number("the size", Some(size))?.zip(number("seed", Some(seed))?);
        let part: Option<Part> = parse(split)?;
        let split = test_share.map(Split::new).transpose().or_raise()?;
        let split = split.or(part.map(|_| Split::default()));
        let filter = match split.zip(part) {
            Some((split, part)) => filter.0.clone().part(split, part),
            None => filter.0.clone(),
        };
        let columns = split.into_iter().fold(Columns::default().moves(moves), Columns::split);
        let rows = search::sample(py, &self.0, &filter, draw.unwrap_or_default(), columns, job)?;
        crate::samples::objects(py, rows, self.0.rules())
    }
}
