//! The two ends of a forward pass.

use rayon::prelude::*;

use super::{Scheduler, Shelves};
use crate::error::Result;
use crate::index::Address;
use crate::kernel::{Seed, Written, largest_parcel, parcel_room};
use crate::storage::{PAGE, batches};

impl Scheduler<'_> {
    /// Makes these positions the frontier, and all others open.
    pub fn seed(
        &mut self,
        starts: &[Address],
        pause: &mut dyn FnMut() -> Result<()>,
    ) -> Result<()> {
        let (layout, kernel) = (self.layout, self.kernel);
        let room = parcel_room(largest_parcel());
        for wave in batches(layout.slice_count(), self.output.len(), |_| 2 * room) {
            let seed = |(slice, out): (usize, &mut [u8])| {
                let (found_out, open_out) = out.split_at_mut(room);
                kernel.run(Seed { slice: layout.slice(slice), starts, found_out, open_out })
            };
            let outs = self.output.par_chunks_mut(2 * room);
            let written: Vec<[Written; 2]> =
                wave.clone().into_par_iter().zip(outs).map(seed).collect();
            for ((slice, [found, open]), out) in wave.zip(written).zip(self.output.chunks(2 * room))
            {
                self.shelves.frontier.put(
                    &mut self.writer,
                    slice,
                    &out[..found.length],
                    found.cells,
                )?;
                self.shelves.open.put(
                    &mut self.writer,
                    slice,
                    &out[room..][..open.length],
                    open.cells,
                )?;
            }
            pause()?;
        }
        self.shelves.frontier.end_round(&mut self.writer)?;
        self.shelves.open.end_round(&mut self.writer)
    }

    /// Passes the parcels of what is still open to `visit`, in order and in batches. The window's
    /// memory is free by then.
    pub fn into_open(self, mut visit: impl FnMut(&[(usize, &[u8])]) -> Result<()>) -> Result<()> {
        let Scheduler { layout, budget, shelves: Shelves { open, .. }, mut reader, window, .. } =
            self;
        drop(window);
        // A short parcel can stand for a full slice, so each counts as the longest.
        let waves = batches(layout.slice_count(), budget.wave, |_| largest_parcel() + 2 * PAGE);
        let mut feed = reader
            .feed(waves.iter().map(|wave| wave.clone().filter_map(|s| open.request(s)).collect()));
        for wave in &waves {
            let fetched = feed.next_batch()?;
            visit(
                &wave.clone().map(|slice| (slice, open.parcel(slice, fetched))).collect::<Vec<_>>(),
            )?;
        }
        Ok(())
    }
}
