//! Reading a request and working on it, with every refusal in the API's own form.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest, FromRequestParts, Query, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::failure::Failure;
use crate::cli::common::output::memory_size;
use dobutsu_solver::record::LARGEST;

/// The parameters in the URL's query.
pub struct Parameters<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Parameters<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        match Query::try_from_uri(&parts.uri) {
            Ok(Query(parameters)) => Ok(Parameters(parameters)),
            Err(rejection) => Err(Failure::bad_input(rejection.body_text())),
        }
    }
}

/// The whole body, if it is no larger than a record may be.
pub struct Upload(pub Bytes);

impl<S: Send + Sync> FromRequest<S> for Upload {
    type Rejection = Failure;

    async fn from_request(mut request: Request, state: &S) -> Result<Self, Failure> {
        DefaultBodyLimit::max(LARGEST).apply(&mut request);
        Bytes::from_request(request, state).await.map(Upload).map_err(|rejection| {
            let message = match rejection.status() {
                StatusCode::PAYLOAD_TOO_LARGE => format!(
                    "the request is larger than the limit of {}; send one game at a time",
                    memory_size(LARGEST as u64)
                ),
                _ => rejection.body_text(),
            };
            Failure::new(rejection.status(), message)
        })
    }
}

pub type Answer<T = serde_json::Value> = Result<Json<T>, Failure>;

/// Runs work that reads files on another thread, so that a slow disk holds up no other request.
pub async fn answer<T: Serialize + Send + 'static>(
    work: impl FnOnce() -> Result<T, Failure> + Send + 'static,
) -> Answer<T> {
    tokio::task::spawn_blocking(work).await?.map(Json)
}
