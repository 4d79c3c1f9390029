//! What a solve is asked to do.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::index::Layout;
use crate::kernel::Kernel;
use crate::limits::Limits;
use crate::rules::{Board, Rules};
use crate::scheduler::Budget;
use crate::storage::{Directory, Disk};
use crate::table::Table;

/// Sets up a solve; [`Solver::run`] starts or resumes it.
///
/// Only the board and the rules affect the table. A run may resume with any other option changed.
#[derive(Clone, Debug)]
#[must_use]
pub struct Solver {
    dir: PathBuf,
    pub(crate) board: Option<Board>,
    pub(crate) rules: Option<Rules>,
    pub(crate) limits: Limits,
    pub(crate) kernel: Kernel,
    pub(crate) checkpoint_every: Duration,
    uncached: bool,
    pub(crate) restart: bool,
    pub(crate) checks_disk_space: bool,
}

impl Solver {
    /// A solve into this directory, which is made if it is missing.
    pub fn new(dir: impl Into<PathBuf>) -> Solver {
        Solver {
            dir: dir.into(),
            board: None,
            rules: None,
            limits: Limits::new(),
            kernel: Kernel::fastest(),
            checkpoint_every: Duration::from_secs(10),
            uncached: false,
            restart: false,
            checks_disk_space: true,
        }
    }

    /// The board. The default is the one that the directory holds, or else 4x3.
    pub fn board(self, board: Board) -> Solver {
        Solver { board: Some(board), ..self }
    }

    /// The rules. The default is those that the directory holds, or else the normal ones.
    pub fn rules(self, rules: Rules) -> Solver {
        Solver { rules: Some(rules), ..self }
    }

    /// The most bytes that may be resident, counting 10 MiB for the program around the solver. The
    /// default is half of what is available.
    pub fn memory(self, bytes: u64) -> Solver {
        Solver { limits: self.limits.memory(bytes), ..self }
    }

    /// The most threads that compute; a small budget allows fewer. The default is one for each core.
    pub fn threads(self, threads: usize) -> Solver {
        Solver { limits: self.limits.threads(threads), ..self }
    }

    /// The memory, the threads and the flag that cancels, all at once.
    pub fn within(self, limits: Limits) -> Solver {
        Solver { limits, ..self }
    }

    /// The instructions to compute with. The default is the fastest that the processor has.
    pub fn kernel(self, kernel: Kernel) -> Solver {
        Solver { kernel, ..self }
    }

    /// How much work a power cut may cost, rounded up to a ply. The default is 10 seconds.
    pub fn checkpoint_every(self, interval: Duration) -> Solver {
        Solver { checkpoint_every: interval, ..self }
    }

    /// Keeps the solver's files out of the page cache.
    pub fn uncached(self, uncached: bool) -> Solver {
        Solver { uncached, ..self }
    }

    /// First deletes the table or the unfinished run in the directory.
    pub fn restart(self, restart: bool) -> Solver {
        Solver { restart, ..self }
    }

    /// Whether to refuse a run that clearly will not fit the disk. The default is to refuse.
    pub fn check_disk_space(self, check: bool) -> Solver {
        Solver { checks_disk_space: check, ..self }
    }

    /// Stops with [`Error::Cancelled`] soon after the flag is set, keeping the completed plies.
    pub fn cancel_on(self, flag: Arc<AtomicBool>) -> Solver {
        Solver { limits: self.limits.cancel_on(flag), ..self }
    }

    pub(crate) fn limits(&self) -> Limits {
        self.limits.clone()
    }

    pub(crate) fn directory(&self) -> Directory {
        Directory::new(Disk::real(self.uncached), &self.dir)
    }

    /// The finished table in the directory, unless the solver names another board or other rules.
    pub(crate) fn table(&self) -> Result<Table> {
        let table = Table::open_in(self.directory())?;
        table.layout.variant().check_is(table.dir(), self.board, self.rules)?;
        Ok(table)
    }

    /// Checks the options that bear on computing, and shares out the memory.
    pub(crate) fn budget(&self, layout: &Layout) -> Result<Budget> {
        if !Kernel::available().any(|kernel| kernel == self.kernel) {
            return Err(Error::InvalidArgument(format!(
                "this processor cannot run the {} kernel; use {}",
                self.kernel,
                Kernel::fastest()
            )));
        }
        Ok(Budget::new(layout, self.limits.allow(Budget::needs(layout))?))
    }
}
