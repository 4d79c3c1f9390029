//! Shares out memory and threads, for every job: solving, verifying, exports, studies and comparing.

mod allowance;
mod reading;
mod workers;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use self::allowance::Machine;
pub(crate) use self::allowance::{Allowance, Needs, process_bytes};
pub(crate) use self::workers::{Workers, with_threads};
use crate::error::Result;

/// What a job may use of the machine, and how it is stopped. No limit changes a job's result.
///
/// ```
/// let limits = dobutsu_solver::Limits::new().memory(256 << 20).threads(2);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
#[non_exhaustive]
pub struct Limits {
    memory: Option<u64>,
    threads: Option<usize>,
    cancel: Arc<AtomicBool>,
}

impl Limits {
    /// Half of the memory that is available, and a thread for each core.
    pub fn new() -> Limits {
        Limits::default()
    }

    /// The most bytes that may be resident, counting 10 MiB for the program around the job.
    pub fn memory(self, bytes: u64) -> Limits {
        Limits { memory: Some(bytes), ..self }
    }

    /// The most threads that compute. A job starts fewer if its memory or the limit on open files
    /// cannot feed them, and beyond 8 no more than two for each core.
    pub fn threads(self, threads: usize) -> Limits {
        Limits { threads: Some(threads), ..self }
    }

    /// Stops the job with [`Error::Cancelled`](crate::Error::Cancelled) soon after the flag is set.
    pub fn cancel_on(self, flag: Arc<AtomicBool>) -> Limits {
        Limits { cancel: flag, ..self }
    }

    /// Makes every budget from now on cover what the process already holds. It is for a host, such
    /// as an interpreter, that promises a bound on its whole process.
    pub fn allow_for_host() {
        allowance::allow_for_host();
    }

    /// The memory budget, unless it is left to the default.
    pub(crate) fn memory_given(&self) -> Option<u64> {
        self.memory
    }

    pub(crate) fn cancel_flag(&self) -> &Arc<AtomicBool> {
        &self.cancel
    }

    /// What a job with these needs gets on this machine.
    pub(crate) fn allow(&self, needs: Needs) -> Result<Allowance> {
        Machine::this().allow(self.memory_given(), self.threads, needs)
    }

    /// Starts the threads that a job with these needs is allowed.
    pub(crate) fn workers(&self, needs: Needs) -> Result<Workers> {
        Workers::new(needs, self.allow(needs)?, self.cancel.clone())
    }
}
