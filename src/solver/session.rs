//! What every run does: recovering, running plies, checkpoints and reports.

use std::io::ErrorKind;
use std::path::Path;
use std::time::{Duration, Instant};

use super::clock::Clock;
use super::estimate::share_done;
use super::folded::Folded;
use super::{Event, Phase, Progress, Reporter, Snapshot};
use crate::error::{Error, Result};
use crate::index::Layout;
use crate::kernel::{Direction, Kernel};
use crate::scheduler::{Budget, Goal, Scheduler};
use crate::storage::{ChunkTally, File, Format1Work, History, PlyWriter, Run, Space, sealed};
use crate::system::resident;
use crate::table::Ledger;

/// A disk that damages this many files in one run will not let the run end.
const MOST_REPAIRS: usize = 3;

/// What a hard disk syncs within the two seconds that a cancellation may take. More is left
/// to the system, which writes it out soon; only a power cut before then would lose it.
const SYNC_ON_CANCEL: u64 = 256 << 20;

/// What stays the same throughout a run.
#[derive(Clone, Copy)]
pub(crate) struct Setup<'a> {
    pub run: &'a Run,
    pub layout: &'a Layout,
    pub direction: Direction,
    pub kernel: Kernel,
    pub budget: Budget,
    pub checkpoint_every: Duration,
    pub has_format_1_work: bool,
}

impl<'a> Setup<'a> {
    pub fn scheduler(&self) -> Result<Scheduler<'a>> {
        Scheduler::new(self.run, self.layout, self.kernel, self.budget, self.direction)
    }

    pub fn space(&self) -> &'a Space {
        self.run.dir.space().expect("a run has a disk budget, if only an endless one")
    }
}

/// All that a run has worked out.
pub(crate) struct State {
    pub folded: Folded,
    pub history: History,
}

/// What a run folds its history into.
pub(crate) trait Store {
    /// The state before the first ply.
    fn empty(&self) -> Folded;

    /// The last fold by some other file, when its own is lost.
    fn last_fold(&self) -> Result<Option<Folded>> {
        Ok(None)
    }

    /// Checks that the folded files and the history fit together, and mends what it can.
    fn check(&self, session: &mut Session, state: &State) -> Result<()>;

    /// Makes way for a run that must start again from ply 1.
    fn start_again(&self) -> Result<()> {
        Ok(())
    }

    /// Goes on to the end.
    fn finish(&mut self, session: &mut Session, state: &mut State) -> Result<()>;
}

pub(crate) struct Session<'a> {
    pub setup: Setup<'a>,
    pub reporter: Reporter<'a>,
    snapshot: Snapshot,
    clock: Clock,
    /// The time that earlier runs spent.
    earlier: Duration,
    last_checkpoint: Instant,
}

impl<'a> Session<'a> {
    pub fn new(setup: Setup<'a>, mut reporter: Reporter<'a>) -> Result<Session<'a>> {
        let Setup { run, layout, .. } = setup;
        // A power cut may tear the progress file, but only damage can spoil the checkpoint.
        if let Err(error) = sealed::read::<Snapshot>(&run.dir.disk, &run.checkpoint()) {
            reporter.repairing(error)?;
        }
        let earlier = Snapshot::latest(&run.dir, Some(run), setup.has_format_1_work)?;
        let earlier =
            earlier.filter(|(held, it)| *held == layout.variant() && it.ledger.fits(layout));
        let snapshot = earlier.map_or_else(|| Snapshot::new(layout), |(_, snapshot)| snapshot);
        Ok(Session {
            setup,
            reporter,
            earlier: Duration::from_micros(snapshot.microseconds),
            snapshot: Snapshot {
                budget: setup.budget.total,
                disk_budget: setup.space().budget(),
                ..snapshot
            },
            clock: Clock::start()?,
            last_checkpoint: Instant::now(),
        })
    }

    /// Takes the run to its end, and gives the ply that it resumed from.
    pub fn drive(mut self, store: &mut impl Store) -> Result<Option<u16>> {
        let run = self.setup.run;
        // Whatever fails first in a directory that was exchanged, that is the cause.
        self.drive_through_damage(store).map_err(|error| match run.dir.disk.check_guard() {
            Err(displaced @ Error::Displaced { .. }) => displaced,
            _ => error,
        })
    }

    fn drive_through_damage(&mut self, store: &mut impl Store) -> Result<Option<u16>> {
        let mut state = self.recover(store)?;
        let resumed_from = self.is_resumed(&state.history).then(|| state.history.ply());
        let mut repairs = 0;
        while let Err(error) = store.finish(self, &mut state) {
            // Frees the disk, in case that was the cause, and spares it writing what nobody will
            // read. The first error is the one to report.
            let _ = self.tidy(&mut state.history);
            if let Err(displaced @ Error::Displaced { .. }) = self.setup.run.dir.disk.check_guard()
            {
                return Err(displaced);
            }
            match error {
                Error::Cancelled => return self.keep_plies(&state.history).and(Err(error)),
                _ if repairs == MOST_REPAIRS => return Err(error),
                _ => self.reporter.repairing(error)?,
            }
            repairs += 1;
            state = self.recover(store)?;
        }
        Ok(resumed_from)
    }

    /// Removes what a ply or a fold leaves when it is cut short.
    pub fn tidy(&self, history: &mut History) -> Result<()> {
        history.remove_others().and(self.setup.run.remove_leftovers())
    }

    /// Starts from what the files prove, so it is also the way to recover from damage.
    fn recover(&mut self, store: &impl Store) -> Result<State> {
        let Setup { run, layout, .. } = self.setup;
        // A killed run may have renamed the ledger without making that durable.
        run.sync_folder()?;
        let mut folded = Folded::read(run, layout)
            .or_else(|error| self.reporter.repairing(error).map(|()| None))?;
        if folded.is_none() {
            folded = store.last_fold()?;
            folded.iter().try_for_each(|folded| folded.commit(run, layout))?;
        }
        let mut state = self.recover_history(folded.unwrap_or_else(|| store.empty()))?;
        if let Err(error) = store.check(self, &state) {
            self.reporter.repairing(error)?;
            let text = "what was folded cannot be rebuilt, so the run starts again from ply 1";
            self.reporter.send(Event::Notice { text: text.into() });
            store.start_again()?;
            run.remove_results()?;
            self.snapshot.durable_ply = 0;
            state = self.recover_history(store.empty())?;
        }
        let ply = state.history.ply();
        if self.is_resumed(&state.history) {
            self.reporter.send(Event::Resumed { ply });
        }
        let phase = if self.ledger().is_complete() { Phase::Writing } else { self.working_phase() };
        self.note(phase, 0.0);
        self.checkpoint(&state.history)?;
        if self.setup.has_format_1_work {
            Format1Work(&run.dir).remove_leftovers()?;
        }
        run.dir.recount()?;
        Ok(state)
    }

    fn recover_history(&mut self, folded: Folded) -> Result<State> {
        let Setup { run, layout, budget, .. } = self.setup;
        let mut history = History::new(run, layout, folded.ply());
        if self.setup.has_format_1_work {
            history.include_format_1()?;
        }
        let (mut ledger, durable) = (folded.ledger.clone(), self.snapshot.durable_ply);
        let end = history.recover(
            budget.wave,
            durable,
            |head| ledger.add_ply(layout, &head.chunks),
            |ply, share| self.reporter.checking(ply, share),
        )?;
        if ledger.ply() < durable {
            self.reporter.repairing(end)?;
        }
        self.snapshot.ledger = ledger;
        Ok(State { folded, history })
    }

    fn is_resumed(&self, history: &History) -> bool {
        history.ply() > 0 || !self.earlier.is_zero()
    }

    /// Makes the complete plies durable before stopping, if that is quick.
    fn keep_plies(&mut self, history: &History) -> Result<()> {
        match history.unsynced_bytes() {
            ..=SYNC_ON_CANCEL => self.checkpoint(history),
            _ => self.publish_progress(),
        }
    }

    /// What every ply so far has decided.
    pub fn ledger(&self) -> &Ledger {
        &self.snapshot.ledger
    }

    /// Makes a fold the run's state, and deletes the plies before `first_kept`.
    pub fn adopt(&mut self, state: &mut State, folded: Folded, first_kept: u16) -> Result<()> {
        folded.commit(self.setup.run, self.setup.layout)?;
        state.folded = folded;
        state.history.forget_before(first_kept)?;
        self.snapshot.ledger = self.ledger_at(state, state.history.ply())?;
        self.setup.run.dir.recount()
    }

    /// The ledger as of a ply since the last fold.
    pub fn ledger_at(&self, state: &State, ply: u16) -> Result<Ledger> {
        let mut ledger = state.folded.ledger.clone();
        for sheet in state.history.after(ledger.ply()).iter().take_while(|sheet| sheet.ply <= ply) {
            ledger.add_ply(self.setup.layout, &sheet.head()?.chunks);
        }
        Ok(ledger)
    }

    /// Runs the next ply, which finds this.
    pub fn ply(
        &mut self,
        scheduler: &mut Scheduler,
        history: &mut History,
        goal: Goal,
    ) -> Result<()> {
        let (started, mut ply, phase) =
            (self.clock.elapsed(), history.begin_ply(), self.working_phase());
        let tallies =
            scheduler.ply(goal, &mut ply, &mut |share| self.tick(phase, share).map(drop))?;
        let decided: u64 = tallies.iter().map(|tally| tally.positions).sum();
        let seconds = self.clock.elapsed().saturating_sub(started).as_secs_f64();
        self.snapshot.positions_per_second = (decided as f64 / seconds.max(1e-6)) as u64;
        self.end_ply(scheduler, history, ply, tallies)
    }

    /// Ply 1 of a solve: every position that the rules do not leave open.
    pub fn ply_of_the_rules(
        &mut self,
        scheduler: &mut Scheduler,
        history: &mut History,
        open: &[ChunkTally],
    ) -> Result<()> {
        let layout = self.setup.layout;
        let won = layout
            .chunks()
            .zip(open)
            .map(|(chunk, open)| layout.positions(chunk.hand) - open.positions);
        let tallies =
            won.map(|positions| ChunkTally { positions, ..ChunkTally::default() }).collect();
        let ply = history.begin_ply();
        self.end_ply(scheduler, history, ply, tallies)
    }

    pub fn end_ply(
        &mut self,
        scheduler: &mut Scheduler,
        history: &mut History,
        ply: PlyWriter,
        tallies: Vec<ChunkTally>,
    ) -> Result<()> {
        let head = history.end_ply(&mut scheduler.writer, ply, tallies)?;
        self.snapshot.ledger.add_ply(self.setup.layout, &head.chunks);
        self.checkpoint_if_due(history)
    }

    /// What the ply after the last complete one finds.
    pub fn next_goal(&self) -> Goal {
        match self.setup.direction {
            Direction::Forward => Goal::Reached,
            Direction::Backward if self.ledger().ply() % 2 == 1 => Goal::Losses,
            Direction::Backward => Goal::Wins,
        }
    }

    pub fn working_phase(&self) -> Phase {
        if self.setup.direction == Direction::Forward { Phase::Reaching } else { Phase::Solving }
    }

    /// Notes the share of the current ply, or of the last files, that is done. Says whether that
    /// was reported.
    pub fn tick(&mut self, phase: Phase, share: f64) -> Result<bool> {
        self.note(phase, share);
        let time_left = self.snapshot.seconds_left().map(Duration::from_secs_f64);
        let (ply, share_done) = (self.ledger().ply(), self.snapshot.share_done);
        let is_reported = self.reporter.tick(Progress { phase, ply, share_done, time_left })?;
        if is_reported {
            self.publish_progress()?;
        }
        Ok(is_reported)
    }

    fn note(&mut self, phase: Phase, share: f64) {
        let Setup { layout, direction, .. } = self.setup;
        let share = if phase == Phase::Folding { 0.0 } else { share };
        self.snapshot.phase = phase;
        self.snapshot.share_done = share_done(layout, direction, phase, self.ledger(), share);
        self.snapshot.microseconds = (self.earlier + self.clock.elapsed()).as_micros() as u64;
    }

    fn publish_progress(&mut self) -> Result<()> {
        let staged = self.stage_snapshot(&self.setup.run.progress())?;
        // Windows may refuse while a status query has the old file open. The next report will do.
        staged.publish().or_else(|error| if cfg!(windows) { Ok(()) } else { Err(error) })
    }

    fn stage_snapshot(&mut self, path: &Path) -> Result<File> {
        // Each is later than the last, so that a reader can tell which is.
        let microseconds = (self.earlier + self.clock.elapsed()).as_micros() as u64;
        self.snapshot.microseconds = microseconds.max(self.snapshot.microseconds + 1);
        self.snapshot.resident = resident();
        self.snapshot.stamp();
        sealed::stage(&self.setup.run.dir.disk, path, self.setup.layout.variant(), &self.snapshot)
    }

    pub fn checkpoint_if_due(&mut self, history: &History) -> Result<()> {
        let is_due = self.last_checkpoint.elapsed() >= self.setup.checkpoint_every;
        if is_due { self.checkpoint(history) } else { Ok(()) }
    }

    /// Makes the work so far durable, and only then says that it is.
    pub fn checkpoint(&mut self, history: &History) -> Result<()> {
        let run = self.setup.run;
        self.last_checkpoint = Instant::now();
        history.sync()?;
        // The plies' names must be durable before a checkpoint can name them.
        run.sync_folder()?;
        if self.snapshot.phase != Phase::Solving && run.dir.has_chunks()? {
            run.dir.disk.sync_dir(&run.dir.chunks())?;
        }
        self.snapshot.durable_ply = history.ply();
        self.stage_snapshot(&run.checkpoint())?.commit()?;
        run.sync_folder()?;
        self.reporter.send(Event::Checkpoint { ply: history.ply() });
        Ok(())
    }
}

/// Whether a write was refused because it would break the disk budget.
pub(super) fn is_out_of_room(error: &Error) -> bool {
    matches!(error, Error::Io { cause, .. } if cause.kind() == ErrorKind::QuotaExceeded)
}
