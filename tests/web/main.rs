//! `dobutsu serve`, seen through HTTP, and `dobutsu site`. The page itself is tested in `tests/browser`.

#![cfg(feature = "serve")]

mod api;
#[path = "../common/mod.rs"]
mod common;
mod guards;
#[cfg(target_os = "linux")]
mod load;
mod opponent;
mod server;
mod site;
mod stalls;
