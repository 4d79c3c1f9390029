//! What a solve will take, without running it.

use super::{Phase, Solver};
use crate::error::{Error, Result};
use crate::index::Layout;
use crate::kernel::Kernel;
use crate::rules::Board;
use crate::scheduler::Budget;
use crate::storage::Directory;

/// x
pub struct Plan {}

impl Plan {
    pub(super) fn new(layout: &Layout, budget: &Budget, kernel: Kernel) -> Plan {
        Plan {}
    }
    pub(super) fn check_fits(&self, dir: &Directory) -> Result<()> {
        Ok(())
    }
}
pub(super) fn share_done(board: Board, phase: Phase, ply: u16, share: f64) -> f64 {
    f64::from(ply) / 250.0
}
