//! What a solve is asked to do.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::estimate::Drive;
use crate::index::Layout;
use crate::kernel::Kernel;
use crate::rules::error::Result;
use crate::rules::{Board, PieceSet, Position, Rules};
use crate::solver::scheduler::Budget;
use crate::system::limits::Limits;
use crate::system::storage::{Directory, Disk};
use crate::table::{Contents, Depth, Table, agreed_board};

/// Sets up a solve; [`Solver::run`] starts or resumes it.
///
/// Only the board, the rules and the start's pieces affect the table. A resumed run keeps the budgets and the
/// mode that it was given; any other option may change, and so may the budgets.
#[derive(Clone, Debug)]
#[must_use]
pub struct Solver {
    dir: PathBuf,
    pub(crate) board: Option<Board>,
    pub(crate) rules: Option<Rules>,
    pub(crate) start: Option<Position>,
    pub(crate) limits: Limits,
    no_table: bool,
    pub(crate) asked: Vec<Position>,
    pub(crate) kernel: Kernel,
    /// Tests shrink the buffers with this.
    pub(crate) adjust: fn(&Layout, Budget) -> Budget,
    pub(crate) checkpoint_every: Duration,
    uncached: bool,
    pub(super) drive: Drive,
    pub(crate) restart: bool,
}

impl Solver {
    /// A solve into this directory, which is made if it is missing.
    pub fn new(dir: impl Into<PathBuf>) -> Solver {
        Solver {
            dir: dir.into(),
            board: None,
            rules: None,
            start: None,
            limits: Limits::new(),
            no_table: false,
            asked: Vec::new(),
            kernel: Kernel::fastest(),
            adjust: |_, budget| budget,
            checkpoint_every: Duration::from_secs(10),
            uncached: false,
            drive: Drive::SSD,
            restart: false,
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

    /// The start, which gives the board and the set of pieces, and which the directory remembers. A
    /// table that has those is not solved again. The default is the directory's, or else the usual one.
    pub fn start(self, start: Position) -> Solver {
        Solver { start: Some(start), ..self }
    }

    /// The most bytes that may be resident, counting 10 MiB for the program around the solver. The
    /// default is half of what is available.
    pub fn memory(self, bytes: u64) -> Solver {
        Solver { limits: self.limits.memory(bytes), ..self }
    }

    /// The most bytes that the directory may ever hold. The default is that of [`Limits::disk`].
    pub fn disk(self, bytes: u64) -> Solver {
        Solver { limits: self.limits.disk(bytes), ..self }
    }

    /// Makes no table, and so needs far less disk. [`Answers`](crate::Answers) then has the counts,
    /// and the values of the start, of its moves and of the positions [asked](Solver::ask).
    pub fn no_table(self, no_table: bool) -> Solver {
        Solver { no_table, ..self }
    }

    /// Up to 100,000 positions whose values are wanted from a solve without a table, which this
    /// implies. A run cannot resume with others.
    pub fn ask(self, positions: impl IntoIterator<Item = Position>) -> Solver {
        Solver { asked: positions.into_iter().collect(), ..self }
    }

    /// The most threads that compute; a small budget allows fewer. The default is one for each core.
    pub fn threads(self, threads: usize) -> Solver {
        Solver { limits: self.limits.threads(threads), ..self }
    }

    /// The memory, the threads, the flag that cancels and any disk budget, all at once.
    pub fn within(self, limits: Limits) -> Solver {
        Solver { limits: limits.or_disk_of(&self.limits), ..self }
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

    /// The bytes a second that [`Solver::plan`] assumes of the disk. The default is an SSD's 1 GB.
    pub fn disk_speed(self, bytes_per_second: u64) -> Solver {
        Solver { drive: Drive { bytes_per_second, ..self.drive }, ..self }
    }

    /// The time that it assumes for a seek. The default is 0.1 ms, and a hard disk takes 10.
    pub fn seek_time(self, seek: Duration) -> Solver {
        Solver { drive: Drive { seek, ..self.drive }, ..self }
    }

    /// First deletes the table or the unfinished run in the directory.
    pub fn restart(self, restart: bool) -> Solver {
        Solver { restart, ..self }
    }

    /// Whether to keep within the free space, and refuse a run that will not fit it. The default is
    /// to. A budget given with [`Solver::disk`] holds either way.
    pub fn check_disk_space(self, check: bool) -> Solver {
        Solver { limits: self.limits.check_disk_space(check), ..self }
    }

    /// Stops with [`Error::Cancelled`](crate::Error::Cancelled) soon after the flag is set, keeping the completed plies.
    pub fn cancel_on(self, flag: Arc<AtomicBool>) -> Solver {
        Solver { limits: self.limits.cancel_on(flag), ..self }
    }

    /// The board that was given, by itself or as the start's.
    pub(super) fn given_board(&self) -> Result<Option<Board>> {
        agreed_board(self.board, self.start)
    }

    /// The start's pieces, or else those of the directory if it holds this board.
    pub(super) fn set_for(&self, board: Board, contents: &Contents) -> PieceSet {
        let held = contents.piece_set().filter(|_| contents.board() == Some(board));
        self.start.map(|start| start.piece_set()).or(held).unwrap_or(PieceSet::FULL)
    }

    pub(crate) fn keeps_table(&self) -> bool {
        !self.no_table && self.asked.is_empty()
    }

    pub(crate) fn directory(&self) -> Directory {
        Directory::new(Disk::real(self.uncached), &self.dir)
    }

    /// The finished table in the directory, unless the solver names another game.
    pub(crate) fn table(&self) -> Result<Table> {
        let contents = Contents::look(&self.directory(), Depth::Glance)?;
        contents.check(self.board, self.rules)?;
        self.start.into_iter().try_fold(contents, Contents::starting_at)?.table()
    }
}
