//! What every command shares.

pub mod argument;
mod context;
pub mod exit;
pub mod lines;
pub mod output;
pub mod progress;
pub mod resources;
pub mod signals;

pub use context::Context;
