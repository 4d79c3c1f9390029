//! Decides what a directory needs, and sets the run going.

use std::time::Instant;

use super::approve::Approved;
use super::budgets::within;
use super::chunk_store::ChunkStore;
use super::clear::{clear, clear_up};
use super::open_store::OpenStore;
use super::questions::take_notes;
use super::repair::{Health, mend_table};
use super::session::Session;
use super::setup::{Setup, State};
use super::summary::Work;
use super::tries::lost_to_tries;
use super::{Event, Phase, Reporter, Solver, Summary};
use crate::error::{Error, Result};
use crate::kernel::Direction;
use crate::limits::with_threads;
use crate::rules::Variant;
use crate::scheduler::Scheduler;
use crate::storage::{Directory, Format1Work, Job, Run, sealed};
use crate::table::{Manifest, Outcome, has_run};

impl Solver {
    /// Solves the board, going on from whatever an earlier run left, and tells `observer` how it goes.
    ///
    /// A finished table is checked and left alone; any damaged part of it is rebuilt.
    pub fn run(&self, mut observer: impl FnMut(Event) + Send) -> Result<Summary> {
        self.run_in(&self.directory(), &mut observer)
    }

    /// Tests pass a simulated directory.
    pub(super) fn run_in(
        &self,
        dir: &Directory,
        observer: &mut (dyn FnMut(Event) + Send),
    ) -> Result<Summary> {
        let (started, mut ignore) = (Instant::now(), drop);
        if !has_run(dir)? {
            dir.check_not_foreign()?;
        }
        // A refusal must change nothing, not even make the lock file.
        let mut silent = Reporter::new(&mut ignore, self.limits.cancel_flag());
        let first_look = self.approve(dir, None, &mut silent)?;
        if self.restart || !dir.has_finished_files()? {
            self.disk_budget(dir, first_look.least_disk(), first_look.settings.disk, &mut silent)?;
        }
        let had_format_1_work = Format1Work(dir).is_ours()?;

        let _lock = dir.lock()?;
        let mut reporter = Reporter::new(observer, self.limits.cancel_flag());
        if self.restart || Run::find(dir, Job::Restart)?.is_some() {
            clear(dir, &first_look, had_format_1_work)?;
        }
        // Another solve may have come and gone since the first look.
        let Variant { board, rules } = first_look.layout.variant();
        let solver = self.clone().restart(false).board(board).rules(rules);
        let mut approved = solver.approve(dir, Some(first_look.sizes), &mut reporter)?;
        approved.settings.has_format_1_work &=
            had_format_1_work || Run::find(dir, Job::Solve)?.is_some();
        dir.remove_staged()?;
        let work = match is_finished(dir, &mut reporter)? {
            Health::NeedsSolving => solver.solve(dir, &approved, reporter)?,
            health => {
                clear_up(dir, approved.settings.has_format_1_work)?;
                Work { was_needed: health != Health::Whole, ..Work::default() }
            }
        };
        Summary::new(dir, work, started.elapsed(), approved.budget, self.kernel)
    }

    fn solve(&self, dir: &Directory, approved: &Approved, mut reporter: Reporter) -> Result<Work> {
        let Approved { layout, settings, budget, sizes, .. } = approved;
        let found = Run::find(dir, Job::Solve)?;
        let mut run = found.clone().unwrap_or_else(|| Run::new(dir, Job::Solve));
        run.remove_leftovers()?;
        let least = self.least_to_go_on(&run, approved)?.max(approved.least_disk());
        run.dir = within(dir, self.disk_budget(dir, least, settings.disk, &mut reporter)?, sizes)?;
        if found.is_some() && !run.has_folder()? {
            reporter.repairing(Error::damaged(&run.folder(), "it is missing"))?;
        }
        run.mark(layout.variant(), settings)?;
        if let Some(restart) = Run::find(dir, Job::Restart)? {
            restart.end()?;
        }

        let setup = Setup {
            run: &run,
            layout,
            direction: Direction::Backward,
            kernel: self.kernel,
            budget: *budget,
            checkpoint_every: self.checkpoint_every,
            has_format_1_work: settings.has_format_1_work,
        };
        let pace = approved.model().cost(setup.space().budget()).pace;
        let session = Session::new(setup, pace, reporter.reborrow())?;
        let mut table = ChunkStore { setup, sizes, folds: 0 };
        let resumed_from = with_threads(budget.threads, || match settings.asked.as_deref() {
            None => session.drive(&mut table),
            asked => session.drive(&mut OpenStore { setup, sizes, asked, ending: &write_outcome }),
        })?;
        let space = setup.space();
        let (disk_budget, peak_disk) =
            (Some(space.budget()).filter(|&bytes| bytes < u64::MAX), space.peak());
        if settings.has_format_1_work {
            Format1Work(&run.dir).remove()?;
        }
        run.end()?;
        Ok(Work {
            was_needed: true,
            resumed_from,
            disk_budget,
            peak_disk,
            early_folds: table.folds,
        })
    }
}

/// Checks, and mends if it can, what a finished solve left.
fn is_finished(dir: &Directory, reporter: &mut Reporter) -> Result<Health> {
    match Outcome::read(dir) {
        Ok(Some(_)) if !dir.has_chunks()? => Ok(Health::Whole),
        Ok(_) => mend_table(dir, reporter),
        Err(error) => reporter.repairing(error).and_then(|()| mend_table(dir, reporter)),
    }
}

/// Ends a solve without a table.
fn write_outcome(session: &mut Session, state: &State, scheduler: Scheduler) -> Result<()> {
    drop(scheduler);
    let (dir, variant) = (&session.setup.run.dir, session.setup.layout.variant());
    let notes =
        take_notes(session.setup, state, session.ledger())?.expect("such a solve has notes");
    let mut ledger = session.ledger().clone();
    ledger.chunks.iter_mut().for_each(|counts| counts.bytes = 0);
    let lost_to_tries = lost_to_tries(variant, || session.tick(Phase::Writing, 1.0).map(drop))?;
    let outcome = Outcome { manifest: Manifest { ledger, lost_to_tries }, notes };
    sealed::stage(&dir.disk, &dir.result(), variant, &outcome)?.commit()?;
    dir.disk.sync_dir(dir.root())
}
