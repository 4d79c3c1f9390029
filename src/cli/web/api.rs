//! The JSON API, whose answers are those of the commands with `--json`.

use axum::Router;
use axum::extract::State;
use axum::routing::{get, post};
use clap::ValueEnum;
use dobutsu_solver::{Position, Status};
use serde::Deserialize;

use super::failure::Failure;
use super::request::{Answer, Parameters, Upload, answer};
use super::tables::Tables;
use crate::cli::lookup::json;
use crate::cli::review;
use dobutsu_solver::notation::{Notation, read_position};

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
        let Some(name) = &self.notation else { return Ok(None) };
        Notation::from_str(name, true).map(Some).map_err(|_| {
            let names = notation_names().join(", ");
            Failure::bad_input(format!("{name:?} is not a notation; use one of {names}"))
        })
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

pub fn notation_names() -> Vec<String> {
    let values = Notation::value_variants().iter().filter_map(Notation::to_possible_value);
    values.map(|value| value.get_name().to_owned()).collect()
}

async fn probe(State(tables): State<Tables>, Parameters(question): Parameters<Question>) -> Answer {
    let (position, notation) = question.read()?;
    answer(move || {
        let probe = tables.open(position.board())?.probe(&position)?;
        Ok(json::probe(&position, &probe, notation))
    })
    .await
}

async fn line(State(tables): State<Tables>, Parameters(question): Parameters<Question>) -> Answer {
    let (position, notation) = question.read()?;
    answer(move || {
        let line = tables.open(position.board())?.line(&position)?;
        Ok(json::line(&position, &line, notation))
    })
    .await
}

async fn review(
    State(tables): State<Tables>,
    Parameters(question): Parameters<Question>,
    Upload(record): Upload,
) -> Answer {
    let notation = question.notation()?;
    answer(move || Ok(review::json(&record, notation, |board| tables.open(board))?)).await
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
