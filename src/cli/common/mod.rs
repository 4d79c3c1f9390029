//! What every command shares.

pub mod argument;
mod context;
pub mod exit;
pub mod lines;
pub mod notation;
pub mod output;
pub mod progress;
pub mod resources;
pub mod signals;

pub use context::Context;
