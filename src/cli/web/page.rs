//! The routes under `/page/`, which pass the page's questions to the library.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use axum::Router;
use axum::routing::{get, post};
use dobutsu_solver::Board;
use dobutsu_solver::page::{self, Question};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::service::{Service, Shared};
use super::tables::Tables;
use super::transport::request::{Parameters, Upload};
use super::transport::workers::{Answer, Stop};

pub fn routes() -> Router<Arc<Service>> {
    let fixed = Router::new().route("/setup", get(setup)).route("/puzzles", get(puzzles));
    Question::QUICK.iter().chain(Question::LONG).fold(fixed, |router, &name| {
        router.route(
            &format!("/{name}"),
            post(move |service, query, body| ask(name, service, query, body)),
        )
    })
}

#[derive(Deserialize)]
struct Query {
    #[serde(alias = "notation", alias = "format")]
    option: Option<String>,
}

async fn ask(
    name: &'static str,
    service: Shared,
    Parameters(Query { option }): Parameters<Query>,
    body: Upload,
) -> Answer {
    let work = move |tables: &Tables, stop: Stop| {
        // What is no game is refused as such, even if its board has no table.
        let question = Question::read(name, option.as_deref(), body.bytes(), tables.rules())?;
        let table = tables.open(question.board())?;
        Ok(question.answer(&table, stop)?)
    };
    if Question::LONG.contains(&name) {
        service.review(work).await
    } else {
        service.look_up(work).await
    }
}

#[derive(Deserialize)]
struct OfBoard {
    board: Board,
}

async fn puzzles(service: Shared, Parameters(OfBoard { board }): Parameters<OfBoard>) -> Answer {
    // They take seconds to find, and the board and the rules fix them.
    static FOUND: Mutex<BTreeMap<String, Json>> = Mutex::new(BTreeMap::new());
    let found = || FOUND.lock().unwrap_or_else(PoisonError::into_inner);
    let work = move |tables: &Tables, stop: Stop| {
        let table = tables.open(board)?;
        let key = format!("{board} {}", table.rules());
        let known = found().get(&key).cloned();
        let puzzles = known.map_or_else(|| page::puzzles(&table, stop), Ok)?;
        found().insert(key, puzzles.clone());
        Ok(puzzles)
    };
    service.review(work).await
}

async fn setup(service: Shared) -> Answer {
    service.look_up(|tables, _| Ok(describe(tables))).await
}

fn describe(tables: &Tables) -> Json {
    let held = |board| {
        // A damaged table has no state. It is still listed, and says what is wrong when used.
        let state = tables.status(Some(board)).ok().map(|status| status.state);
        json!({ "board": board, "state": state, "solve": tables.solve_command(board).ok() })
    };
    let mut setup = page::setup(tables.rules(), tables.usual_board());
    setup["boards"] = tables.boards().into_iter().map(held).collect();
    setup
}
