//! The history: what each ply decided, in one append-only file. It is the only working file that
//! must survive a crash, because everything else is rebuilt from it.
//!
//! A ply is a sealed head, an index with an entry for each slice, and the slices' parcels. Each of
//! the three starts on a page boundary, so writing one ply never touches another's pages.

mod gather;
mod index;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

pub(crate) use self::gather::{GatherLimits, SliceHistory, batches};
use self::index::Entry;
use super::sealed::{self, Payload};
use super::{Arena, Directory, Extent, File, Log, PAGE, Reader, Request, Shelf, Writer};
use crate::error::{Error, Result};
use crate::index::Layout;
use crate::rules::Variant;

/// What one ply decided in one chunk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ChunkTally {
    pub positions: u64,
    pub cells: u64,
    pub bytes: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PlyHead {
    pub ply: u16,
    /// Where the next ply starts.
    end: u64,
    pub chunks: Vec<ChunkTally>,
}

impl Payload for PlyHead {
    const KIND: u8 = b'H';
}

pub(crate) struct History {
    file: Arc<File>,
    variant: Variant,
    /// The format of the plies that are there, which sets the room for a head.
    version: u32,
    slices: usize,
    chunks: usize,
    /// Where each ply starts, from ply 1, and where the last ends.
    starts: Vec<u64>,
    /// How much of the file is known to be on the disk.
    synced: AtomicU64,
}

impl History {
    pub const BYTES_PER_SLICE: usize = size_of::<Entry>() + index::ENTRY;

    /// Opens or creates the file, as yet trusting none of it.
    pub fn open(dir: &Directory, layout: &Layout) -> Result<History> {
        Ok(History {
            file: Arc::new(dir.disk.open_log(&dir.history())?),
            variant: layout.variant(),
            version: 1,
            slices: layout.slice_count(),
            chunks: layout.chunk_count(),
            starts: vec![0],
            synced: AtomicU64::new(0),
        })
    }

    /// The board of a history, if its first head can be read.
    pub fn variant_of(dir: &Directory) -> Result<Option<Variant>> {
        let Some(file) = dir.disk.open(&dir.history())? else { return Ok(None) };
        let mut head = vec![0; file.len()?.min(1 << 18) as usize];
        file.read_at(0, &mut head)?;
        Ok(Some(sealed::unseal::<PlyHead>(file.path(), &head)?.variant))
    }

    pub fn file(&self) -> &Arc<File> {
        &self.file
    }

    /// The last complete ply.
    pub fn ply(&self) -> u16 {
        (self.starts.len() - 1) as u16
    }

    pub fn unsynced_bytes(&self) -> u64 {
        self.end() - self.synced.load(Relaxed)
    }

    /// Accepts plies from the start for as long as every checksum holds, and cuts off the rest.
    /// `visit` sees each accepted head, and `watch` the last one's ply and the share checked.
    ///
    /// Plies after `durable_ply` are written again. After a failed sync the cache can hold pages
    /// that the disk lacks and that no later sync would write.
    pub fn recover(
        &mut self,
        batch: usize,
        durable_ply: u16,
        mut visit: impl FnMut(PlyHead),
        mut watch: impl FnMut(u16, f64) -> Result<()>,
    ) -> Result<()> {
        let length = self.file.len()?;
        let mut reader = Reader::start(batch + 2 * PAGE)?;
        while self.end() < length {
            let mut pause = || watch(self.ply(), self.end() as f64 / length as f64);
            let checked = self.next_head(length).and_then(|head| {
                if head.ply > durable_ply {
                    self.write_again(self.end()..head.end, batch, &mut pause)?;
                }
                self.check_parcels(head.ply, &mut reader, batch, &mut pause).map(|()| head)
            });
            match checked {
                Ok(head) => {
                    self.starts.push(head.end);
                    visit(head);
                }
                Err(Error::Damaged { .. }) => break,
                // One run writes the whole file, so after the first ply this is damage too.
                Err(Error::NewerFormat { .. }) if self.ply() > 0 => break,
                Err(error) => return Err(error),
            }
        }
        self.drop_partial_ply()
    }

    /// Cuts the file off after the last complete ply.
    pub fn drop_partial_ply(&self) -> Result<()> {
        self.file.set_len(self.end())
    }

    pub fn begin_ply(&self) -> PlyWriter {
        let parcels = self.index_start(self.end()) + self.index_room();
        PlyWriter {
            log: Log::new(self.file.clone(), parcels),
            entries: vec![Entry::default(); self.slices],
        }
    }

    /// Completes a ply. Its head is written last, so a killed process leaves no head without a ply.
    pub fn end_ply(
        &mut self,
        writer: &mut Writer,
        mut ply: PlyWriter,
        chunks: Vec<ChunkTally>,
    ) -> Result<PlyHead> {
        let head = PlyHead { ply: self.ply() + 1, end: ply.log.flush(writer), chunks };
        let mut index = Log::new(self.file.clone(), self.index_start(self.end()));
        index.append(writer, &index::encode(head.ply, &ply.entries))?;
        index.flush(writer);
        writer.drain()?;
        let mut front = Log::new(self.file.clone(), self.end());
        front.append(writer, &sealed::seal(self.variant, &head))?;
        front.flush(writer);
        writer.drain()?;
        self.starts.push(head.end);
        Ok(head)
    }

    /// Makes every complete ply durable.
    pub fn sync(&self) -> Result<()> {
        self.file.sync()?;
        self.synced.store(self.end(), Relaxed);
        Ok(())
    }

    /// Puts the last ply's parcels on a shelf, as the frontier for the next.
    pub fn shelve_last_ply(&self, shelf: &mut Shelf) -> Result<()> {
        shelf.reset(Some(self.file.clone()))?;
        for (slice, entry) in self.entries(self.ply(), 0..self.slices)?.into_iter().enumerate() {
            shelf.put_stored(slice, None, entry.cells, entry.extent);
        }
        Ok(())
    }

    /// The head of the ply after the last accepted one, in a file of this length.
    fn next_head(&self, length: u64) -> Result<PlyHead> {
        let mut bytes = Arena::new(self.index_start(0) as usize)?;
        self.file.read_at(self.end(), &mut bytes)?;
        let path = self.file.path();
        let head = sealed::unseal::<PlyHead>(path, &bytes)?.of(self.variant, path)?.payload;
        let fits = head.ply == self.ply() + 1 && head.chunks.len() == self.chunks;
        if !fits || head.end <= self.end() || head.end > length {
            return Err(self.file.damaged("a ply is out of place"));
        }
        Ok(head)
    }

    fn check_parcels(
        &self,
        ply: u16,
        reader: &mut Reader,
        batch: usize,
        mut pause: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        let entries = self.entries(ply, 0..self.slices)?;
        let batches =
            gather::batches(entries.len(), batch, |slice| entries[slice].extent.length as usize);
        let requests =
            |entries: &[Entry]| entries.iter().map(|entry| self.request(entry.extent)).collect();
        let mut feed = reader.feed(batches.iter().map(|slices| requests(&entries[slices.clone()])));
        batches.iter().try_for_each(|_| feed.next_batch().and_then(|_| pause()))
    }

    fn write_again(
        &self,
        range: Range<u64>,
        batch: usize,
        mut pause: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        let mut buffer = Arena::new(batch.next_multiple_of(PAGE))?;
        for offset in range.clone().step_by(buffer.len()) {
            let length = (range.end - offset).min(buffer.len() as u64) as usize;
            self.file.read_at(offset, &mut buffer[..length])?;
            self.file.write_at(offset, &buffer[..length])?;
            pause()?;
        }
        Ok(())
    }

    fn entries(&self, ply: u16, slices: Range<usize>) -> Result<Vec<Entry>> {
        index::read(&self.file, self.index_start(self.starts[usize::from(ply) - 1]), ply, slices)
    }

    fn request(&self, extent: Extent) -> Request {
        Request { file: self.file.clone(), extent }
    }

    fn end(&self) -> u64 {
        self.starts[self.starts.len() - 1]
    }

    /// Where the index of the ply at `start` is: after room for the longest head.
    fn index_start(&self, start: u64) -> u64 {
        const LONGEST_NUMBER: usize = 10;
        let head = sealed::overhead(self.version) + 3 * LONGEST_NUMBER * (1 + self.chunks);
        start + head.next_multiple_of(PAGE) as u64
    }

    fn index_room(&self) -> u64 {
        (self.slices * index::ENTRY).next_multiple_of(PAGE) as u64
    }
}

/// The ply being written.
pub(crate) struct PlyWriter {
    log: Log,
    entries: Vec<Entry>,
}

impl PlyWriter {
    pub fn file(&self) -> &Arc<File> {
        self.log.file()
    }

    pub fn append(
        &mut self,
        writer: &mut Writer,
        slice: usize,
        parcel: &[u8],
        cells: u32,
    ) -> Result<Extent> {
        let extent = self.log.append(writer, parcel)?;
        self.entries[slice] = Entry { extent, cells };
        Ok(extent)
    }
}
