//! A solve that is caught in the middle.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use dobutsu_solver::{Event, Solver};

/// Solves 3x3 to ply 5, stands still there for `visit`, and stops.
pub fn solve_partly(solver: Solver, mut visit: impl FnMut() + Send) {
    let stop = Arc::new(AtomicBool::new(false));
    let solver = solver.board("3x3".parse().unwrap()).checkpoint_every(Duration::ZERO);
    let stopped = solver.cancel_on(stop.clone()).run(|event| {
        if matches!(event, Event::Checkpoint { ply: 5 }) && !stop.swap(true, Ordering::Relaxed) {
            visit();
        }
    });
    stopped.unwrap_err();
}
