//! What a solve will take, without running it.

use serde::{Deserialize, Serialize};

use super::Solver;
use super::estimate::Estimate;
use crate::error::{Error, Result};
use crate::index::Layout;
use crate::kernel::Kernel;
use crate::rules::{Board, Rules, Variant};
use crate::scheduler::Budget;
use crate::storage::Directory;

/// A run clearly will not fit when the disk has less than this share of the estimate.
const CLEARLY_TOO_LITTLE: f64 = 0.85;

/// The size of a solve, and estimates of its cost. Sizes are in bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    /// The board.
    pub board: Board,
    /// The rules.
    #[serde(default)]
    pub rules: Rules,
    /// All placements with Sente to move.
    pub positions: u64,
    /// Those in the chunks; the rest are mirror images, or decided by the lions' squares.
    pub stored_positions: u64,
    /// The number of chunks.
    pub chunks: u64,
    /// The least memory budget that works.
    pub least_memory: u64,
    /// A budget beyond which more memory saves little time.
    pub comfortable_memory: u64,
    /// The budget that the estimates assume.
    pub memory: u64,
    /// The threads that they assume.
    pub threads: usize,
    /// The most disk space in use at one time.
    pub estimated_peak_disk: u64,
    /// The finished table.
    pub estimated_table_bytes: u64,
    /// All bytes written.
    pub estimated_bytes_written: u64,
    /// The time, on a recent processor and an SSD.
    pub estimated_seconds: f64,
    /// False if the directory's disk is clearly too small, so that [`Solver::run`] would refuse.
    pub fits_disk: bool,
}

impl Solver {
    /// Sizes up the solve, without running it or changing the directory.
    pub fn plan(&self) -> Result<Plan> {
        let layout = Layout::stored(match self.board {
            Some(board) => Variant { board, rules: self.rules.unwrap_or_default() },
            None => self.variant_for(&self.directory())?,
        });
        let plan = Plan::new(&layout, &self.budget(&layout)?, self.kernel);
        match plan.check_fits(&self.directory()) {
            Err(Error::DiskTooSmall { .. }) => Ok(Plan { fits_disk: false, ..plan }),
            checked => checked.map(|()| plan),
        }
    }
}

impl Plan {
    pub(super) fn new(layout: &Layout, budget: &Budget, kernel: Kernel) -> Plan {
        let estimate = Estimate::new(layout, budget, kernel);
        Plan {
            board: layout.board(),
            rules: layout.rules(),
            positions: layout.positions_on_board(),
            stored_positions: layout.lion_pairs().len() as u64 * layout.positions_per_pair(),
            chunks: layout.chunk_count() as u64,
            least_memory: Budget::least(layout),
            comfortable_memory: Budget::comfortable(layout),
            memory: budget.total,
            threads: budget.threads,
            estimated_peak_disk: estimate.peak_disk as u64,
            estimated_table_bytes: estimate.table as u64,
            estimated_bytes_written: estimate.written as u64,
            estimated_seconds: (estimate.seconds * 10.0).round() / 10.0,
            fits_disk: true,
        }
    }

    /// What the solver has already written there counts as room.
    pub(super) fn check_fits(&self, dir: &Directory) -> Result<()> {
        let free = dir.free_space()?;
        let needed =
            self.estimated_peak_disk.saturating_sub(dir.work_bytes()? + dir.chunk_bytes()?);
        if (free as f64)
            < needed as f64 - (1.0 - CLEARLY_TOO_LITTLE) * self.estimated_peak_disk as f64
        {
            return Err(Error::DiskTooSmall { dir: dir.root().to_owned(), needed, free });
        }
        Ok(())
    }
}
