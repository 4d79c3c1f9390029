//! Settles a run's memory and disk, from what it is given, what it had, and what the machine has.

use bytesize::ByteSize;

use super::estimate::Sizes;
use super::{Event, Reporter, Solver};
use crate::error::{Error, Result};
use crate::index::Layout;
use crate::kernel::Kernel;
use crate::scheduler::Budget;
use crate::storage::{Directory, Space};
use crate::system::default_budget;

/// The default disk budget leaves this share of the free space to others, up to [`MOST_MARGIN`].
const MARGIN: u64 = 20;
const MOST_MARGIN: u64 = 1_000_000_000;

impl Solver {
    /// Checks the options that bear on computing, and shares out the memory, of which the run keeps
    /// `extra` bytes beside its buffers. `kept` is the budget that an earlier run was given.
    pub(crate) fn memory_budget(
        &self,
        layout: &Layout,
        extra: u64,
        kept: Option<u64>,
        reporter: &mut Reporter,
    ) -> Result<Budget> {
        if !Kernel::available().any(|kernel| kernel == self.kernel) {
            let (wanted, best) = (self.kernel, Kernel::fastest());
            let reason = format!("this processor cannot run the {wanted} kernel; use {best}");
            return Err(Error::InvalidArgument(reason));
        }
        let (needs, mut limits) = (Budget::needs(layout, extra), self.limits());
        if let Some(kept) = kept.filter(|_| limits.memory_given().is_none()) {
            // The default is half of what the machine has.
            let half = default_budget();
            let bytes = if kept > 2 * half { half } else { kept }.max(needs.least);
            if bytes < kept {
                let text = format!(
                    "this machine has less memory, so the budget is lowered to {}",
                    ByteSize(bytes)
                );
                reporter.send(Event::Notice { text });
            }
            limits = limits.memory(bytes);
        }
        Ok(Budget::new(layout, extra, limits.allow(needs)?))
    }

    /// The disk budget, unless `least` does not fit it.
    pub(crate) fn disk_budget(
        &self,
        dir: &Directory,
        least: u64,
        kept: Option<u64>,
        reporter: &mut Reporter,
    ) -> Result<u64> {
        let wanted = self.disk.or(kept.map(|kept| kept.max(least)));
        if let Some(given) = wanted.filter(|&given| given < least) {
            return Err(Error::DiskBudgetTooSmall { given, least });
        }
        if !self.checks_disk_space {
            return Ok(wanted.unwrap_or(u64::MAX));
        }
        let (used, free) = (dir.usage()?, dir.free_space()?);
        let available = available_disk(used, free);
        if available < least {
            let needed = (least - available) * MARGIN / (MARGIN - 1) + free;
            return Err(Error::DiskTooSmall { dir: dir.root().to_owned(), needed, free });
        }
        if wanted.is_some_and(|wanted| wanted > available) {
            let text = format!(
                "the disk has less room, so the budget is lowered to {}",
                ByteSize(available).display().si()
            );
            reporter.send(Event::Notice { text });
        }
        Ok(wanted.unwrap_or(u64::MAX).min(available))
    }
}

/// The default budget of a directory that takes `used` bytes.
pub(super) fn available_disk(used: u64, free: u64) -> u64 {
    used + free - (free / MARGIN).min(MOST_MARGIN)
}

/// The directory, held to a disk budget.
pub(crate) fn within(dir: &Directory, budget: u64, sizes: &Sizes) -> Result<Directory> {
    dir.within(Space::new(budget, sizes.reserve, dir.allocation_unit()?))
}
