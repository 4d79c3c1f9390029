//! Decides what a directory needs, and sums up afterwards.

use std::time::{Duration, Instant};

use super::session::Session;
use super::snapshot::held_variant;
use super::{Event, Plan, Reporter, Solver};
use crate::error::{Error, Result};
use crate::index::Layout;
use crate::kernel::Kernel;
use crate::limits::with_threads;
use crate::rules::{Board, Position, Rules, Value, Variant};
use crate::scheduler::Budget;
use crate::storage::Directory;
use crate::system::peak_resident;
use crate::table::{Manifest, Stats, Table};

/// How a solve went. The measurements cover this run only, not those that it resumed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The board.
    pub board: Board,
    /// The rules.
    pub rules: Rules,
    /// The start position's value.
    pub start: Value,
    /// Counts over all placements.
    pub stats: Stats,
    /// Whether the table was already finished and whole, so that nothing was done.
    pub already_solved: bool,
    /// The last ply kept from an earlier run.
    pub resumed_from: Option<u16>,
    /// The time taken.
    pub elapsed: Duration,
    /// The memory budget, in bytes.
    pub memory_budget: u64,
    /// The process's peak resident size, in bytes.
    pub peak_memory: u64,
    /// Bytes read from files.
    pub bytes_read: u64,
    /// Bytes written to files.
    pub bytes_written: u64,
    /// The size of the finished table.
    pub table_bytes: u64,
    /// The threads that computed.
    pub threads: usize,
    /// The instructions that they used.
    pub kernel: Kernel,
}

impl Solver {
    /// Solves the board, going on from whatever an earlier run left, and tells `observer` how it goes.
    ///
    /// A finished table is checked and left alone; any damaged part of it is solved again.
    pub fn run(&self, mut observer: impl FnMut(Event) + Send) -> Result<Summary> {
        self.run_in(&self.directory(), |_, budget| budget, &mut observer)
    }

    /// Tests pass a simulated directory, and shrink the buffers with `adjust`.
    pub(super) fn run_in(
        &self,
        dir: &Directory,
        adjust: fn(&Layout, Budget) -> Budget,
        observer: &mut (dyn FnMut(Event) + Send),
    ) -> Result<Summary> {
        let started = Instant::now();
        dir.check_not_foreign()?;
        let variant @ Variant { board, rules } = self.variant_for(dir)?;
        let layout = Layout::stored(variant);
        let budget = adjust(&layout, self.budget(&layout)?);
        if self.checks_disk_space && (self.restart || dir.disk.open(&dir.manifest())?.is_none()) {
            Plan::new(&layout, &budget, self.kernel).check_fits(dir)?;
        }

        let _lock = dir.lock()?;
        if self.restart {
            dir.remove_all()?;
        }
        // Another solve may have come and gone since the first look.
        self.clone().restart(false).board(board).rules(rules).variant_for(dir)?;
        dir.remove_leftovers()?;
        let mut reporter = Reporter::new(observer, self.limits.cancel_flag());
        let already_solved = is_finished(dir, &mut reporter)?;
        let mut resumed_from = None;
        if !already_solved {
            let session = Session::new(self, dir, &layout, budget, reporter)?;
            resumed_from = with_threads(budget.threads, || session.run())?;
        }
        dir.remove_work()?;

        let table = Table::open_in(dir.clone())?;
        Ok(Summary {
            board,
            rules,
            start: table.value(&Position::start(board))?,
            stats: table.stats(),
            already_solved,
            resumed_from,
            elapsed: started.elapsed(),
            memory_budget: budget.total,
            peak_memory: peak_resident(),
            bytes_read: dir.disk.bytes_read(),
            bytes_written: dir.disk.bytes_written(),
            table_bytes: table.bytes(),
            threads: budget.threads,
            kernel: self.kernel,
        })
    }

    /// The board and rules to solve, unless the directory holds others.
    pub(super) fn variant_for(&self, dir: &Directory) -> Result<Variant> {
        let held = match held_variant(dir) {
            Err(Error::NewerFormat { .. }) if self.restart => None,
            held => held?,
        };
        if let Some(held) = held.filter(|_| !self.restart) {
            held.check_is(dir.root(), self.board, self.rules)?;
        }
        let default = held.unwrap_or(Board::STANDARD.into());
        Ok(Variant {
            board: self.board.unwrap_or(default.board),
            rules: self.rules.unwrap_or(default.rules),
        })
    }
}

/// Whether the directory holds a table with every byte intact. Reports any damage.
fn is_finished(dir: &Directory, reporter: &mut Reporter) -> Result<bool> {
    let (layout, manifest) = match Manifest::read(dir) {
        Ok(Some(found)) => found,
        // Working files go only after the manifest is written.
        Ok(None) if dir.work_bytes()? == 0 && dir.chunk_bytes()? > 0 => {
            let missing = Error::damaged(&dir.manifest(), "it is missing");
            return reporter.repairing(missing).map(|()| false);
        }
        Ok(None) => return Ok(false),
        Err(error) => return reporter.repairing(error).map(|()| false),
    };
    let table = Table { dir: dir.clone(), layout, manifest };
    let mut is_whole = true;
    for (number, chunk) in table.layout.chunks().enumerate() {
        if let Err(error) = table.chunk(chunk).and_then(|file| file.check_all()) {
            reporter.repairing(error)?;
            is_whole = false;
        }
        reporter.checking(
            table.manifest.ledger.ply(),
            number as f64 / table.layout.chunk_count() as f64,
        )?;
    }
    if is_whole && dir.work_bytes()? > 0 {
        // The last run may have died before the manifest's name, or a rebuilt chunk's, was durable.
        dir.disk.sync_dir(&dir.chunks())?;
        dir.disk.sync_dir(dir.root())?;
    }
    Ok(is_whole)
}
