//! Threads and memory for jobs that read a finished table, within a solver's limits.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};
use crate::index::Layout;
use crate::limits::PROCESS_BYTES;
use crate::scheduler::Budget;
use crate::solver::Solver;
use crate::table::Bundle;

const MIB: u64 = 1 << 20;

/// A thread's stack and decompressor, and the part of a file that it is reading.
const THREAD: u64 = MIB;
/// The bundles that a thread keeps unpacked.
const LEAST_BUNDLES: u64 = 32;
const MOST_BUNDLES: u64 = 4096;

pub(crate) struct Crew {
    pool: ThreadPool,
    cancel: Arc<AtomicBool>,
    /// The capacity for each thread's [`Lookup`](crate::table::Lookup).
    pub cached_bundles: usize,
}

impl Crew {
    /// As many threads as fit beside the job's own `buffers`.
    pub fn new(solver: &Solver, layout: &Layout, buffers: u64) -> Result<Crew> {
        let block = Bundle::LARGEST as u64;
        let (shared, per_thread) = (PROCESS_BYTES + buffers, THREAD + LEAST_BUNDLES * block);
        let least = Budget::least(layout).max(shared + per_thread);
        let Budget { total, threads, .. } = solver.budget(layout).map_err(|error| match error {
            Error::BudgetTooSmall { given, .. } => Error::BudgetTooSmall { given, least },
            error => error,
        })?;
        if total < least {
            return Err(Error::BudgetTooSmall { given: total, least });
        }
        let threads = (threads as u64).min((total - shared) / per_thread);
        let cached_bundles = (((total - shared) / threads - THREAD) / block).min(MOST_BUNDLES);
        let pool = ThreadPoolBuilder::new().num_threads(threads as usize).build();
        Ok(Crew {
            pool: pool.map_err(|cause| Error::refused(format!("{threads} threads"), cause))?,
            cancel: solver.limits().cancel_flag().clone(),
            cached_bundles: cached_bundles as usize,
        })
    }

    /// Runs `work` with these threads behind its parallel iterators, unless the job is cancelled.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        self.check_not_cancelled()?;
        self.pool.install(work)
    }

    /// Shares numbered tasks out in order, tells `progress` the share that is handed out, and gives
    /// each thread's final state.
    pub fn share<S: Send>(
        &self,
        tasks: usize,
        progress: &mut (dyn FnMut(f64) + Send),
        start: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, usize) -> Result<()> + Sync,
    ) -> Result<Vec<S>> {
        let (next, progress) = (AtomicUsize::new(0), Mutex::new(progress));
        let take_tasks = || {
            let mut state = start();
            loop {
                let task = next.fetch_add(1, Relaxed);
                if task >= tasks {
                    return Ok(state);
                }
                if let Ok(mut progress) = progress.try_lock() {
                    progress(task as f64 / tasks as f64);
                }
                self.check_not_cancelled()?;
                // One thread's failure leaves the others nothing more to take.
                work(&mut state, task).inspect_err(|_| next.store(tasks, Relaxed))?;
            }
        };
        self.pool.broadcast(|_| take_tasks()).into_iter().collect()
    }

    fn check_not_cancelled(&self) -> Result<()> {
        if self.cancel.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}
