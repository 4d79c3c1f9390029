//! The forward pass: the solver's scheduler and kernel, following moves the other way.

use rayon::prelude::*;

use super::file::{self, Counts, SetReader, SetWriter};
use super::{Reachable, ReachedSlice, layout};
use crate::error::{Error, Result};
use crate::index::{Address, Layout};
use crate::kernel::{Complement, Direction, Kernel};
use crate::limits::with_threads;
use crate::rules::Position;
use crate::scheduler::{Budget, Goal, Scheduler};
use crate::solver::{Event, Phase, Progress, Reporter, Solver};
use crate::table::Table;

/// The share of the time that the plies take; counting and writing take the rest.
const PLIES_SHARE: f64 = 0.85;

impl Solver {
    /// Opens the reachable positions of the directory's finished table. The first call finds them,
    /// within this solver's memory and threads, and stores them beside the table.
    pub fn find_reachable(&self, mut observer: impl FnMut(Event) + Send) -> Result<Reachable> {
        let table = self.table()?;
        let (dir, layout) = (&table.dir, layout(table.layout.variant()));
        let mut reporter = Reporter::new(&mut observer, self.limits.cancel_flag());
        let open = || {
            SetReader::open(dir, &layout)?.map(|file| file.check_all().map(|()| file)).transpose()
        };
        if let Some(file) = open().or_else(|error| reporter.repairing(error).map(|()| None))? {
            return Ok(Reachable { table, layout, file });
        }

        let budget = self.budget(&layout)?;
        let _lock = dir.lock()?;
        dir.remove_leftovers()?;
        dir.create(&dir.work())?;
        let pass = ForwardPass { table: &table, layout: &layout, kernel: self.kernel, budget };
        let outcome = with_threads(budget.threads, || pass.run(&mut reporter));
        // Other working files are an unfinished repair's, and stay.
        let cleared = dir
            .remove_leftovers()
            .and_then(|()| if dir.work_bytes()? == 0 { dir.remove_work() } else { Ok(()) });
        outcome.and(cleared)?;
        let file = SetReader::open(dir, &layout)?
            .ok_or_else(|| Error::damaged(&dir.reachable(), "it is missing"))?;
        Ok(Reachable { table, layout, file })
    }
}

struct ForwardPass<'a> {
    table: &'a Table,
    layout: &'a Layout,
    kernel: Kernel,
    budget: Budget,
}

impl ForwardPass<'_> {
    fn run(&self, reporter: &mut Reporter) -> Result<()> {
        let (dir, board) = (&self.table.dir, self.layout.board());
        let mut report = |phase, ply, share_done| {
            reporter.tick(Progress { phase, ply, share_done, time_left: None }).map(drop)
        };
        let mut scheduler =
            Scheduler::new(dir, self.layout, self.kernel, self.budget, Direction::Forward)?;
        // A placement with both lions on file b holds both mirror images.
        let start = Position::start(board);
        let starts: Vec<Address> =
            [start, start.mirrored()].iter().filter_map(Address::of).collect();
        scheduler.seed(&starts, &mut || report(Phase::Reaching, 0, 0.0))?;

        let mut ply = 0;
        loop {
            // The number of plies is not known beforehand, so the bar only nears its end.
            let expected = 3.0 * board.square_count() as f64;
            let share_done =
                |share: f64| PLIES_SHARE * ((f64::from(ply) + share) / expected).tanh();
            let found = scheduler.ply(Goal::Reached, None, &mut |share| {
                report(Phase::Reaching, ply, share_done(share))
            })?;
            ply += 1;
            if found.iter().all(|chunk| chunk.positions == 0) {
                break;
            }
        }

        let mut writer = SetWriter::create(dir, self.layout)?;
        let mut counts = Counts::default();
        scheduler.into_open(|batch| {
            let finished: Vec<_> = batch
                .par_iter()
                .map(|&(slice, open)| self.finish(slice, open))
                .collect::<Result<_>>()?;
            for (packed, slice_counts) in finished {
                writer.append(&packed)?;
                slice_counts.iter().for_each(|(value, positions)| counts.add(value, positions));
            }
            let share = batch[0].0 as f64 / self.layout.slice_count() as f64;
            report(Phase::Writing, ply, PLIES_SHARE + (1.0 - PLIES_SHARE) * share)
        })?;
        writer.commit(&counts)?;
        dir.disk.sync_dir(dir.root())
    }

    /// From what a slice has not reached, its part of the file and its counts by value.
    fn finish(&self, number: usize, unreached: &[u8]) -> Result<(Vec<u8>, Counts)> {
        let slice = self.layout.slice(number);
        let cells = self.kernel.run(Complement { slice: slice.clone(), parcel: unreached });
        let reached = ReachedSlice { slice, cells };
        let mut counts = Counts::default();
        reached.for_each_immediate(|_, lanes, value| counts.add(value, lanes.count().into()));
        reached.for_each_stored(self.table, |_, value| counts.add(value, 1))?;
        Ok((
            file::pack(&reached).map_err(Error::io("compress", &self.table.dir.reachable()))?,
            counts,
        ))
    }
}
