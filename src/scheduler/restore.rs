//! Rebuilds the open positions from what is folded and the history since.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::window::Window;
use super::{Scheduler, Watch, add_tally};
use crate::error::Result;
use crate::kernel::{Direction, Reopen, Start, largest_parcel, parcel_room};
use crate::storage::{ChunkTally, Committers, File, Gathered, Gathering};
use crate::storage::{
    History, OpenFileWriter, OpenFiles, Parcel, Sheet, Shelf, Squeezer, Writer, release_heap,
};
use crate::table::{FoldedChunks, FoldedSlice};

/// Open files that are synced at once, and so lie on the disk beside those that they replace.
pub(crate) const OPEN_FILES_SYNCING: usize = 2;

/// What the plies up to some ply were folded into.
#[derive(Clone, Copy)]
pub(crate) enum Base<'a> {
    /// No ply was.
    Nothing,
    Chunks,
    OpenFiles(&'a [Sheet]),
}

/// All that is known: the base up to ply `folded`, and the history after it.
#[derive(Clone, Copy)]
pub(crate) struct Known<'a> {
    pub base: Base<'a>,
    pub folded: u16,
    pub history: &'a History,
}

/// A slice's open positions.
struct Reopened<'a> {
    slice: usize,
    parcel: &'a [u8],
    cells: u32,
    /// The parcel or a squeezed form of it, with its checksum, if it is to be stored.
    stored: (&'a [u8], u32),
}

/// How little room the disk has for the open files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Room {
    Ample,
    /// They are squeezed.
    Tight,
    /// Each is also committed before the next is begun, so that only one lies beside its old self.
    Least,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Storing {
    No,
    Plain,
    Squeezed,
}

impl Scheduler<'_> {
    /// Rebuilds the open positions, spilling what does not fit. Gives what is open in each chunk.
    pub fn restore(&mut self, known: Known, watch: &mut Watch) -> Result<Vec<ChunkTally>> {
        self.restore_slices(known, |_| true, watch)
    }

    pub(super) fn restore_slices(
        &mut self,
        known: Known,
        wanted: impl Fn(usize) -> bool + Sync,
        watch: &mut Watch,
    ) -> Result<Vec<ChunkTally>> {
        self.shelves.open.reset(Vec::new())?;
        let tallies = self.reopen(known, wanted, Storing::No, watch, |shelf, writer, open| {
            shelf.put(writer, open.slice, Parcel::new(open.parcel, open.cells))
        })?;
        self.shelves.open.end_round(&mut self.writer).map(|()| tallies)
    }

    /// Rebuilds the open positions, and replaces each open file with them as of `ply`. What does not
    /// fit the memory is then read from there. Gives what is open in each chunk.
    pub fn restore_into_files(
        &mut self,
        known: Known,
        ply: u16,
        room: Room,
        watch: &mut Watch,
    ) -> Result<Vec<ChunkTally>> {
        let (run, layout) = (self.run, self.layout);
        let files = OpenFiles { run, layout };
        self.shelves.open.reset(files.files())?;
        let storing = if room == Room::Ample { Storing::Plain } else { Storing::Squeezed };
        std::thread::scope(|scope| {
            let committers = Committers::start(scope, OPEN_FILES_SYNCING, File::commit)?;
            let mut current: Option<OpenFileWriter> = None;
            let tallies = self.reopen(
                known,
                |_| true,
                storing,
                watch,
                |shelf, _, open| {
                    let stage = || files.stage(open.slice / layout.slices_per_pair(), ply);
                    let mut file = current.take().map_or_else(stage, Ok)?;
                    let (stored, checksum) = open.stored;
                    let entry =
                        file.append(stored, checksum, open.parcel.len() as u32, open.cells)?;
                    shelf.put_stored(open.slice, Some(open.parcel), entry);
                    if file.is_full() {
                        let file = file.finish()?;
                        return if room == Room::Least {
                            file.commit()
                        } else {
                            committers.send(file)
                        };
                    }
                    current = Some(file);
                    Ok(())
                },
            );
            committers.finish().and(tallies)
        })
    }

    fn reopen(
        &mut self,
        known: Known,
        wanted: impl Fn(usize) -> bool + Sync,
        storing: Storing,
        watch: &mut Watch,
        mut keep: impl FnMut(&mut Shelf, &mut Writer, Reopened) -> Result<()>,
    ) -> Result<Vec<ChunkTally>> {
        let (layout, kernel, direction, dir) =
            (self.layout, self.kernel, self.direction, &self.run.dir);
        // The buffers for gathering borrow the window's room.
        self.window = Window::default();
        let room = parcel_room(largest_parcel());
        let each = if storing == Storing::Squeezed { 2 * room } else { room };
        let gathering = Gathering {
            slices: layout.slice_count(),
            history: known.history.after(known.folded),
            open: if let Base::OpenFiles(sheets) = known.base { sheets } else { &[] },
            limits: self.budget.restoring(self.output.len() / each),
        };
        let squeezers: Vec<Mutex<Squeezer>> =
            (0..self.budget.threads).map(|_| Mutex::default()).collect();
        let reopen_one =
            |((gathered, folded), out): (&(&Gathered, FoldedSlice), &mut [u8])| -> Result<_> {
                let squeezer =
                    &squeezers[rayon::current_thread_index().unwrap_or(0) % squeezers.len()];
                let mut squeezer = squeezer.lock().unwrap_or_else(PoisonError::into_inner);
                let (slice, (out, spare)) = (layout.slice(gathered.slice), out.split_at_mut(room));
                let (parcel, hands);
                let start = match (known.base, direction) {
                    (Base::Nothing, Direction::Backward) => Start::Undecided,
                    (Base::Nothing, Direction::Forward) => Start::Everything,
                    (Base::Chunks, _) => {
                        let open = folded.iter().map(|hand| hand.open_lanes(known.folded));
                        hands = open.collect::<Result<Vec<_>>>()?;
                        Start::Cells(&hands)
                    }
                    (Base::OpenFiles(_), _) => {
                        parcel = gathered.open()?.unwrap_or_default();
                        Start::Parcel(&parcel)
                    }
                };
                let written = kernel.run(Reopen { slice, start, history: &gathered.history, out });
                let parcel = &out[..written.length];
                let squeezed = (storing == Storing::Squeezed)
                    .then(|| squeezer.squeeze(parcel, spare))
                    .flatten();
                let stored = squeezed.map_or(parcel, |length| &spare[..length]);
                Ok((
                    written,
                    squeezed,
                    if storing == Storing::No { 0 } else { crc32fast::hash(stored) },
                ))
            };

        let mut tallies = vec![ChunkTally::default(); layout.chunk_count()];
        let ply = if matches!(known.base, Base::Chunks) { known.folded } else { 0 };
        FoldedChunks { dir, layout, ply }.beside(gathering, wanted, |batch| {
            let outs = self.output.par_chunks_mut(each);
            let results: Vec<_> = batch
                .par_iter()
                .zip(outs)
                .with_max_len(1)
                .map(reopen_one)
                .collect::<Result<_>>()?;
            for (((gathered, _), (written, squeezed, checksum)), out) in
                batch.iter().zip(results).zip(self.output.chunks(each))
            {
                let (slice, parcel) = (gathered.slice, &out[..written.length]);
                let stored = (squeezed.map_or(parcel, |length| &out[room..][..length]), checksum);
                let open = Reopened { slice, parcel, cells: written.cells, stored };
                keep(&mut self.shelves.open, &mut self.writer, open)?;
                add_tally(&mut tallies, layout, &layout.slice(slice), &written);
            }
            watch(batch[0].0.slice as f64 / layout.slice_count() as f64)
        })?;
        drop(squeezers);
        release_heap();
        self.window = Window::new(self.budget.window)?;
        Ok(tallies)
    }
}
