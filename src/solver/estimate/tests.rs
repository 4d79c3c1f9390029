//! The model against the measured solve of 7x3 in docs/benchmarks.md.

use super::model::Cost;
use super::{Model, Sizes};
use crate::index::Layout;
use crate::kernel::{Direction, Kernel};
use crate::limits::Allowance;
use crate::rules::Board;
use crate::scheduler::Budget;
use crate::solver::Phase;

const SECONDS: f64 = 7244.0;

/// The finished table's size, and the cost.
fn solve_of_7x3() -> (u64, Cost) {
    let layout = &Layout::stored("7x3".parse::<Board>().unwrap());
    let budget = &Budget::new(layout, 0, Allowance { total: 1536 << 20, threads: 2 });
    let sizes = &Sizes::new(layout, Direction::Backward, 4096, 0);
    let model = Model { layout, sizes, budget, kernel: Kernel::Avx2, keeps_table: true };
    (sizes.table(), model.cost(48_000_000_000))
}

#[test]
fn the_cost_is_within_a_tenth_of_the_measured_one() {
    let (table, cost) = solve_of_7x3();
    for ratio in [table as f64 / 25.2e9, cost.written as f64 / 951e9, cost.seconds / SECONDS] {
        assert!((0.9..1.1).contains(&ratio), "{ratio}");
    }
}

#[test]
fn the_share_done_follows_the_measured_time() {
    let pace = solve_of_7x3().1.pace;
    let seconds_by_ply = [(23, 1303), (43, 2698), (63, 4018), (99, 4929), (159, 5825), (284, 6788)];
    for (ply, seconds) in seconds_by_ply {
        let (share, measured) = (pace.share_done(Phase::Solving, ply, 0.0), f64::from(seconds));
        assert!((share - measured / SECONDS).abs() < 0.08, "{share} after ply {ply}");
    }
}
