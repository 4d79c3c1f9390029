//! The page's files, built into the program.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

/// Pairs each path in `assets/` with its content.
macro_rules! embed {
    ($($path:literal),* $(,)?) => { &[$(($path, include_str!(concat!("assets/", $path)))),*] };
}

const FILES: &[(&str, &str)] = embed![
    "art/chick.svg",
    "art/elephant.svg",
    "art/giraffe.svg",
    "art/hen.svg",
    "art/lion.svg",
    "common/base.css",
    "common/dom.js",
    "common/grid-keys.js",
    "common/masthead.js",
    "common/server.js",
    "explorer/address.js",
    "explorer/analysis-panel.js",
    "explorer/board.css",
    "explorer/board.js",
    "explorer/controls.js",
    "explorer/edits.js",
    "explorer/explorer.js",
    "explorer/game-panel.js",
    "explorer/game.js",
    "explorer/gestures.js",
    "explorer/index.html",
    "explorer/lists.js",
    "explorer/main.js",
    "explorer/panels.css",
    "explorer/paste.js",
    "explorer/pieces.js",
    "explorer/position.js",
    "explorer/values.js",
    "progress/chunk-map.js",
    "progress/format.js",
    "progress/index.html",
    "progress/main.js",
    "progress/ply-chart.js",
    "progress/progress.css",
    "progress/summary.js",
];

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    FILES.iter().fold(Router::new(), |router, &(path, content)| {
        let url = match path {
            "explorer/index.html" => "/".to_owned(),
            "progress/index.html" => "/progress".to_owned(),
            _ => format!("/{path}"),
        };
        router.route(&url, get(([(CONTENT_TYPE, media_type(path))], content)))
    })
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    }
}
