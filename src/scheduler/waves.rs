//! Streams a load's slices through the kernel.

use rayon::prelude::*;

use super::loads::{Load, Role};
use super::{Scheduler, Shelves, Watch, add_tally};
use crate::error::Result;
use crate::kernel::{Goal, Pass, Sweep, Written, parcel_room};
use crate::storage::{ChunkTally, PAGE, PlyWriter, Shelf, batches};

impl Shelves {
    /// The shelves that a pass reads a slice from, as [`Sweep`]'s `open`, `stale` and `carried`.
    fn inputs(&self, pass: &Pass) -> [Option<&Shelf>; 3] {
        let needs_open = pass.is_first || pass.goal != Goal::Losses;
        [
            needs_open.then_some(&self.open),
            (pass.goal == Goal::Wins).then_some(&self.frontier),
            (!pass.is_first).then_some(&self.carried),
        ]
    }
}

impl Scheduler<'_> {
    /// Runs a load's passes, a wave at a time: fetch, compute in parallel, store in order.
    pub(super) fn sweep(
        &mut self,
        goal: Goal,
        load: &Load,
        mut history: Option<&mut PlyWriter>,
        tallies: &mut [ChunkTally],
        watch: &mut Watch,
    ) -> Result<()> {
        let Scheduler { layout, kernel, layers, shelves, window, output, writer, .. } = self;
        let passes: Vec<Pass> = (load.visits.iter())
            .map(|visit| Pass {
                board: layout.board(),
                goal,
                neighbourhood: &layers[visit.layer].1,
                frontier: visit.reads_frontier.then(|| window.views(visit, Role::Frontier)),
                open: window.views(visit, Role::Open),
                is_first: visit.is_first,
                is_last: visit.is_last,
            })
            .collect();
        let tasks: Vec<(usize, &Pass)> = (load.visits.iter().zip(&passes))
            .flat_map(|(visit, pass)| {
                layout.slices_of(layers[visit.layer].0).map(move |slice| (slice, pass))
            })
            .collect();

        let waves = batches(tasks.len(), self.budget.wave, |task| {
            let (slice, pass) = tasks[task];
            let [_, stale, carried] = shelves.inputs(pass);
            let cost =
                |shelf: &Shelf| shelf.length(slice) + shelf.request(slice).map_or(0, |_| 2 * PAGE);
            parcel_room([Some(&shelves.open), stale, carried].into_iter().flatten().map(cost).sum())
        });
        let requests = |&(slice, pass): &(usize, &Pass)| {
            shelves.inputs(pass).into_iter().flatten().filter_map(move |shelf| shelf.request(slice))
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

            let run = |(&(slice, pass), [found_out, open_out]): (
                &(usize, &Pass),
                &mut [&mut [u8]; 2],
            )| {
                let read = |shelf: Option<_>| {
                    shelf.map_or(&[][..], |shelf: &Shelf| shelf.parcel(slice, fetched))
                };
                let [open, stale, carried] = shelves.inputs(pass).map(read);
                kernel.run(Sweep {
                    pass,
                    slice: layout.slice(slice),
                    open,
                    stale,
                    carried,
                    found_out,
                    open_out,
                })
            };
            let written: Vec<[Written; 2]> =
                wave.par_iter().zip(&mut outs).with_max_len(1).map(run).collect();

            for ((&(slice, pass), [found, open]), [found_out, open_out]) in
                wave.iter().zip(written).zip(outs)
            {
                let parcel = &found_out[..found.length];
                if !pass.is_last {
                    shelves.carried.put(writer, slice, parcel, found.cells)?;
                    continue;
                }
                add_tally(tallies, layout, &layout.slice(slice), &found);
                if let Some(history) = &mut history {
                    let extent = history.append(writer, slice, parcel, found.cells)?;
                    shelves.found.put_stored(slice, Some(parcel), found.cells, extent);
                } else {
                    shelves.found.put(writer, slice, parcel, found.cells)?;
                }
                if pass.rewrites_open() {
                    shelves.open.put(writer, slice, &open_out[..open.length], open.cells)?;
                }
            }
            watch(wave[0].0 as f64 / layout.slice_count() as f64)?;
        }
        Ok(())
    }
}
