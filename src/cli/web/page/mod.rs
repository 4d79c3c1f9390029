//! What the page asks beyond the API, so that it need not know the rules. Not a stable interface.

mod game;
mod setup;
mod shown;

use std::sync::Arc;

use axum::Router;
use axum::routing::{get, post};
use dobutsu_solver::record::Format;
use serde::Deserialize;

use self::game::GameSoFar;
use super::api::Question;
use super::service::{Service, Shared};
use super::transport::request::{Parameters, Upload};
use super::transport::workers::Answer;

pub fn routes() -> Router<Arc<Service>> {
    Router::new()
        .route("/setup", get(setup))
        .route("/turn", post(turn))
        .route("/line", post(line))
        .route("/review", post(review_record))
        .route("/review-game", post(review_game))
        .route("/write", post(write))
}

async fn setup(service: Shared) -> Answer {
    service.look_up(|tables, _| Ok(setup::describe(tables))).await
}

async fn turn(service: Shared, body: Upload) -> Answer {
    service.look_up(move |tables, stop| GameSoFar::read(&body, tables)?.turn(stop)).await
}

async fn line(service: Shared, body: Upload) -> Answer {
    service.look_up(move |tables, stop| GameSoFar::read(&body, tables)?.line(stop)).await
}

async fn review_record(
    service: Shared,
    Parameters(ask): Parameters<Question>,
    body: Upload,
) -> Answer {
    service.review(move |tables, stop| Ok(shown::review(&ask.review(&body, tables, stop)?))).await
}

async fn review_game(service: Shared, body: Upload) -> Answer {
    let answer = service.review(move |tables, stop| {
        Ok(shown::review(&GameSoFar::read(&body, tables)?.review(stop)?))
    });
    answer.await
}

#[derive(Deserialize)]
struct Writing {
    format: Format,
}

async fn write(service: Shared, Parameters(ask): Parameters<Writing>, body: Upload) -> Answer {
    let answer = service.review(move |tables, stop| {
        Ok(GameSoFar::read(&body, tables)?.review(stop)?.write(ask.format))
    });
    answer.await
}
