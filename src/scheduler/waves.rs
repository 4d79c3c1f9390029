//! Streams a load's slices through the kernel.

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;

use super::loads::{Goal, Load, Pass, Role};
use super::{Fetching, Ply, Shelves, add_tally};
use crate::error::Result;
use crate::kernel::{Candidates, FindLosses, FindReached, FindWins, Kernel, SliceIo};
use crate::kernel::{Views, Written, parcel_room};
use crate::storage::{PAGE, Parcel, Request, Shelf, batches};

/// A load's slices, each with the number of its pass, in runs that fit the buffers.
pub(super) struct Waves {
    tasks: Vec<(usize, usize)>,
    runs: Vec<Range<usize>>,
}

/// The shelves that a pass reads a slice from: what is open, what the last ply lost, and what is
/// carried.
fn inputs<'s>(goal: Goal, pass: &Pass, shelves: &'s Shelves) -> [Option<&'s Shelf>; 3] {
    [
        (pass.is_first || goal != Goal::Losses).then_some(&shelves.open),
        (goal == Goal::Wins).then_some(&shelves.frontier),
        (!pass.is_first).then_some(&shelves.carried),
    ]
}

/// A pass, with its views in place.
struct Sweep<'a> {
    goal: Goal,
    pass: &'a Pass,
    frontier: Views<'a>,
    open: Views<'a>,
}

impl Sweep<'_> {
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

impl Ply<'_> {
    /// Also gives what each wave must fetch.
    pub(super) fn plan_waves(&self, load: &Load) -> (Waves, Vec<Vec<Request>>) {
        let shelves = &*self.shelves;
        let slices = |(number, pass): (usize, &Pass)| {
            let slices = self.layout.slices_of(self.layers[pass.layer].0);
            let is_idle = pass.finds_nothing();
            let only_narrows = self.goal == Goal::Losses && !pass.is_first;
            slices
                .filter(move |&slice| !is_idle || self.must_rewrite(slice))
                .filter(move |&slice| !only_narrows || shelves.carried.length(slice) > 0)
                .map(move |s| (s, number))
        };
        let tasks: Vec<(usize, usize)> = load.passes.iter().enumerate().flat_map(slices).collect();
        let inputs = |pass: usize| inputs(self.goal, &load.passes[pass], shelves);
        let runs = batches(tasks.len(), self.wave_bytes, |task| {
            let (slice, pass) = tasks[task];
            let [_, lost, carried] = inputs(pass);
            let cost =
                |shelf: &Shelf| shelf.length(slice) + shelf.request(slice).map_or(0, |_| 2 * PAGE);
            parcel_room([Some(&shelves.open), lost, carried].into_iter().flatten().map(cost).sum())
        });
        let requests = |&(slice, pass): &(usize, usize)| {
            inputs(pass).into_iter().flatten().filter_map(move |shelf| shelf.request(slice))
        };
        let requests =
            runs.iter().map(|run| tasks[run.clone()].iter().flat_map(requests).collect()).collect();
        (Waves { tasks, runs }, requests)
    }

    /// Whether a slice's open positions must be stored anew even if this ply finds none of them.
    fn must_rewrite(&self, slice: usize) -> bool {
        let has_lost = self.goal == Goal::Wins && self.shelves.frontier.length(slice) > 0;
        self.rewrites_open && (has_lost || self.shelves.open.request(slice).is_some())
    }

    /// Runs a load's passes, a wave at a time: fetch, compute in parallel, store in order.
    pub(super) fn sweep(&mut self, load: &Load, waves: Waves, feed: &mut Fetching) -> Result<()> {
        let Ply { goal, rewrites_open, layout, kernel, layers, .. } = *self;
        let Ply { shelves, window, output, writer, history, tallies, watch, .. } = self;
        let sweep = |pass| {
            let [frontier, open] =
                [Role::Frontier, Role::Open].map(|role| window.views(pass, role));
            Sweep { goal, pass, frontier, open }
        };
        let sweeps: Vec<Sweep> = load.passes.iter().map(sweep).collect();

        for wave in waves.runs.into_iter().map(|run| &waves.tasks[run]) {
            let fetched = feed.next_batch()?;
            // Both results are subsets of what is open, so their parcels are no longer than its.
            let mut free = &mut output[..];
            let mut take = |slice| {
                let room = parcel_room(shelves.open.length(slice));
                free.split_off_mut(..room).expect("waves are cut to fit")
            };
            let outs: Vec<_> = wave.iter().map(|&(slice, _)| [take(slice), take(slice)]).collect();

            let results =
                wave.par_iter().zip(outs).with_max_len(1).map(|(&(slice, pass), outs)| {
                    let (sweep, [found_out, open_out]) = (&sweeps[pass], outs);
                    let read = |shelf: Option<_>| {
                        shelf.map_or(Ok(Cow::default()), |shelf: &Shelf| {
                            shelf.parcel(slice, fetched)
                        })
                    };
                    let [open, lost, carried] = inputs(goal, sweep.pass, shelves).map(read);
                    let (open, lost, carried) = (&*open?, &*lost?, &*carried?);
                    let io = SliceIo {
                        slice: layout.slice(slice),
                        neighbourhood: &layers[sweep.pass.layer].1,
                        open,
                        carried,
                        found_out,
                        open_out: (rewrites_open && sweep.pass.is_last).then_some(open_out),
                    };
                    let [found, open] = sweep.run(kernel, io, lost);
                    let parcels = [(found_out, found), (open_out, open)]
                        .map(|(out, written)| Parcel::new(&out[..written.length], written.cells));
                    Ok((found, parcels))
                });
            let results: Vec<_> = results.collect::<Result<_>>()?;

            for (&(slice, pass), (written, [found, open])) in wave.iter().zip(results) {
                if !load.passes[pass].is_last {
                    shelves.carried.put(writer, slice, found)?;
                    continue;
                }
                shelves.carried.remove(slice);
                add_tally(tallies, layout, &layout.slice(slice), &written);
                let entry = history.append(writer, slice, found)?;
                shelves.found.put_stored(slice, Some(found.bytes), entry);
                if rewrites_open {
                    shelves.open.put_next(writer, slice, open)?;
                }
            }
            watch(wave[0].0 as f64 / layout.slice_count() as f64)?;
        }
        shelves.carried.end_round(writer)
    }
}
