//! A chunk's file: a sealed header, an index with an entry for each bundle, and the bundles.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::bundle::{Bundle, LARGEST_BUNDLE, bundle_count};
use crate::error::{Error, Result};
use crate::index::{Chunk, Layout};
use crate::rules::Board;
use crate::storage::file_system::Mapped;
use crate::storage::sealed::{self, Payload};
use crate::storage::{Directory, Extent, File};

/// Says which chunk a file holds: the squares of the mover's and the waiting lion, and the hand.
#[derive(PartialEq, Serialize, Deserialize)]
struct Header([u8; 3]);

impl Payload for Header {
    const KIND: u8 = b'C';
}

impl Header {
    fn of(chunk: Chunk) -> Header {
        Header(
            [chunk.lions.mover.index(), chunk.lions.waiter.index(), chunk.hand.index()]
                .map(|n| n as u8),
        )
    }
}

const HEADER: usize = sealed::OVERHEAD + size_of::<Header>();

/// An index entry's bytes: the bundle's offset (8), length and checksum.
const ENTRY: usize = 16;

/// The bundles that a scan fetches at a time.
const SCAN_BUNDLES: u32 = 32;

fn entry_offset(number: u32) -> u64 {
    HEADER as u64 + u64::from(number) * ENTRY as u64
}

/// Covers the bundle's place too, so that a whole bundle in the wrong place is caught.
fn checksum(board: Board, chunk: Chunk, number: u32, packed: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for part in [&[board.ranks()][..], &Header::of(chunk).0, &number.to_le_bytes(), packed] {
        hasher.update(part);
    }
    hasher.finalize()
}

/// The board of the first chunk file whose header can be read.
pub(crate) fn board_of_chunks(dir: &Directory) -> Result<Option<Board>> {
    for name in dir.disk.list(&dir.chunks())?.iter().filter(|name| name.ends_with(".dbs")) {
        let Some(file) = dir.disk.open(&dir.chunks().join(name))? else { continue };
        let mut header = [0; HEADER];
        let read = file.read_at(0, &mut header);
        match read.and_then(|()| sealed::unseal::<Header>(file.path(), &header)) {
            Ok((board, ..)) => return Ok(Some(board)),
            Err(Error::Damaged { .. }) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(None)
}

/// Writes a chunk's file under a temporary name.
pub(crate) struct ChunkWriter {
    file: File,
    board: Board,
    chunk: Chunk,
    /// The header, and the entries so far.
    front: Vec<u8>,
    bundles: u32,
    length: u64,
}

impl ChunkWriter {
    pub fn create(dir: &Directory, layout: &Layout, chunk: Chunk) -> Result<ChunkWriter> {
        Ok(ChunkWriter {
            file: dir.disk.stage(&dir.chunk(chunk))?,
            board: layout.board(),
            chunk,
            front: sealed::seal(layout.board(), &Header::of(chunk)),
            bundles: 0,
            length: entry_offset(bundle_count(layout, chunk.hand)),
        })
    }

    pub fn append(&mut self, bundles: &[Vec<u8>]) -> Result<()> {
        self.file.write_at(self.length, &bundles.concat())?;
        for packed in bundles {
            self.front.extend(self.length.to_le_bytes());
            self.front.extend((packed.len() as u32).to_le_bytes());
            self.front.extend(checksum(self.board, self.chunk, self.bundles, packed).to_le_bytes());
            self.bundles += 1;
            self.length += packed.len() as u64;
        }
        Ok(())
    }

    /// Gives the complete file, still to be committed, and its length.
    pub fn finish(self) -> Result<(File, u64)> {
        self.file.write_at(0, &self.front)?;
        Ok((self.file, self.length))
    }
}

pub(crate) struct ChunkReader {
    file: File,
    board: Board,
    chunk: Chunk,
    blocks: u32,
    bundles: u32,
    length: u64,
}

impl ChunkReader {
    /// Opens the file, checking its header and, if the manifest gives it, its length.
    pub fn open(
        dir: &Directory,
        layout: &Layout,
        chunk: Chunk,
        length: Option<u64>,
    ) -> Result<ChunkReader> {
        let path = dir.chunk(chunk);
        let file = dir.disk.open(&path)?.ok_or_else(|| Error::damaged(&path, "it is missing"))?;
        let mut header = [0; HEADER];
        file.read_at(0, &mut header)?;
        let (board, header, _) = sealed::unseal::<Header>(&path, &header)?;
        if board != layout.board() || header != Header::of(chunk) {
            return Err(file.damaged("it holds another chunk"));
        }
        let found = file.len()?;
        if let Some(length) = length.filter(|&length| length != found) {
            return Err(file.damaged(format!("it has {found} bytes, not {length}")));
        }
        let (blocks, bundles) =
            (layout.blocks(chunk.layer().pieces), bundle_count(layout, chunk.hand));
        Ok(ChunkReader { file, board, chunk, blocks, bundles, length: found })
    }

    pub fn bundle(&self, number: u32) -> Result<Bundle> {
        let extent = self.extents(number..number + 1)?[0];
        let mut packed = vec![0; extent.length as usize];
        self.file.read_at(extent.offset, &mut packed)?;
        self.check(number, extent, &packed)?;
        self.unpack(number, &packed)
    }

    /// Visits every bundle, in order.
    pub fn for_each_bundle(&self, mut visit: impl FnMut(Bundle) -> Result<()>) -> Result<()> {
        // Not mapped: the visits take long enough for someone to shorten the file meanwhile.
        let read = |offset, length| {
            let mut bytes = vec![0; length];
            self.file.read_at(offset, &mut bytes).map(|()| Box::new(bytes) as Mapped)
        };
        self.for_each_packed(read, |number, packed| visit(self.unpack(number, packed)?))
    }

    /// Checks every byte of the file without unpacking it, and gives its length.
    pub fn check_all(&self) -> Result<u64> {
        let map = |offset, length| self.file.map(offset, length);
        self.for_each_packed(map, |_, _| Ok(())).map(|()| self.length)
    }

    fn for_each_packed(
        &self,
        fetch: impl Fn(u64, usize) -> Result<Mapped>,
        mut visit: impl FnMut(u32, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut next = entry_offset(self.bundles);
        for first in (0..self.bundles).step_by(SCAN_BUNDLES as usize) {
            let extents = self.extents(first..self.bundles.min(first + SCAN_BUNDLES))?;
            let bytes = fetch(next, extents.iter().map(|extent| extent.length as usize).sum())?;
            let mut rest: &[u8] = &bytes;
            for (number, extent) in (first..).zip(extents) {
                if extent.offset != next {
                    return Err(self.file.damaged(format!("bundle {number} is out of place")));
                }
                let (packed, later) = rest.split_at(extent.length as usize);
                self.check(number, extent, packed)?;
                visit(number, packed)?;
                (rest, next) = (later, next + u64::from(extent.length));
            }
        }
        if next == self.length { Ok(()) } else { Err(self.file.damaged("it is too long")) }
    }

    fn extents(&self, numbers: Range<u32>) -> Result<Vec<Extent>> {
        let mut entries = vec![[0u32; ENTRY / 4]; numbers.len()];
        self.file.read_at(entry_offset(numbers.start), bytemuck::cast_slice_mut(&mut entries))?;
        let decode = |entry: [u32; 4]| {
            let [low, high, length, checksum] = entry.map(u32::from_le);
            let offset = u64::from(high) << 32 | u64::from(low);
            if length as usize > LARGEST_BUNDLE
                || offset.saturating_add(length.into()) > self.length
            {
                return Err(self.file.damaged("its index points outside it"));
            }
            Ok(Extent { offset, length, checksum })
        };
        entries.into_iter().map(decode).collect()
    }

    fn check(&self, number: u32, extent: Extent, packed: &[u8]) -> Result<()> {
        if checksum(self.board, self.chunk, number, packed) != extent.checksum {
            return Err(self.file.damaged(format!("bundle {number} fails its checksum")));
        }
        Ok(())
    }

    fn unpack(&self, number: u32, packed: &[u8]) -> Result<Bundle> {
        Bundle::unpack(self.chunk, self.blocks, number, packed)
            .ok_or_else(|| self.file.damaged(format!("bundle {number} does not unpack")))
    }
}
