//! Shares a check's memory and chunks out among threads, and adds up their progress.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use crate::error::{Error, Result};
use crate::index::{Chunk, Layout};
use crate::scheduler::{PROCESS_BYTES, with_threads};
use crate::solver::{Phase, Progress, Reporter};
use crate::system::default_budget;

const MIB: u64 = 1 << 20;

/// A chunk's record in the manifest, and what reading it found.
const PER_CHUNK: u64 = 512;
/// The reachable set's index, which covers up to twice as many slices as a large table has.
const PER_SLICE: u64 = 48;
/// A thread's stack, its decompressor, and the part of a file that it is reading.
const THREAD: u64 = 3 * MIB;
/// Holds the blocks that one block's moves lead to.
const LEAST_ROOM: u64 = 5 * MIB;
/// More would gain little.
const MOST_ROOM: u64 = 256 * MIB;

#[derive(Clone, Copy)]
pub(super) struct Allowance {
    threads: usize,
    /// The bytes that each thread may keep.
    room: usize,
}

impl Allowance {
    pub fn new(layout: &Layout, memory: Option<u64>, threads: Option<usize>) -> Result<Allowance> {
        let fixed = PROCESS_BYTES + PER_CHUNK * layout.chunk_count() as u64;
        // The reachable set is checked before the threads start.
        let least = fixed + (THREAD + LEAST_ROOM).max(PER_SLICE * layout.slice_count() as u64);
        let given = memory.unwrap_or_else(|| default_budget().max(least));
        if given < least {
            return Err(Error::BudgetTooSmall { given, least });
        }
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let wanted = match threads.unwrap_or_else(cores) {
            0 => return Err(Error::InvalidArgument("a check needs at least one thread".into())),
            wanted => wanted.min(layout.chunk_count()) as u64,
        };
        let threads =
            wanted.min((given - fixed) / (THREAD + LEAST_ROOM)).min(most_for_open_files());
        let room = ((given - fixed) / threads - THREAD).min(MOST_ROOM);
        Ok(Allowance { threads: threads as usize, room: room as usize })
    }
}

/// A thread has two files open. Running out of descriptors would make sound files look unreadable.
fn most_for_open_files() -> u64 {
    #[cfg(unix)]
    let limit = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
    #[cfg(not(unix))]
    let limit: Option<u64> = None;
    limit.map_or(u64::MAX, |limit| (limit / 4).max(1))
}

pub(super) struct Workers<'a> {
    allowance: Allowance,
    /// With the share of the check that is done.
    progress: Mutex<(Reporter<'a>, f64)>,
    started: Instant,
    has_failed: AtomicBool,
}

/// Chunks with their numbers, in stored order. Each goes to the first thread that asks.
pub(super) type Chunks<'a> = dyn Iterator<Item = (usize, Chunk)> + 'a;

impl<'a> Workers<'a> {
    pub fn new(allowance: Allowance, reporter: Reporter<'a>) -> Workers<'a> {
        let (progress, started) = (Mutex::new((reporter, 0.0)), Instant::now());
        Workers { allowance, progress, started, has_failed: AtomicBool::new(false) }
    }

    /// The bytes that each thread may keep.
    pub fn room(&self) -> usize {
        self.allowance.room
    }

    /// Runs `work` once on every thread. When one fails, the others take no more chunks.
    pub fn share_out<T: Send>(
        &self,
        layout: &Layout,
        work: impl Fn(&mut Chunks) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (chunks, next) = (layout.chunks().collect::<Vec<_>>(), AtomicUsize::new(0));
        let claim = || {
            let number = next.fetch_add(1, Relaxed);
            Some((number, *chunks.get(number)?)).filter(|_| !self.has_failed.load(Relaxed))
        };
        let run = || {
            let outcome = work(&mut std::iter::from_fn(claim));
            outcome.inspect_err(|_| self.has_failed.store(true, Relaxed))
        };
        with_threads(self.allowance.threads, || rayon::broadcast(|_| run()).into_iter().collect())
    }

    /// Notes that a further share of the check is done. Fails if the check is cancelled.
    pub fn advance(&self, share: f64) -> Result<()> {
        let (reporter, done) = &mut *self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        *done = (*done + share).min(1.0);
        let share_done = *done;
        let time_left =
            (share_done > 0.02).then(|| self.started.elapsed().mul_f64(1.0 / share_done - 1.0));
        reporter.tick(Progress { phase: Phase::Checking, ply: 0, share_done, time_left }).map(drop)
    }
}
