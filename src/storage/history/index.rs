//! A ply's index. Each entry has its own checksum, so any part of it can be read alone.

use std::ops::Range;

use crate::error::Result;
use crate::storage::{Arena, Extent, File, PAGE};

/// An entry's bytes: offset (8), length, the parcel's checksum, cells, the entry's checksum.
pub(super) const ENTRY: usize = 24;

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub extent: Extent,
    pub cells: u32,
}

/// Covers the ply and the slice too, so that an entry in the wrong place is no more valid than a
/// damaged one.
fn checksum(ply: u16, slice: usize, fields: &[u8]) -> [u8; 4] {
    let mut bytes = [0; ENTRY + 4];
    bytes[..4].copy_from_slice(&u32::from(ply).to_le_bytes());
    bytes[4..8].copy_from_slice(&(slice as u32).to_le_bytes());
    bytes[8..].copy_from_slice(fields);
    crc32fast::hash(&bytes).to_le_bytes()
}

pub(super) fn encode(ply: u16, entries: &[Entry]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(entries.len() * ENTRY);
    for (slice, Entry { extent, cells }) in entries.iter().enumerate() {
        bytes.extend(extent.offset.to_le_bytes());
        bytes.extend([extent.length, extent.checksum, *cells].map(u32::to_le_bytes).as_flattened());
        bytes.extend(checksum(ply, slice, &bytes[slice * ENTRY..]));
    }
    bytes
}

/// Reads some entries of the index at `start`.
pub(super) fn read(file: &File, start: u64, ply: u16, slices: Range<usize>) -> Result<Vec<Entry>> {
    let (first, end) = (slices.start * ENTRY, slices.end * ENTRY);
    let skipped = first / PAGE * PAGE;
    let mut pages = Arena::new(end.next_multiple_of(PAGE) - skipped)?;
    file.read_at(start + skipped as u64, &mut pages)?;
    let entries = pages[first - skipped..end - skipped].as_chunks::<ENTRY>().0;
    let decode = |(slice, bytes): (usize, &[u8; ENTRY])| {
        let (fields, stored) = bytes.split_at(ENTRY - 4);
        if stored != checksum(ply, slice, fields) {
            return Err(file.damaged(format!("the index of ply {ply} fails its checksum")));
        }
        let [low, high, length, checksum, cells] =
            bytemuck::pod_read_unaligned::<[u32; 5]>(fields).map(u32::from_le);
        let offset = u64::from(high) << 32 | u64::from(low);
        Ok(Entry { extent: Extent { offset, length, checksum }, cells })
    };
    slices.zip(entries).map(decode).collect()
}
