//! A whole solve: from an empty or half-done directory to a finished table or result.

mod approve;
mod budgets;
mod chunk_store;
mod clear;
mod clock;
mod estimate;
mod fold;
mod folded;
mod held;
mod open_store;
mod options;
mod plan;
mod progress;
mod questions;
mod recovery;
mod repair;
mod session;
mod settings;
mod setup;
mod snapshot;
mod solve;
mod summary;
mod tries;

#[cfg(test)]
mod tests;

pub(crate) use budgets::within;
pub(crate) use estimate::{Model, Pace, Sizes};
pub(crate) use folded::Folded;
pub(crate) use held::{Unfinished, held_variant};
pub use held::{board_in, rules_in};
pub(crate) use open_store::OpenStore;
pub use options::Solver;
pub use plan::Plan;
pub(crate) use plan::keeps_table_by_default;
pub(crate) use progress::Reporter;
pub use progress::{Event, Phase, Progress};
pub(crate) use questions::MOST_QUESTIONS;
pub(crate) use repair::{Health, mend_table};
pub(crate) use session::Session;
pub(crate) use settings::Settings;
pub(crate) use setup::{Setup, State};
pub(crate) use snapshot::Snapshot;
pub use summary::Summary;
