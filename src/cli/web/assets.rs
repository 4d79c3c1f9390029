//! The page's files, built into the program.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use rust_embed::Embed;

#[derive(Embed)]
#[folder = "src/cli/web/assets"]
struct Assets;

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let files = Assets::iter().filter_map(|path| Some((Assets::get(&path)?, path)));
    files.fold(Router::new(), |router, (file, path)| {
        let url = match &*path {
            "explorer/index.html" => "/".to_owned(),
            "progress/index.html" => "/progress".to_owned(),
            _ => format!("/{path}"),
        };
        let media_type = format!("{}; charset=utf-8", file.metadata.mimetype());
        router.route(&url, get(([(CONTENT_TYPE, media_type)], file.data)))
    })
}
