//! Deletes what a restart discards, and what a finished solve no longer needs.

use super::approve::Approved;
use super::held::Unfinished;
use crate::error::{Error, Result};
use crate::storage::{Directory, Format1Work, Job, Run};
use crate::table::has_run;

/// Deletes all that the solver wrote. Until the next run has its marker, another says that the
/// directory is being emptied, so that nothing takes what is left for damage or for progress.
pub(super) fn clear(dir: &Directory, approved: &Approved, has_format_1_work: bool) -> Result<()> {
    let has_marked_format_1 = match Unfinished::find(dir) {
        Err(Error::NewerFormat { .. }) => false,
        found => found?.is_some_and(|it| it.run.is_some() && it.settings.has_format_1_work),
    };
    let mut restart = Run::find(dir, Job::Restart)?.unwrap_or_else(|| Run::new(dir, Job::Restart));
    restart.mark(approved.layout.variant(), &approved.settings)?;
    restart.dir.remove_finished()?;
    clear_up(&restart.dir, has_format_1_work || has_marked_format_1)?;
    Run::all(&restart.dir, Job::Reach)?.iter().try_for_each(Run::end)
}

/// Removes the working files of solves and repairs that have no more to do.
pub(super) fn clear_up(dir: &Directory, has_format_1_work: bool) -> Result<()> {
    if has_format_1_work || has_run(dir)? || Run::find(dir, Job::Repair)?.is_some() {
        // The last run may have died before the names of its last files were durable.
        if dir.has_chunks()? {
            dir.disk.sync_dir(&dir.chunks())?;
        }
        dir.disk.sync_dir(dir.root())?;
    }
    if has_format_1_work {
        Format1Work(dir).remove()?;
    }
    for job in [Job::Solve, Job::Repair] {
        Run::all(dir, job)?.iter().try_for_each(Run::end)?;
    }
    Ok(())
}
