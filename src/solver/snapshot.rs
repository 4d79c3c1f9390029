//! Where a run stands, as written for `status` and for the next run.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Phase;
use crate::error::{Error, Result};
use crate::index::Layout;
use crate::rules::Board;
use crate::storage::sealed::{self, Payload};
use crate::storage::{Directory, Disk, History};
use crate::table::{Ledger, Manifest, board_of_chunks};

/// The content of both the checkpoint, which is synced, and the progress file, which is not.
/// Resuming needs neither: the history alone says what is done.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub phase: Phase,
    pub durable_ply: u16,
    /// Time spent, over all runs. It also tells which of two snapshots is the later.
    pub microseconds: u64,
    /// The estimated share of the whole solve's time that is behind it.
    pub share_done: f64,
    pub positions_per_second: u64,
    pub budget: u64,
    pub resident: u64,
    pub ledger: Ledger,
}

impl Payload for Snapshot {
    const KIND: u8 = b'P';
}

impl Snapshot {
    pub fn new(layout: &Layout) -> Snapshot {
        Snapshot {
            phase: Phase::Solving,
            durable_ply: 0,
            microseconds: 0,
            share_done: 0.0,
            positions_per_second: 0,
            budget: 0,
            resident: 0,
            ledger: Ledger::new(layout),
        }
    }

    /// The later of the two files, leaving out any that is damaged.
    pub fn latest(dir: &Directory) -> Result<Option<(Board, Snapshot)>> {
        let read = |path| unless_damaged(sealed::read::<Snapshot>(&dir.disk, path));
        let (checkpoint, progress) = (dir.checkpoint(), dir.progress());
        let both = [read(&checkpoint)?, read(&progress)?].into_iter().flatten();
        let sound = both.filter(|(board, snapshot)| snapshot.ledger.fits(&Layout::stored(*board)));
        Ok(sound.max_by_key(|(_, snapshot)| snapshot.microseconds))
    }

    /// The estimated time still to go, once there is enough to judge by.
    pub fn seconds_left(&self) -> Option<f64> {
        let spent = self.microseconds as f64 / 1e6;
        (0.002..=1.0)
            .contains(&self.share_done)
            .then(|| spent * (1.0 - self.share_done) / self.share_done)
    }
}

/// The board that a directory holds, finished or not.
pub fn board_in(dir: impl AsRef<Path>) -> Result<Option<Board>> {
    held_board(&Directory::new(Disk::real(false), dir.as_ref()))
}

/// Every kind of file names the board, so losing some does not lose that.
pub(super) fn held_board(dir: &Directory) -> Result<Option<Board>> {
    if !dir.has_data()? {
        return Ok(None);
    }
    type Way = fn(&Directory) -> Result<Option<Board>>;
    let ways: [Way; 4] = [
        |dir| Ok(Manifest::read(dir)?.map(|(layout, _)| layout.board())),
        |dir| Ok(Snapshot::latest(dir)?.map(|(board, _)| board)),
        History::board_of,
        board_of_chunks,
    ];
    ways.iter().find_map(|way| unless_damaged(way(dir)).transpose()).transpose()
}

fn unless_damaged<T>(result: Result<Option<T>>) -> Result<Option<T>> {
    match result {
        Err(Error::Damaged { .. }) => Ok(None),
        result => result,
    }
}
