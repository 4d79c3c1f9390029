//! Decides what a directory needs, and sets the run going.

use std::time::Instant;

use super::budgets::within;
use super::chunk_store::ChunkStore;
use super::estimate::{Model, Sizes};
use super::held::{Unfinished, held_variant};
use super::open_store::OpenStore;
use super::questions::{BYTES_PER_QUESTION, MOST_QUESTIONS, take_notes};
use super::repair::{Health, mend_table};
use super::session::{Session, Setup, State};
use super::settings::{Settings, check_same_questions};
use super::summary::Work;
use super::tries::lost_to_tries;
use super::{Event, Folded, Phase, Reporter, Solver, Summary};
use crate::error::{Error, Result, unless_damaged};
use crate::index::Layout;
use crate::kernel::Direction;
use crate::limits::with_threads;
use crate::rules::{Board, Variant};
use crate::scheduler::{Budget, Scheduler};
use crate::storage::{Directory, Format1Work, Job, Run, sealed};
use crate::table::{Manifest, Outcome, has_run};

/// What a solve is to do, once all that would refuse it has been checked.
struct Approved {
    layout: Layout,
    settings: Settings,
    budget: Budget,
    sizes: Sizes,
    least_disk: u64,
}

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
        let first_look = self.approve(dir, &mut silent)?;
        if self.restart || !dir.has_finished_files()? {
            self.disk_budget(dir, first_look.least_disk, first_look.settings.disk, &mut silent)?;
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
        let mut approved = solver.approve_sized(dir, Some(first_look.sizes), &mut reporter)?;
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

    fn approve(&self, dir: &Directory, reporter: &mut Reporter) -> Result<Approved> {
        self.approve_sized(dir, None, reporter)
    }

    fn approve_sized(
        &self,
        dir: &Directory,
        sizes: Option<Sizes>,
        reporter: &mut Reporter,
    ) -> Result<Approved> {
        let layout = Layout::stored(self.variant_for(dir)?);
        let settings = self.settings_for(dir, layout.board(), reporter)?;
        let questions = settings.asked.as_ref().map_or(0, Vec::len);
        let extra = questions as u64 * BYTES_PER_QUESTION;
        let budget =
            (self.adjust)(&layout, self.memory_budget(&layout, extra, settings.memory, reporter)?);
        let sizes = match sizes {
            Some(sizes) => sizes,
            None => Sizes::new(&layout, Direction::Backward, dir.allocation_unit()?, questions),
        };
        let keeps_table = settings.asked.is_none();
        let model = Model {
            layout: &layout,
            sizes: &sizes,
            budget: &budget,
            kernel: self.kernel,
            keeps_table,
        };
        Ok(Approved {
            least_disk: model.least_disk() + dir.foreign_usage()?,
            layout,
            settings,
            budget,
            sizes,
        })
    }

    /// What was given, and for the rest what the directory's run had, unless the two conflict.
    fn settings_for(
        &self,
        dir: &Directory,
        board: Board,
        reporter: &mut Reporter,
    ) -> Result<Settings> {
        if self.asked.len() > MOST_QUESTIONS {
            let count = self.asked.len();
            return Err(Error::InvalidArgument(format!(
                "a solve takes at most {MOST_QUESTIONS} questions, not {count}"
            )));
        }
        if let Some(other) = self.asked.iter().find(|position| position.board() != board) {
            return Err(Error::InvalidPosition(format!(
                "the question {other} is not on the {board} board"
            )));
        }
        let asked = (!self.keeps_table()).then(|| self.asked.clone());
        let given = Settings {
            memory: self.limits.memory_given(),
            disk: self.disk,
            asked,
            has_format_1_work: false,
        };
        if self.restart {
            return Ok(given);
        }
        if let Some((_, outcome)) = unless_damaged(Outcome::read(dir))? {
            check_same_questions(&outcome.notes.asked, &self.asked)?;
        }
        let restarting = Run::find(dir, Job::Restart)?;
        let held = match restarting.as_ref().map(Settings::held_by).transpose()?.flatten() {
            Some(settings) => settings,
            None => match Unfinished::find(dir)? {
                Some(unfinished) if !dir.is_finished()? => unfinished.settings,
                other => {
                    return Ok(Settings {
                        has_format_1_work: other.is_some_and(|it| it.settings.has_format_1_work),
                        // Mending a table, or a result, keeps what it is.
                        asked: if dir.has_chunks()? {
                            None
                        } else {
                            given.asked.or(dir.has_result()?.then(Vec::new))
                        },
                        ..given
                    });
                }
            },
        };
        match (&held.asked, &given.asked) {
            (Some(held), Some(given)) => check_same_questions(held, given)?,
            (None, Some(_)) => {
                let root = dir.root().display();
                let reason = format!(
                    "the solve in {root} is making a table; resume it as it is, or restart it"
                );
                return Err(Error::InvalidArgument(reason));
            }
            (_, None) => {}
        }
        held.announce_kept(&given, reporter);
        Ok(Settings {
            memory: given.memory.or(held.memory),
            disk: given.disk.or(held.disk),
            ..held
        })
    }

    fn solve(&self, dir: &Directory, approved: &Approved, mut reporter: Reporter) -> Result<Work> {
        let Approved { layout, settings, budget, sizes, least_disk } = approved;
        let found = Run::find(dir, Job::Solve)?;
        let mut run = found.clone().unwrap_or_else(|| Run::new(dir, Job::Solve));
        run.remove_leftovers()?;
        let least = self.least_to_go_on(&run, approved)?.max(*least_disk);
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
        let (session, mut table) =
            (Session::new(setup, reporter.reborrow())?, ChunkStore { setup, sizes, folds: 0 });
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

    /// A run that had more room may already hold more than a new, smaller budget.
    fn least_to_go_on(&self, run: &Run, approved: &Approved) -> Result<u64> {
        let earlier = Settings::held_by(run)?.and_then(|settings| settings.disk);
        if self.disk.is_none() || self.disk >= earlier && earlier.is_some() {
            return Ok(0);
        }
        let folded = unless_damaged(Folded::read(run, &approved.layout))?.map_or(0, |it| it.ply());
        let (sizes, has_table) = (&approved.sizes, approved.settings.asked.is_none());
        let fold =
            if has_table { sizes.least_fold(folded) } else { sizes.open_overlap(sizes.first_open) };
        Ok(run.dir.usage()? + fold + sizes.reserve)
    }
}

/// Deletes all that the solver wrote. Until the next run has its marker, another says that the
/// directory is being emptied, so that nothing takes what is left for damage or for progress.
fn clear(dir: &Directory, approved: &Approved, has_format_1_work: bool) -> Result<()> {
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
fn clear_up(dir: &Directory, has_format_1_work: bool) -> Result<()> {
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
