//! Errors as HTTP responses.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use dobutsu_solver::{Board, Error};
use serde_json::json;

use crate::cli::common::exit::is_bad_input;

/// A question about another board than the one that `--board` chose.
#[derive(Debug, thiserror::Error)]
#[error("the server was started with --board {only}, so it has no {wanted} table")]
pub struct Unserved {
    pub only: Board,
    pub wanted: Board,
}

/// A status and a message, sent as `{"error": "..."}`.
#[derive(Debug)]
pub struct Failure {
    status: StatusCode,
    message: String,
}

impl Failure {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Failure {
        Failure { status, message: message.into() }
    }

    pub fn bad_input(message: impl Into<String>) -> Failure {
        Failure::new(StatusCode::BAD_REQUEST, message)
    }
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Failure {
        let error = error.into();
        let status = match error.downcast_ref() {
            Some(
                Error::NoTable { .. }
                | Error::Unfinished { .. }
                | Error::WrongBoard { .. }
                | Error::ForeignDirectory { .. },
            ) => StatusCode::NOT_FOUND,
            _ if error.is::<Unserved>() => StatusCode::NOT_FOUND,
            _ if is_bad_input(&error) => StatusCode::BAD_REQUEST,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Failure::new(status, format!("{error:#}"))
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.status, Json(json!({ "error": self.message }))).into_response()
    }
}
