//! The forward pass: the solver's scheduler and kernel, following moves the other way.

use rayon::prelude::*;

use super::file::{self, Counts, SetReader, SetWriter};
use super::{Reachable, ReachedSlice, layout};
use crate::error::{Error, Result};
use crate::index::Layout;
use crate::kernel::{Direction, Unpack};
use crate::limits::with_threads;
use crate::scheduler::Scheduler;
use crate::solver::{
    Event, Model, OpenStore, Pace, Phase, Reporter, Session, Settings, Setup, Sizes,
};
use crate::solver::{Solver, State, within};
use crate::storage::file_system::is_forbidden;
use crate::storage::{Job, Run};
use crate::table::Table;

impl Solver {
    /// Opens the reachable positions of the directory's finished table. The first call finds them,
    /// within this solver's memory, disk and threads, and stores them beside the table. If that is
    /// interrupted, the next call goes on from there.
    pub fn find_reachable(&self, mut observer: impl FnMut(Event) + Send) -> Result<Reachable> {
        self.find_reachable_of(self.table()?, &mut observer)
    }

    pub(crate) fn find_reachable_of(
        &self,
        table: Table,
        observer: &mut (dyn FnMut(Event) + Send),
    ) -> Result<Reachable> {
        let (dir, layout) = (&table.dir, layout(table.layout.variant()));
        let mut reporter = Reporter::new(observer, self.limits.cancel_flag());
        let open = || {
            SetReader::open(dir, &layout)?.map(|file| file.check_all().map(|()| file)).transpose()
        };
        if let Some(file) = open().or_else(|error| reporter.repairing(error).map(|()| None))? {
            // A pass may have been killed while it cleared up, or before the file's name was durable.
            if let Some(run) = Run::find(dir, Job::Reach)? {
                let cleared = dir.lock().and_then(|_lock| {
                    dir.remove_staged()?;
                    dir.disk.sync_dir(dir.root())?;
                    run.end()
                });
                match cleared {
                    Err(Error::Busy { .. } | Error::BusyReaching { .. }) => {}
                    Err(Error::Io { cause, .. }) if is_forbidden(&cause) => {}
                    cleared => cleared?,
                }
            }
            return Ok(Reachable { table, layout, file });
        }
        self.pass_forward(&table, &layout, reporter)?;
        let file = open()?.ok_or_else(|| Error::damaged(&dir.reachable(), "it is missing"))?;
        Ok(Reachable { table, layout, file })
    }

    fn pass_forward(&self, table: &Table, layout: &Layout, mut reporter: Reporter) -> Result<()> {
        let dir = &table.dir;
        let read_only = |error| match error {
            Error::Io { cause, .. } if is_forbidden(&cause) => {
                Error::ReadOnly { dir: dir.root().to_owned() }
            }
            error => error,
        };
        let _lock = dir.lock().map_err(read_only)?;
        let mut run = Run::find(dir, Job::Reach)?.unwrap_or_else(|| Run::new(dir, Job::Reach));
        let held = Settings::held_by(&run)?.unwrap_or_default();
        let given =
            Settings { memory: self.limits.memory_given(), disk: self.disk, ..Settings::default() };
        held.announce_kept(&given, &mut reporter);
        let settings = Settings {
            memory: given.memory.or(held.memory),
            disk: given.disk.or(held.disk),
            ..given
        };

        let budget =
            (self.adjust)(layout, self.memory_budget(layout, 0, held.memory, &mut reporter)?);
        let sizes = &Sizes::new(layout, Direction::Forward, dir.allocation_unit()?, 0);
        let model =
            Model { layout, sizes, budget: &budget, kernel: self.kernel, keeps_table: false };
        run.remove_leftovers().map_err(read_only)?;
        let least = dir.usage()?.saturating_sub(run.usage()) + model.least_disk();
        // What was enough to begin with is enough to go on with.
        let least = least.min(held.disk.unwrap_or(u64::MAX));
        run.dir = within(dir, self.disk_budget(dir, least, held.disk, &mut reporter)?, sizes)?;
        run.mark(layout.variant(), &settings).map_err(read_only)?;

        let setup = Setup {
            run: &run,
            layout,
            direction: Direction::Forward,
            kernel: self.kernel,
            budget,
            checkpoint_every: self.checkpoint_every,
            has_format_1_work: false,
        };
        let session = Session::new(setup, Pace::of_forward_pass(layout), reporter.reborrow())?;
        with_threads(budget.threads, || {
            let ending = &|session: &mut Session, _: &State, open: Scheduler| {
                write_set(session, table, open)
            };
            session.drive(&mut OpenStore { setup, sizes, asked: None, ending })
        })?;
        run.end()
    }
}

/// Writes what the last ply has not left open, with its counts by value.
fn write_set(session: &mut Session, table: &Table, scheduler: Scheduler) -> Result<()> {
    let Setup { run, layout, kernel, .. } = session.setup;
    let finish = |&(number, unreached): &(usize, &[u8])| {
        let slice = layout.slice(number);
        let cells =
            kernel.run(Unpack { slice: slice.clone(), parcel: unreached }).into_complement();
        let (reached, mut counts) = (ReachedSlice { slice, cells }, Counts::default());
        reached.for_each_immediate(|_, lanes, value| counts.add(value, lanes.count().into()));
        reached.for_each_stored(table, |_, value| counts.add(value, 1))?;
        Ok((file::pack(&reached).map_err(Error::io("compress", &run.dir.reachable()))?, counts))
    };
    let (mut writer, mut counts) = (SetWriter::create(&run.dir, layout)?, Counts::default());
    scheduler.into_open(|batch| {
        for (packed, slice_counts) in batch.par_iter().map(finish).collect::<Result<Vec<_>>>()? {
            writer.append(&packed)?;
            slice_counts.iter().for_each(|(value, positions)| counts.add(value, positions));
        }
        session.tick(Phase::Writing, batch[0].0 as f64 / layout.slice_count() as f64).map(drop)
    })?;
    writer.commit(&counts)?;
    run.dir.disk.sync_dir(run.dir.root())
}
