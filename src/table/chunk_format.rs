//! A chunk's file: a sealed header, an index with an entry for each bundle, and the bundles.

use serde::{Deserialize, Serialize};

use crate::index::Chunk;
use crate::storage::sealed::{self, FORMAT_VERSION, Payload, Unsealed};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Header {
    /// The squares of the mover's and the waiting lion, and the hand.
    pub chunk: [u8; 3],
    /// The last ply that it holds. Later wins and losses are stored as draws.
    pub ply: [u8; 2],
}

impl Payload for Header {
    const KIND: u8 = b'C';

    fn from_format_1(bytes: &[u8]) -> postcard::Result<Header> {
        Ok(Header { chunk: postcard::from_bytes(bytes)?, ply: ALL_PLIES.to_le_bytes() })
    }
}

/// What a file of format 1 holds.
pub(super) const ALL_PLIES: u16 = u16::MAX;

pub(super) const LONGEST_HEADER: usize = sealed::overhead(FORMAT_VERSION) + size_of::<Header>();

/// An index entry's bytes: the bundle's offset (8), length and checksum.
pub(super) const ENTRY: usize = 16;

pub(super) fn name(chunk: Chunk) -> [u8; 3] {
    [chunk.lions.mover.index(), chunk.lions.waiter.index(), chunk.hand.index()].map(|n| n as u8)
}

/// What a file's header says about all that follows it.
pub(super) struct Place {
    /// Where the index starts.
    index: u64,
    /// Each bundle's checksum starts from this, so that one from another file is caught.
    hasher: crc32fast::Hasher,
}

impl Place {
    pub fn new(header: &Unsealed<Header>) -> Place {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(&[header.variant.board.ranks()]);
        hasher.update(&header.payload.chunk);
        if header.version > 1 {
            hasher.update(&header.payload.ply);
            hasher.update(&header.variant.rules.to_bits().to_le_bytes());
        }
        Place { index: header.length as u64, hasher }
    }

    pub fn entry_offset(&self, number: u32) -> u64 {
        self.index + u64::from(number) * ENTRY as u64
    }

    /// Covers the bundle's number too, so that a whole bundle in the wrong place is caught.
    pub fn checksum(&self, number: u32, packed: &[u8]) -> u32 {
        let mut hasher = self.hasher.clone();
        hasher.update(&number.to_le_bytes());
        hasher.update(packed);
        hasher.finalize()
    }
}
