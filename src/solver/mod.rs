//! A whole solve: from an empty or half-done directory to a finished table.

mod estimate;
mod finish;
mod options;
mod plan;
mod progress;
mod run;
mod session;
mod snapshot;

#[cfg(test)]
mod tests;

pub use options::Solver;
pub use plan::Plan;
pub(crate) use progress::Reporter;
pub use progress::{Event, Phase, Progress};
pub use run::Summary;
pub(crate) use snapshot::{Snapshot, held_variant};
pub use snapshot::{board_in, rules_in};
