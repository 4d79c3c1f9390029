//! A chunk's file: a sealed header, an index with an entry for each bundle, and the bundles.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::bundle::{Bundle, LARGEST_BUNDLE, bundle_count};
use crate::error::{Error, Result};
use crate::index::{Chunk, Layout};
use crate::rules::Variant;
use crate::storage::file_system::Mapped;
use crate::storage::sealed::{self, FORMAT_VERSION, Payload, Unsealed};
use crate::storage::{Directory, Extent, File};

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Header {
    /// The squares of the mover's and the waiting lion, and the hand.
    chunk: [u8; 3],
    /// The last ply that it holds. Later wins and losses are stored as draws.
    ply: [u8; 2],
}

impl Payload for Header {
    const KIND: u8 = b'C';

    fn from_format_1(bytes: &[u8]) -> postcard::Result<Header> {
        Ok(Header { chunk: postcard::from_bytes(bytes)?, ply: ALL_PLIES.to_le_bytes() })
    }
}

/// What a file of format 1 holds.
pub(crate) const ALL_PLIES: u16 = u16::MAX;

const LONGEST_HEADER: usize = sealed::overhead(FORMAT_VERSION) + size_of::<Header>();

/// An index entry's bytes: the bundle's offset (8), length and checksum.
const ENTRY: usize = 16;

/// The bundles that a scan fetches at a time.
const SCAN_BUNDLES: u32 = 32;

fn name(chunk: Chunk) -> [u8; 3] {
    [chunk.lions.mover.index(), chunk.lions.waiter.index(), chunk.hand.index()].map(|n| n as u8)
}

/// What a file's header says about all that follows it.
struct Place {
    /// Where the index starts.
    index: u64,
    /// Each bundle's checksum starts from this, so that one from another file is caught.
    hasher: crc32fast::Hasher,
}

impl Place {
    fn new(header: &Unsealed<Header>) -> Place {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(&[header.variant.board.ranks()]);
        hasher.update(&header.payload.chunk);
        if header.version > 1 {
            hasher.update(&header.payload.ply);
            hasher.update(&header.variant.rules.to_bits().to_le_bytes());
        }
        Place { index: header.length as u64, hasher }
    }

    fn entry_offset(&self, number: u32) -> u64 {
        self.index + u64::from(number) * ENTRY as u64
    }

    /// Covers the bundle's number too, so that a whole bundle in the wrong place is caught.
    fn checksum(&self, number: u32, packed: &[u8]) -> u32 {
        let mut hasher = self.hasher.clone();
        hasher.update(&number.to_le_bytes());
        hasher.update(packed);
        hasher.finalize()
    }
}

/// The variant of the first chunk file whose header can be read.
pub(crate) fn variant_of_chunks(dir: &Directory) -> Result<Option<Variant>> {
    for name in dir.disk.list(&dir.chunks())?.iter().filter(|name| name.ends_with(".dbs")) {
        let Some(file) = dir.disk.open(&dir.chunks().join(name))? else { continue };
        match sealed::read_front::<Header>(&file, LONGEST_HEADER as u64) {
            Ok(header) => return Ok(Some(header.variant)),
            Err(Error::Damaged { .. }) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(None)
}

/// Writes a chunk's file under a temporary name.
pub(crate) struct ChunkWriter {
    file: File,
    place: Place,
    /// The header, and the entries so far.
    front: Vec<u8>,
    bundles: u32,
    length: u64,
}

impl ChunkWriter {
    pub fn create(dir: &Directory, layout: &Layout, chunk: Chunk, ply: u16) -> Result<ChunkWriter> {
        let header = Header { chunk: name(chunk), ply: ply.to_le_bytes() };
        let (path, front) = (dir.chunk(chunk), sealed::seal(layout.variant(), &header));
        let place = Place::new(&sealed::unseal(&path, &front)?);
        let length = place.entry_offset(bundle_count(layout, chunk.hand));
        Ok(ChunkWriter { file: dir.disk.stage(&path)?, place, front, bundles: 0, length })
    }

    pub fn append(&mut self, bundles: &[Vec<u8>]) -> Result<()> {
        self.file.write_at(self.length, &bundles.concat())?;
        for packed in bundles {
            self.front.extend(self.length.to_le_bytes());
            self.front.extend((packed.len() as u32).to_le_bytes());
            self.front.extend(self.place.checksum(self.bundles, packed).to_le_bytes());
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
    place: Place,
    variant: Variant,
    chunk: Chunk,
    ply: u16,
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
        let header = sealed::read_front::<Header>(&file, LONGEST_HEADER as u64)?;
        let header = header.of(layout.variant(), &path)?;
        if header.payload.chunk != name(chunk) {
            return Err(file.damaged("it holds another chunk"));
        }
        let found = file.len()?;
        if let Some(length) = length.filter(|&length| length != found) {
            return Err(file.damaged(format!("it has {found} bytes, not {length}")));
        }
        let (blocks, bundles) =
            (layout.blocks(chunk.layer().pieces), bundle_count(layout, chunk.hand));
        let (place, ply) = (Place::new(&header), u16::from_le_bytes(header.payload.ply));
        Ok(ChunkReader {
            file,
            place,
            variant: layout.variant(),
            chunk,
            ply,
            blocks,
            bundles,
            length: found,
        })
    }

    /// The last ply that it holds.
    pub fn ply(&self) -> u16 {
        self.ply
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
        let mut next = self.place.entry_offset(self.bundles);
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
        self.file.read_at(
            self.place.entry_offset(numbers.start),
            bytemuck::cast_slice_mut(&mut entries),
        )?;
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
        if self.place.checksum(number, packed) != extent.checksum {
            return Err(self.file.damaged(format!("bundle {number} fails its checksum")));
        }
        Ok(())
    }

    fn unpack(&self, number: u32, packed: &[u8]) -> Result<Bundle> {
        Bundle::unpack(self.variant, self.chunk, self.blocks, number, packed)
            .ok_or_else(|| self.file.damaged(format!("bundle {number} does not unpack")))
    }
}
