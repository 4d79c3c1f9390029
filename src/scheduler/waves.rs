//! Streams a load's slices through the kernel.

use std::borrow::Cow;

use rayon::prelude::*;

use super::loads::{Goal, Load, Pass, Role};
use super::{Scheduler, Shelves, Watch, add_tally};
use crate::error::Result;
use crate::kernel::{Candidates, FindLosses, FindReached, FindWins, Kernel, SliceIo};
use crate::kernel::{Views, Written, parcel_room};
use crate::storage::{ChunkTally, PAGE, PlyWriter, Shelf, batches};

/// A pass, with its views in place.
struct Sweep<'a> {
    goal: Goal,
    pass: &'a Pass,
    frontier: Views<'a>,
    open: Views<'a>,
}

impl Sweep<'_> {
    /// The shelves that it reads a slice from: what is open, what the last ply lost, and what is
    /// carried.
    fn inputs<'s>(&self, shelves: &'s Shelves) -> [Option<&'s Shelf>; 3] {
        [
            (self.pass.is_first || self.goal != Goal::Losses).then_some(&shelves.open),
            (self.goal == Goal::Wins).then_some(&shelves.frontier),
            (!self.pass.is_first).then_some(&shelves.carried),
        ]
    }

    fn run(&self, kernel: Kernel, io: SliceIo, lost: &[u8]) -> [Written; 2] {
        let frontier = &self.frontier;
        match self.goal {
            Goal::Wins => kernel.run(FindWins { io, frontier, lost }),
            Goal::Reached => kernel.run(FindReached { io, frontier }),
            Goal::Losses => {
                let candidates = match (self.pass.is_first, self.pass.reads_frontier) {
                    (false, _) => Candidates::Carried,
                    (true, true) => Candidates::PredecessorsOf(frontier),
                    (true, false) => Candidates::AllOpen,
                };
                kernel.run(FindLosses { io, candidates, open: &self.open })
            }
        }
    }
}

impl Scheduler<'_> {
    /// Runs a load's passes, a wave at a time: fetch, compute in parallel, store in order.
    pub(super) fn sweep(
        &mut self,
        goal: Goal,
        rewrites_open: bool,
        load: &Load,
        history: &mut PlyWriter,
        tallies: &mut [ChunkTally],
        watch: &mut Watch,
    ) -> Result<()> {
        let Scheduler { layout, kernel, layers, shelves, window, output, writer, .. } = self;
        let sweep = |pass| {
            let [frontier, open] =
                [Role::Frontier, Role::Open].map(|role| window.views(pass, role));
            Sweep { goal, pass, frontier, open }
        };
        let sweeps: Vec<Sweep> = load.passes.iter().map(sweep).collect();
        let tasks: Vec<(usize, &Sweep)> = (sweeps.iter())
            .flat_map(|sweep| layout.slices_of(layers[sweep.pass.layer].0).map(move |s| (s, sweep)))
            .collect();

        let waves = batches(tasks.len(), self.budget.wave, |task| {
            let (slice, sweep) = tasks[task];
            let [_, lost, carried] = sweep.inputs(shelves);
            let cost =
                |shelf: &Shelf| shelf.length(slice) + shelf.request(slice).map_or(0, |_| 2 * PAGE);
            parcel_room([Some(&shelves.open), lost, carried].into_iter().flatten().map(cost).sum())
        });
        let requests = |&(slice, sweep): &(usize, &Sweep)| {
            sweep
                .inputs(shelves)
                .into_iter()
                .flatten()
                .filter_map(move |shelf| shelf.request(slice))
        };
        let requests: Vec<_> = waves
            .iter()
            .map(|wave| tasks[wave.clone()].iter().flat_map(requests).collect())
            .collect();
        let mut feed = self.reader.feed(requests.into_iter());

        for wave in waves.into_iter().map(|wave| &tasks[wave]) {
            let fetched = feed.next_batch()?;
            // Both results are subsets of what is open, so their parcels are no longer than its.
            let rooms: Vec<usize> =
                wave.iter().map(|&(slice, _)| parcel_room(shelves.open.length(slice))).collect();
            let mut free = &mut output[..];
            let mut take = |room| free.split_off_mut(..room).expect("waves are cut to fit");
            let mut outs: Vec<[&mut [u8]; 2]> =
                rooms.iter().map(|&room| [take(room), take(room)]).collect();

            let run = |(&(slice, sweep), [found_out, open_out]): (
                &(usize, &Sweep),
                &mut [&mut [u8]; 2],
            )| {
                let read = |shelf: Option<_>| {
                    shelf.map_or(Ok(Cow::default()), |shelf: &Shelf| shelf.parcel(slice, fetched))
                };
                let [open, lost, carried] = sweep.inputs(shelves).map(read);
                let (open, lost, carried) = (&*open?, &*lost?, &*carried?);
                let io = SliceIo {
                    slice: layout.slice(slice),
                    neighbourhood: &layers[sweep.pass.layer].1,
                    open,
                    carried,
                    found_out,
                    open_out: (rewrites_open && sweep.pass.is_last).then_some(open_out),
                };
                Ok(sweep.run(*kernel, io, lost))
            };
            let written: Vec<[Written; 2]> =
                wave.par_iter().zip(&mut outs).with_max_len(1).map(run).collect::<Result<_>>()?;

            for ((&(slice, sweep), [found, open]), [found_out, open_out]) in
                wave.iter().zip(written).zip(outs)
            {
                let parcel = &found_out[..found.length];
                if !sweep.pass.is_last {
                    shelves.carried.put(writer, slice, parcel, found.cells)?;
                    continue;
                }
                add_tally(tallies, layout, &layout.slice(slice), &found);
                let entry = history.append(writer, slice, parcel, found.cells)?;
                shelves.found.put_stored(slice, Some(parcel), entry);
                if rewrites_open {
                    shelves.open.put_next(writer, slice, &open_out[..open.length], open.cells)?;
                }
            }
            watch(wave[0].0 as f64 / layout.slice_count() as f64)?;
        }
        Ok(())
    }
}
