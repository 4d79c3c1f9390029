//! Runs a ply over all slices within a memory budget.
//!
//! A ply is cut into *loads*. A load brings in the views that fit the window, then streams its layers'
//! slices past them in *waves*, while one thread reads the next wave and another writes the last.

mod budget;
mod forward;
mod loads;
mod waves;
mod window;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use rayon::prelude::*;

pub(crate) use self::budget::Budget;
pub(crate) use self::loads::Goal;
use self::loads::Role;
use self::window::Window;
use crate::error::Result;
use crate::index::{Layer, Layout, Slice};
use crate::kernel::{Direction, Kernel, Neighbourhood, Reopen, Transitions, Written};
use crate::kernel::{largest_parcel, parcel_room};
use crate::storage::{Arena, ChunkTally, Directory, History, PlyWriter, Reader, Shelf, Writer};

/// Told the share of the current job that is done. An error, such as a cancellation, stops it.
pub(crate) type Watch<'a> = dyn FnMut(f64) -> Result<()> + 'a;

/// The state between plies, and the means to take it one ply further.
pub(crate) struct Scheduler<'a> {
    layout: &'a Layout,
    kernel: Kernel,
    budget: Budget,
    layers: Vec<(Layer, Neighbourhood)>,
    shelves: Shelves,
    window: Window,
    /// Takes the parcels that a wave writes.
    output: Arena,
    reader: Reader,
    pub writer: Writer,
}

struct Shelves {
    open: Shelf,
    /// What the last ply found.
    frontier: Shelf,
    /// What this ply has found.
    found: Shelf,
    /// What the passes so far have found in the layer in work.
    carried: Shelf,
}

impl Shelves {
    fn source(&self, role: Role) -> &Shelf {
        match role {
            Role::Frontier => &self.frontier,
            Role::Open => &self.open,
        }
    }
}

impl<'a> Scheduler<'a> {
    /// A scheduler with nothing open.
    pub fn new(
        dir: &Directory,
        layout: &'a Layout,
        kernel: Kernel,
        budget: Budget,
        direction: Direction,
    ) -> Result<Scheduler<'a>> {
        let transitions = Arc::new(Transitions::new(layout.variant()));
        let neighbourhood = |layer| Neighbourhood::new(&transitions, layer, direction);
        let shelf = |name, capacity| Shelf::new(dir, name, layout.slice_count(), capacity);
        Ok(Scheduler {
            layout,
            kernel,
            budget,
            layers: layout.layers().map(|layer| (layer, neighbourhood(layer))).collect(),
            shelves: Shelves {
                open: shelf("open", budget.open)?,
                frontier: shelf("even", budget.frontier)?,
                found: shelf("odd", budget.frontier)?,
                carried: shelf("carried", 0)?,
            },
            window: Window::new(budget.window)?,
            output: Arena::new(2 * budget.wave)?,
            reader: Reader::start(budget.wave)?,
            writer: Writer::start(budget.log_buffer)?,
        })
    }

    /// Rebuilds the state after the history's last ply. Gives what is open in each chunk.
    pub fn restore(&mut self, history: &History, watch: &mut Watch) -> Result<Vec<ChunkTally>> {
        self.restore_slices(history, |_| true, watch)
    }

    fn restore_slices(
        &mut self,
        history: &History,
        wanted: impl Fn(usize) -> bool,
        watch: &mut Watch,
    ) -> Result<Vec<ChunkTally>> {
        let (layout, kernel) = (self.layout, self.kernel);
        let room = parcel_room(largest_parcel());
        let mut tallies = vec![ChunkTally::default(); layout.chunk_count()];
        history.gather(self.budget.restoring(self.output.len() / room), wanted, |batch| {
            let reopen = |((slice, history), out): (&(usize, Vec<&[u8]>), &mut [u8])| {
                kernel.run(Reopen { slice: layout.slice(*slice), history, out })
            };
            let written: Vec<Written> =
                batch.par_iter().zip(self.output.par_chunks_mut(room)).map(reopen).collect();
            for (((slice, _), written), out) in
                batch.iter().zip(written).zip(self.output.chunks(room))
            {
                self.shelves.open.put(
                    &mut self.writer,
                    *slice,
                    &out[..written.length],
                    written.cells,
                )?;
                add_tally(&mut tallies, layout, &layout.slice(*slice), &written);
            }
            watch(batch[0].0 as f64 / layout.slice_count() as f64)
        })?;
        self.shelves.open.end_round(&mut self.writer)?;
        if history.ply() > 0 {
            history.shelve_last_ply(&mut self.shelves.frontier)?;
        }
        Ok(tallies)
    }

    /// Runs one ply, and gives what it found in each chunk. That also goes to the history if one
    /// is given, whose ply must be ended before the next begins.
    pub fn ply(
        &mut self,
        goal: Goal,
        mut history: Option<&mut PlyWriter>,
        watch: &mut Watch,
    ) -> Result<Vec<ChunkTally>> {
        let loads = loads::plan(
            self.layout,
            &self.layers,
            goal,
            &self.shelves,
            self.window.capacity(),
            self.budget.groups,
        );
        let mut tallies = vec![ChunkTally::default(); self.layout.chunk_count()];
        self.shelves.found.reset(history.as_ref().map(|ply| ply.file().clone()))?;
        self.window.clear();
        for load in &loads {
            let done = self.layout.slices_of(self.layers[load.passes[0].layer].0).start;
            let sources = window::Sources {
                layout: self.layout,
                shelves: &self.shelves,
                kernel: self.kernel,
                goal,
            };
            let mut pause = || watch(done as f64 / self.layout.slice_count() as f64);
            self.window.fill(
                &load.views,
                sources,
                &mut self.reader,
                self.budget.wave,
                &mut pause,
            )?;
            self.sweep(goal, load, history.as_deref_mut(), &mut tallies, watch)?;
            self.shelves.carried.end_round(&mut self.writer)?;
        }
        if goal != Goal::Losses {
            self.shelves.open.end_round(&mut self.writer)?;
        }
        self.shelves.found.end_round(&mut self.writer)?;
        std::mem::swap(&mut self.shelves.frontier, &mut self.shelves.found);
        Ok(tallies)
    }
}

fn add_tally(tallies: &mut [ChunkTally], layout: &Layout, slice: &Slice, written: &Written) {
    for (chunk, hand) in slice.layer.chunks().zip(written.hands) {
        let tally = &mut tallies[layout.chunk_number(chunk)];
        tally.positions += u64::from(hand.positions);
        tally.cells += u64::from(hand.cells);
        tally.bytes += u64::from(hand.bytes);
    }
}
