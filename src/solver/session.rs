//! The plies of one run, and their checkpoints.

use std::path::Path;
use std::time::{Duration, Instant};

use super::estimate::share_done;
use super::{Event, Phase, Progress, Reporter, Snapshot, Solver, finish};
use crate::error::{Error, Result};
use crate::index::Layout;
use crate::kernel::Direction;
use crate::scheduler::{Budget, Goal, Scheduler};
use crate::storage::{ChunkTally, Directory, File, History, sealed};
use crate::system::resident;
use crate::table::Ledger;

/// A disk that damages this many files in one run will not let the run end.
const MOST_REPAIRS: usize = 3;

/// What a hard disk syncs within the two seconds that a cancellation may take. More is left
/// to the system, which writes it out soon; only a power cut before then would lose it.
const SYNC_ON_CANCEL: u64 = 256 << 20;

pub(super) struct Session<'a> {
    solver: &'a Solver,
    dir: &'a Directory,
    layout: &'a Layout,
    budget: Budget,
    reporter: Reporter<'a>,
    snapshot: Snapshot,
    started: Instant,
    /// The time that earlier runs spent.
    earlier: Duration,
    last_checkpoint: Instant,
}

impl<'a> Session<'a> {
    pub fn new(
        solver: &'a Solver,
        dir: &'a Directory,
        layout: &'a Layout,
        budget: Budget,
        mut reporter: Reporter<'a>,
    ) -> Result<Session<'a>> {
        // A power cut may tear the progress file, but only damage can spoil the checkpoint.
        if let Err(error) = sealed::read::<Snapshot>(&dir.disk, &dir.checkpoint()) {
            reporter.repairing(error)?;
        }
        let earlier = Snapshot::latest(dir)?.filter(|(held, _)| *held == layout.variant());
        let snapshot = earlier.map_or_else(|| Snapshot::new(layout), |(_, snapshot)| snapshot);
        Ok(Session {
            solver,
            dir,
            layout,
            budget,
            reporter,
            earlier: Duration::from_micros(snapshot.microseconds),
            snapshot: Snapshot { budget: budget.total, ..snapshot },
            started: Instant::now(),
            last_checkpoint: Instant::now(),
        })
    }

    /// Finishes the table, and gives the ply that it resumed from.
    pub fn run(mut self) -> Result<Option<u16>> {
        let mut history = self.recover()?;
        let resumed_from = self.is_resumed(&history).then(|| history.ply());
        let mut repairs = 0;
        while let Err(error) =
            self.run_plies(&mut history).and_then(|()| self.write_table(&history))
        {
            // Frees the disk, in case that was the cause, and spares it writing what nobody will
            // read. The first error is the one to report.
            let _ = self.dir.remove_leftovers();
            match error {
                Error::Cancelled => return self.keep_plies(&history).and(Err(error)),
                _ if repairs == MOST_REPAIRS => return Err(error),
                _ => self.reporter.repairing(error)?,
            }
            repairs += 1;
            history = self.recover()?;
        }
        Ok(resumed_from)
    }

    /// Starts from what the history proves, so it is also the way to recover from damage.
    fn recover(&mut self) -> Result<History> {
        self.dir.create(&self.dir.work())?;
        let mut history = History::open(self.dir, self.layout)?;
        let mut ledger = Ledger::new(self.layout);
        let durable = self.snapshot.durable_ply;
        history.recover(
            self.budget.wave,
            durable,
            |head| ledger.add_ply(self.layout, &head.chunks),
            |ply, share| self.reporter.checking(ply, share),
        )?;
        let ply = ledger.ply();
        if ply < durable {
            let reason = format!("ply {} of {durable} is missing or unreadable", ply + 1);
            self.reporter.repairing(history.file().damaged(reason))?;
        }
        if self.is_resumed(&history) {
            self.reporter.send(Event::Resumed { ply });
        }
        self.snapshot.phase = if ledger.is_complete() { Phase::Writing } else { Phase::Solving };
        self.snapshot.ledger = ledger;
        self.snapshot.share_done = share_done(self.layout.board(), Phase::Solving, ply, 0.0);
        self.checkpoint(&history)?;
        Ok(history)
    }

    fn is_resumed(&self, history: &History) -> bool {
        history.ply() > 0 || !self.earlier.is_zero()
    }

    /// Makes the complete plies durable before stopping, if that is quick.
    fn keep_plies(&mut self, history: &History) -> Result<()> {
        history.drop_partial_ply()?;
        match history.unsynced_bytes() {
            ..=SYNC_ON_CANCEL => self.checkpoint(history),
            _ => self.publish_progress(),
        }
    }

    fn run_plies(&mut self, history: &mut History) -> Result<()> {
        if self.snapshot.ledger.is_complete() {
            return Ok(());
        }
        let (layout, kernel) = (self.layout, self.solver.kernel);
        let mut scheduler =
            Scheduler::new(self.dir, layout, kernel, self.budget, Direction::Backward)?;
        let open = scheduler.restore(history, &mut |share| match history.ply() {
            0 => self.tick(Phase::Solving, share).map(drop),
            ply => self.reporter.checking(ply, share),
        })?;
        while !self.snapshot.ledger.is_complete() {
            let ply_started = Instant::now();
            let mut ply = history.begin_ply();
            let mut watch = |share| self.tick(Phase::Solving, share).map(drop);
            let tallies = match history.ply() + 1 {
                1 => won_by_the_rules(layout, &open),
                even if even % 2 == 0 => scheduler.ply(Goal::Losses, Some(&mut ply), &mut watch)?,
                _ => scheduler.ply(Goal::Wins, Some(&mut ply), &mut watch)?,
            };
            let head = history.end_ply(&mut scheduler.writer, ply, tallies)?;
            self.snapshot.ledger.add_ply(layout, &head.chunks);
            if head.ply > 1 {
                let decided: u64 = head.chunks.iter().map(|tally| tally.positions).sum();
                self.snapshot.positions_per_second =
                    (decided as f64 / ply_started.elapsed().as_secs_f64()) as u64;
            }
            self.checkpoint_if_due(history)?;
        }
        Ok(())
    }

    fn write_table(&mut self, history: &History) -> Result<()> {
        let job = finish::Job {
            dir: self.dir,
            layout: self.layout,
            kernel: self.solver.kernel,
            limits: self.budget.packing(),
            history,
        };
        job.run(self.snapshot.ledger.clone(), &mut |share| {
            // No ply ends here to pace the checkpoints, so the reports do.
            if self.tick(Phase::Writing, share)? { self.checkpoint_if_due(history) } else { Ok(()) }
        })
    }

    /// Notes the share of the current ply, or of the table, that is done. Says whether that was
    /// reported.
    fn tick(&mut self, phase: Phase, share: f64) -> Result<bool> {
        let ply = self.snapshot.ledger.ply();
        self.snapshot.phase = phase;
        self.snapshot.share_done = share_done(self.layout.board(), phase, ply, share);
        self.note_time();
        let time_left = self.snapshot.seconds_left().map(Duration::from_secs_f64);
        let progress = Progress { phase, ply, share_done: self.snapshot.share_done, time_left };
        let is_reported = self.reporter.tick(progress)?;
        if is_reported {
            self.publish_progress()?;
        }
        Ok(is_reported)
    }

    fn note_time(&mut self) {
        self.snapshot.microseconds = (self.earlier + self.started.elapsed()).as_micros() as u64;
    }

    fn publish_progress(&mut self) -> Result<()> {
        let staged = self.stage_snapshot(&self.dir.progress())?;
        // Windows may refuse while a status query has the old file open. The next report will do.
        staged.publish().or_else(|error| if cfg!(windows) { Ok(()) } else { Err(error) })
    }

    fn stage_snapshot(&mut self, path: &Path) -> Result<File> {
        self.note_time();
        self.snapshot.resident = resident();
        self.snapshot.stamp();
        sealed::stage(&self.dir.disk, path, self.layout.variant(), &self.snapshot)
    }

    fn checkpoint_if_due(&mut self, history: &History) -> Result<()> {
        let is_due = self.last_checkpoint.elapsed() >= self.solver.checkpoint_every;
        if is_due { self.checkpoint(history) } else { Ok(()) }
    }

    /// Makes the work so far durable, and only then says that it is.
    fn checkpoint(&mut self, history: &History) -> Result<()> {
        self.last_checkpoint = Instant::now();
        history.sync()?;
        if self.snapshot.phase == Phase::Writing
            && !self.dir.disk.list(&self.dir.chunks())?.is_empty()
        {
            self.dir.disk.sync_dir(&self.dir.chunks())?;
        }
        self.snapshot.durable_ply = history.ply();
        self.stage_snapshot(&self.dir.checkpoint())?.commit()?;
        self.dir.disk.sync_dir(&self.dir.work())?;
        self.reporter.send(Event::Checkpoint { ply: history.ply() });
        Ok(())
    }
}

/// Ply 1: every position that the rules do not leave open.
fn won_by_the_rules(layout: &Layout, open: &[ChunkTally]) -> Vec<ChunkTally> {
    let won = layout
        .chunks()
        .zip(open)
        .map(|(chunk, open)| layout.positions(chunk.hand) - open.positions);
    won.map(|positions| ChunkTally { positions, ..ChunkTally::default() }).collect()
}
