//! A rough model of a solve's cost, fitted to runs of 4x3, 5x3 and 6x3. It feeds plans and
//! progress reports, and never a result.

use super::Phase;
use crate::index::{Hand, Layer, Layout, Orders};
use crate::kernel::{Kernel, Threats};
use crate::rules::Board;
use crate::scheduler::Budget;

// Bytes for each position that the rules leave undecided.
const HISTORY_BYTES: f64 = 1.7;
const TABLE_BYTES: f64 = 0.55;
const FIRST_STATE_BYTES: f64 = 0.25;
const LAST_STATE_BYTES: f64 = 0.07;

/// The plies in which the state's excess over its last size falls to a third.
const THINNING_PLIES: f64 = 30.0;

// One thread's time with the fastest kernel.
const SECONDS_PER_POSITION: f64 = 45e-9;
const SECONDS_PER_CELL_AND_PLY: f64 = 12e-9;

const WRITE_BYTES_PER_SECOND: f64 = 0.65e9;
const READ_BYTES_PER_SECOND: f64 = 1.5e9;

/// The share of a solve's time that goes to writing the table.
const WRITING_SHARE: f64 = 0.1;

/// Blocks examined in each layer to estimate how much the rules decide.
const SAMPLED_BLOCKS: u32 = 12;

pub(super) struct Estimate {
    pub peak_disk: f64,
    pub table: f64,
    pub written: f64,
    pub seconds: f64,
}

impl Estimate {
    pub fn new(layout: &Layout, budget: &Budget, kernel: Kernel) -> Estimate {
        let undecided = undecided_positions(layout);
        let plies = expected_plies(layout.board());
        let (history, table) = (HISTORY_BYTES * undecided, TABLE_BYTES * undecided);
        let spilled = |ply: u16| {
            let excess =
                (FIRST_STATE_BYTES - LAST_STATE_BYTES) * (-f64::from(ply) / THINNING_PLIES).exp();
            ((LAST_STATE_BYTES + excess) * undecided - budget.open as f64).max(0.0)
        };
        // Each odd ply writes what is spilled anew, and a pair of plies reads it about three times.
        let rewritten: f64 = (1..=plies).step_by(2).map(spilled).sum();
        let written = history + table + rewritten;
        let disk_seconds =
            written / WRITE_BYTES_PER_SECOND + (history + 3.0 * rewritten) / READ_BYTES_PER_SECOND;

        let cells = layout.lion_pairs().len() as u64
            * Hand::all().map(|hand| layout.cells(hand)).sum::<u64>();
        let work = SECONDS_PER_POSITION * undecided
            + SECONDS_PER_CELL_AND_PLY * cells as f64 * f64::from(plies);
        let slowness = match kernel {
            Kernel::Avx512 => 1.0,
            Kernel::Avx2 => 1.3,
            _ => 3.0,
        };
        let compute_seconds = slowness * work / (budget.threads as f64).powf(0.8);
        Estimate {
            peak_disk: history + table.max(2.0 * spilled(plies)),
            table,
            written,
            // Reading and writing overlap with computing, but not perfectly.
            seconds: compute_seconds.max(disk_seconds) + 0.25 * compute_seconds.min(disk_seconds),
        }
    }
}

/// The share of a solve's time that is behind it, after `ply` and that `share` of the next ply or
/// of the table.
pub(super) fn share_done(board: Board, phase: Phase, ply: u16, share: f64) -> f64 {
    if phase == Phase::Writing {
        return 1.0 - WRITING_SHARE * (1.0 - share);
    }
    // The first plies take about this many times as long as the last.
    const SLOWDOWN: f64 = 10.0;
    let along = ((f64::from(ply) + share) / f64::from(expected_plies(board))).min(1.0);
    (1.0 - WRITING_SHARE) * ((SLOWDOWN - 1.0) * along).ln_1p() / SLOWDOWN.ln()
}

/// One more than the longest game. The figures for 7x3 and 8x3 are from jh85/smallgames.
fn expected_plies(board: Board) -> u16 {
    [47, 174, 192, 244, 286, 321][usize::from(board.ranks()) - 3]
}

/// From a few evenly spaced blocks of each layer.
fn undecided_positions(layout: &Layout) -> f64 {
    let in_layer = |layer: Layer| {
        let (sets, orders) = (layout.blocks(layer.pieces), &Orders::of(layer.pieces).list);
        let blocks =
            (0..SAMPLED_BLOCKS).map(|sample| (2 * sample + 1) * sets / (2 * SAMPLED_BLOCKS));
        let blocks = blocks.flat_map(|block| layer.occupancies(block..block + 1));
        let lanes = blocks.map(|occupied| {
            let threats = Threats::new(layout.variant(), layer.lions, occupied);
            orders.iter().map(|order| threats.undecided(order).count()).sum::<u32>()
        });
        f64::from(lanes.sum::<u32>()) * f64::from(sets) / f64::from(SAMPLED_BLOCKS)
    };
    layout.layers().map(in_layer).sum()
}
