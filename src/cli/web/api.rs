//! The JSON API, whose answers are those of the commands with `--json`.

use axum::Router;
use axum::extract::State;
use axum::routing::{get, post};
use dobutsu_solver::{Position, Status};
use serde::Deserialize;

use super::failure::Failure;
use super::request::{Answer, Parameters, Upload, answer};
use super::tables::Tables;
use dobutsu_solver::notation::{Notation, read_position};
use dobutsu_solver::record::Record;
use dobutsu_solver::report::PositionReport;
use dobutsu_solver::review::{Report, Review};

pub fn routes() -> Router<Tables> {
    Router::new()
        .route("/probe", get(probe))
        .route("/line", get(line))
        .route("/status", get(status))
        .route("/review", post(review))
}

#[derive(Deserialize)]
pub struct Question {
    position: Option<String>,
    notation: Option<String>,
}

impl Question {
    pub fn notation(&self) -> Result<Option<Notation>, Failure> {
        Ok(self.notation.as_deref().map(str::parse).transpose()?)
    }

    /// The position, and the notation to answer in.
    fn read(&self) -> Result<(Position, Notation), Failure> {
        let Some(text) = &self.position else {
            let cure = "the position is missing; add one such as ?position=S/gle/-c-/-C-/ELG/-";
            return Err(Failure::bad_input(cure));
        };
        let notation = self.notation()?;
        Ok((read_position(text, notation)?, notation.unwrap_or_default()))
    }
}

async fn probe(
    State(tables): State<Tables>,
    Parameters(question): Parameters<Question>,
) -> Answer<PositionReport> {
    let (position, notation) = question.read()?;
    answer(move || {
        let table = tables.open(position.board())?;
        Ok(PositionReport::of_probe(table.rules(), &position, &table.probe(&position)?, notation))
    })
    .await
}

async fn line(
    State(tables): State<Tables>,
    Parameters(question): Parameters<Question>,
) -> Answer<PositionReport> {
    let (position, notation) = question.read()?;
    answer(move || {
        let table = tables.open(position.board())?;
        Ok(PositionReport::of_line(table.rules(), &position, &table.line(&position)?, notation))
    })
    .await
}

async fn review(
    State(tables): State<Tables>,
    Parameters(question): Parameters<Question>,
    Upload(record): Upload,
) -> Answer<Report> {
    let hint = question.notation()?;
    answer(move || Ok(reviewed(&tables, &record, hint)?.report(hint.unwrap_or_default()))).await
}

pub fn reviewed(tables: &Tables, record: &[u8], hint: Option<Notation>) -> Result<Review, Failure> {
    let record = Record::read(record, hint)?;
    let table = tables.open(record.board())?;
    Ok(Review::new(record.replay(table.rules())?, &table)?)
}

#[derive(Deserialize)]
struct StatusQuestion {
    board: Option<String>,
    chunks: Option<String>,
}

async fn status(
    State(tables): State<Tables>,
    Parameters(question): Parameters<StatusQuestion>,
) -> Answer<Status> {
    let board = question.board.map(|text| text.parse()).transpose()?;
    let with_chunks = match question.chunks.as_deref() {
        Some("" | "true" | "1") => true,
        None | Some("false" | "0") => false,
        Some(text) => {
            return Err(Failure::bad_input(format!("chunks is true or false, not {text:?}")));
        }
    };
    answer(move || {
        let mut status = tables.status(board)?;
        if !with_chunks {
            status.chunks.clear();
        }
        Ok(status)
    })
    .await
}
