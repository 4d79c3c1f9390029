//! A parcel for each slice, kept in memory as far as that reaches and on disk beyond.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Arena, Entry, Extent, Fetched, Log, LogFile, Parcel, Request, Run, Writer};
use crate::error::Result;

#[derive(Clone, Copy, Default)]
struct Slot {
    /// For a resident parcel, the offset is into the shelf's memory and there is no checksum.
    extent: Extent,
    /// The parcel's own length, which is more than its extent's if it is squeezed.
    length: u32,
    cells: u16,
    is_resident: bool,
}

/// Where the parcels that are not resident lie.
enum Backing {
    /// In files that others own, each holding as many slices.
    Stored(Vec<Arc<LogFile>>),
    /// In a spill file of this shelf's, whose parts before `start` are already deleted.
    Spill { file: Arc<LogFile>, start: u64, end: u64 },
}

/// Parcels are replaced in rounds. During one, a slice's old parcel can be read until its new one
/// is put, and new ones can be read once [`Shelf::end_round`] has returned.
pub(crate) struct Shelf {
    run: Run,
    /// Names the spill files, together with the generation.
    name: &'static str,
    generation: u32,
    memory: Arena,
    used: usize,
    slots: Vec<Slot>,
    backing: Backing,
    /// Takes what this round spills.
    spill: Option<Log>,
}

impl Shelf {
    pub const BYTES_PER_SLICE: usize = size_of::<Slot>();

    pub fn new(run: &Run, name: &'static str, slices: usize, capacity: usize) -> Result<Shelf> {
        Ok(Shelf {
            run: run.clone(),
            name,
            generation: 0,
            memory: Arena::new(capacity)?,
            used: 0,
            slots: vec![Slot::default(); slices],
            backing: Backing::Stored(Vec::new()),
            spill: None,
        })
    }

    /// The size of a spill file's parts: about a twentieth of the most that is ever open.
    pub fn part_size(slices: usize) -> u64 {
        slices.div_ceil(2).saturating_mul(super::PAGE).min(256 << 20) as u64
    }

    pub fn length(&self, slice: usize) -> usize {
        self.slots[slice].length as usize
    }

    /// The cells in a slice's parcel that are not empty.
    pub fn cells(&self, slice: usize) -> usize {
        self.slots[slice].cells.into()
    }

    pub fn total_cells(&self) -> u64 {
        self.slots.iter().map(|slot| u64::from(slot.cells)).sum()
    }

    pub fn total_length(&self) -> u64 {
        self.slots.iter().map(|slot| u64::from(slot.length)).sum()
    }

    /// Whether some parcel lies in a file that others own, so that no round can replace them all.
    pub fn is_borrowing(&self) -> bool {
        matches!(self.backing, Backing::Stored(_))
            && self.slots.iter().any(|slot| !slot.is_resident && slot.length > 0)
    }

    /// The bytes that its spill file takes.
    pub fn spilled(&self) -> u64 {
        if let Backing::Spill { start, end, .. } = self.backing { end - start } else { 0 }
    }

    /// What must be fetched before [`Shelf::parcel`] can give this slice.
    pub fn request(&self, slice: usize) -> Option<Request> {
        Some(Request { file: self.file_of(slice)?.clone(), extent: self.slots[slice].extent })
    }

    pub fn parcel<'a>(&'a self, slice: usize, fetched: &'a Fetched) -> Result<Cow<'a, [u8]>> {
        let Slot { extent, length, is_resident, .. } = self.slots[slice];
        match self.file_of(slice) {
            Some(file) => fetched.parcel(file, extent, length as usize),
            None if is_resident => {
                Ok(self.memory[extent.offset as usize..][..length as usize].into())
            }
            None => Ok(Cow::Borrowed(&[])),
        }
    }

    /// Replaces a slice's parcel, spilling it if there is no room.
    pub fn put(&mut self, writer: &mut Writer, slice: usize, parcel: Parcel) -> Result<()> {
        if self.keep(slice, parcel.bytes, parcel.cells) {
            return Ok(());
        }
        let spill = self.spill.get_or_insert_with(|| {
            self.generation += 1;
            let path = self.run.spill(self.name, self.generation);
            let file = LogFile::new(&self.run.dir.disk, path, Shelf::part_size(self.slots.len()));
            Log::new(Arc::new(file), 0)
        });
        let entry = spill.append(writer, parcel)?;
        self.put_stored(slice, None, entry);
        Ok(())
    }

    /// As [`Shelf::put`], in a round that replaces every parcel in order. The last round's spill is
    /// deleted as it is passed, so that the disk never holds both in full.
    pub fn put_next(&mut self, writer: &mut Writer, slice: usize, parcel: Parcel) -> Result<()> {
        let old = self.request(slice).map(|request| request.extent.offset);
        if let (Backing::Spill { file, start, .. }, Some(passed)) = (&mut self.backing, old) {
            *start = file.remove_parts(*start, passed)?;
        }
        self.put(writer, slice, parcel)
    }

    /// Notes a parcel that lies in a file given to [`Shelf::reset`]. With its bytes at hand, it
    /// is kept in memory too if there is room.
    pub fn put_stored(&mut self, slice: usize, parcel: Option<&[u8]>, entry: Entry) {
        if !parcel.is_some_and(|parcel| self.keep(slice, parcel, entry.cells)) {
            let Entry { extent, length, cells } = entry;
            self.slots[slice] = Slot { extent, length, cells: cells as u16, is_resident: false };
        }
    }

    /// Makes this round's parcels readable, and deletes the last round's.
    pub fn end_round(&mut self, writer: &mut Writer) -> Result<()> {
        let Some(mut spill) = self.spill.take() else {
            let is_spill = matches!(self.backing, Backing::Spill { .. });
            return if is_spill { self.back_with(Backing::Stored(Vec::new())) } else { Ok(()) };
        };
        let end = spill.flush(writer)?;
        writer.drain()?;
        self.close_gaps();
        self.back_with(Backing::Spill { file: spill.file().clone(), start: 0, end })
    }

    /// Empties the shelf. Parcels put with [`Shelf::put_stored`] will lie in these files.
    pub fn reset(&mut self, files: Vec<Arc<LogFile>>) -> Result<()> {
        self.slots.fill(Slot::default());
        self.used = 0;
        self.back_with(Backing::Stored(files))
    }

    fn file_of(&self, slice: usize) -> Option<&Arc<LogFile>> {
        let slot = self.slots[slice];
        match &self.backing {
            _ if slot.is_resident || slot.length == 0 => None,
            Backing::Stored(files) => files.get(slice / (self.slots.len() / files.len().max(1))),
            Backing::Spill { file, .. } => Some(file),
        }
    }

    fn back_with(&mut self, backing: Backing) -> Result<()> {
        match std::mem::replace(&mut self.backing, backing) {
            Backing::Spill { file, start, end } => file.remove_rest(start, end),
            Backing::Stored(_) => Ok(()),
        }
    }

    /// Keeps a parcel in memory: in the place of the old one, which it seldom outgrows, or at the end.
    fn keep(&mut self, slice: usize, parcel: &[u8], cells: u32) -> bool {
        let old = self.slots[slice];
        let offset = if old.is_resident && parcel.len() <= old.extent.length as usize {
            old.extent.offset as usize
        } else if parcel.len() <= self.memory.len() - self.used {
            self.used += parcel.len();
            self.used - parcel.len()
        } else {
            return false;
        };
        self.memory[offset..][..parcel.len()].copy_from_slice(parcel);
        let extent = Extent { offset: offset as u64, length: parcel.len() as u32, checksum: 0 };
        self.slots[slice] =
            Slot { extent, length: extent.length, cells: cells as u16, is_resident: true };
        true
    }

    /// Moves the resident parcels together, once they have shrunk enough to be worth it, so that
    /// the next round has room for some that are now spilled.
    fn close_gaps(&mut self) {
        let mut resident: Vec<&mut Extent> = self
            .slots
            .iter_mut()
            .filter(|slot| slot.is_resident)
            .map(|slot| &mut slot.extent)
            .collect();
        let live: usize = resident.iter().map(|extent| extent.length as usize).sum();
        if self.used - live < self.memory.len() / 32 {
            return;
        }
        resident.sort_unstable_by_key(|extent| extent.offset);
        self.used = 0;
        for extent in resident {
            let (start, length) = (extent.offset as usize, extent.length as usize);
            self.memory.copy_within(start..start + length, self.used);
            extent.offset = self.used as u64;
            self.used += length;
        }
    }
}
