//! A parcel for each slice, kept in memory as far as that reaches and on disk beyond.

use std::sync::Arc;

use super::{Arena, Directory, Extent, Fetched, File, Log, Request, Writer};
use crate::error::Result;

#[derive(Clone, Copy, Default)]
struct Slot {
    /// For a resident parcel, the offset is into the shelf's memory and there is no checksum.
    extent: Extent,
    cells: u32,
    is_resident: bool,
}

/// Parcels are replaced in rounds. During one, a slice's old parcel can be read until its new one
/// is put, and new ones can be read once [`Shelf::end_round`] has returned.
pub(crate) struct Shelf {
    dir: Directory,
    /// Names the spill files, together with the generation.
    name: &'static str,
    generation: u32,
    memory: Arena,
    used: usize,
    slots: Vec<Slot>,
    /// Holds the parcels that are not resident.
    file: Option<Arc<File>>,
    /// Whether `file` is this shelf's to delete.
    owns_file: bool,
    /// Takes what this round spills.
    spill: Option<Log>,
}

impl Shelf {
    pub const BYTES_PER_SLICE: usize = size_of::<Slot>();

    pub fn new(
        dir: &Directory,
        name: &'static str,
        slices: usize,
        capacity: usize,
    ) -> Result<Shelf> {
        Ok(Shelf {
            dir: dir.clone(),
            name,
            generation: 0,
            memory: Arena::new(capacity)?,
            used: 0,
            slots: vec![Slot::default(); slices],
            file: None,
            owns_file: false,
            spill: None,
        })
    }

    pub fn length(&self, slice: usize) -> usize {
        self.slots[slice].extent.length as usize
    }

    /// The cells in a slice's parcel that are not empty.
    pub fn cells(&self, slice: usize) -> usize {
        self.slots[slice].cells as usize
    }

    pub fn total_cells(&self) -> u64 {
        self.slots.iter().map(|slot| u64::from(slot.cells)).sum()
    }

    /// What must be fetched before [`Shelf::parcel`] can give this slice.
    pub fn request(&self, slice: usize) -> Option<Request> {
        let slot = self.slots[slice];
        let file = self.file.as_ref().filter(|_| !slot.is_resident && slot.extent.length > 0)?;
        Some(Request { file: file.clone(), extent: slot.extent })
    }

    pub fn parcel<'a>(&'a self, slice: usize, fetched: &'a Fetched) -> &'a [u8] {
        let Slot { extent, is_resident, .. } = self.slots[slice];
        match &self.file {
            _ if is_resident => &self.memory[extent.offset as usize..][..extent.length as usize],
            Some(file) => fetched.get(file, extent),
            None => &[],
        }
    }

    /// Replaces a slice's parcel, spilling it if there is no room.
    pub fn put(
        &mut self,
        writer: &mut Writer,
        slice: usize,
        parcel: &[u8],
        cells: u32,
    ) -> Result<()> {
        if self.keep(slice, parcel, cells) {
            return Ok(());
        }
        let spill = match &mut self.spill {
            Some(spill) => spill,
            none => {
                self.generation += 1;
                let file = self.dir.disk.open_log(&self.dir.spill(self.name, self.generation))?;
                none.insert(Log::new(Arc::new(file), 0))
            }
        };
        self.slots[slice] =
            Slot { extent: spill.append(writer, parcel)?, cells, is_resident: false };
        Ok(())
    }

    /// Notes a parcel that lies in the file given to [`Shelf::reset`]. With its bytes at hand, it
    /// is kept in memory too if there is room.
    pub fn put_stored(&mut self, slice: usize, parcel: Option<&[u8]>, cells: u32, extent: Extent) {
        if !parcel.is_some_and(|parcel| self.keep(slice, parcel, cells)) {
            self.slots[slice] = Slot { extent, cells, is_resident: false };
        }
    }

    /// Makes this round's parcels readable, and deletes the last round's.
    pub fn end_round(&mut self, writer: &mut Writer) -> Result<()> {
        let Some(mut spill) = self.spill.take() else {
            return if self.owns_file { self.replace_file(None, false) } else { Ok(()) };
        };
        spill.flush(writer);
        writer.drain()?;
        self.close_gaps();
        self.replace_file(Some(spill.file().clone()), true)
    }

    /// Empties the shelf. Parcels put with [`Shelf::put_stored`] will lie in `file`.
    pub fn reset(&mut self, file: Option<Arc<File>>) -> Result<()> {
        self.slots.fill(Slot::default());
        self.used = 0;
        self.replace_file(file, false)
    }

    fn replace_file(&mut self, file: Option<Arc<File>>, is_owned: bool) -> Result<()> {
        // Closed first, since Windows does not delete an open file.
        let old = std::mem::replace(&mut self.file, file).map(|old| old.path().to_owned());
        let was_owned = std::mem::replace(&mut self.owns_file, is_owned);
        old.filter(|_| was_owned).map_or(Ok(()), |path| self.dir.disk.remove(&path))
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
        self.slots[slice] = Slot { extent, cells, is_resident: true };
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
