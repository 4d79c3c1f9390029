//! A *parcel* is a set of positions within one slice, packed by leaving out zero bytes.
//!
//! It starts with a 32-bit map of the slice's blocks that are not empty. Each of those has a
//! 96-bit map of its cells that are not empty, then for each such cell a 32-bit map of its bytes
//! that are not zero, then all those bytes. An empty set is an empty parcel. A subset's parcel is
//! never the longer one.

use super::block::{Block, OrderSet};
use super::simd::Simd;
use crate::index::{BLOCKS_PER_SLICE, Cell, MAX_ORDERS, Orders};

const BLOCK_MAP: usize = 4;
const CELL_MAP: usize = 12;
const BYTE_MAP: usize = 4;
const CELL: usize = 32;

/// The most hand compositions in a layer.
const MAX_HANDS: usize = 7;

/// The length of the longest parcel.
pub(crate) const fn largest_parcel() -> usize {
    BLOCK_MAP + BLOCKS_PER_SLICE as usize * (CELL_MAP + MAX_ORDERS * (BYTE_MAP + CELL))
}

/// The room needed to write a parcel of at most this length: cells are stored whole, then trimmed.
pub(crate) const fn parcel_room(length: usize) -> usize {
    length + CELL
}

/// What a cell adds to a parcel's length.
pub(crate) fn packed_length(cell: &Cell) -> usize {
    let bytes = bytemuck::bytes_of(cell).iter().filter(|&&byte| byte != 0).count();
    if bytes == 0 { 0 } else { BYTE_MAP + bytes }
}

/// One hand composition's share of a parcel.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HandTally {
    pub positions: u32,
    pub cells: u32,
    pub bytes: u32,
}

/// What a finished parcel holds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Written {
    pub length: usize,
    pub cells: u32,
    /// In the order of the layer's hand compositions; filled by [`ParcelWriter::push_tallied`].
    pub hands: [HandTally; MAX_HANDS],
}

pub(super) struct ParcelWriter<'a> {
    out: &'a mut [u8],
    blocks: u32,
    next_block: u32,
    written: Written,
}

impl<'a> ParcelWriter<'a> {
    #[inline(always)]
    pub fn new(out: &'a mut [u8]) -> Self {
        let written = Written { length: BLOCK_MAP, ..Written::default() };
        ParcelWriter { out, blocks: 0, next_block: 0, written }
    }

    /// Appends the slice's next block.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, block: &Block) {
        self.next_block += 1;
        if block.present.is_empty() {
            return;
        }
        self.blocks |= 1 << (self.next_block - 1);
        let cells = block.present.len();
        let (cell_map, rest) = self.out[self.written.length..].split_at_mut(CELL_MAP);
        cell_map.copy_from_slice(&block.present.0.to_le_bytes()[..CELL_MAP]);
        let (byte_maps, bytes) = rest.split_at_mut(cells * BYTE_MAP);
        let mut used = 0;
        for (byte_map, order) in byte_maps.as_chunks_mut().0.iter_mut().zip(block.present) {
            let bits = simd.load(&block.cells[order]);
            let chosen = simd.nonzero_bytes(bits);
            *byte_map = chosen.to_le_bytes();
            simd.compress(bits, chosen, bytes[used..].first_chunk_mut().expect("see parcel_room"));
            used += chosen.count_ones() as usize;
        }
        self.written.length += CELL_MAP + cells * BYTE_MAP + used;
        self.written.cells += cells as u32;
    }

    /// Appends the next block, and counts what each hand composition has in it.
    #[inline(always)]
    pub fn push_tallied<S: Simd>(&mut self, simd: S, block: &Block, orders: &Orders) {
        self.push(simd, block);
        for order in block.present {
            let (cell, tally) =
                (&block.cells[order], &mut self.written.hands[orders.list[order].run]);
            tally.positions += cell.count();
            tally.cells += 1;
            tally.bytes += BYTE_MAP as u32 + simd.nonzero_bytes(simd.load(cell)).count_ones();
        }
    }

    #[inline(always)]
    pub fn finish(self) -> Written {
        if self.blocks == 0 {
            return Written::default();
        }
        self.out[..BLOCK_MAP].copy_from_slice(&self.blocks.to_le_bytes());
        self.written
    }
}

pub(super) struct ParcelReader<'a> {
    /// The blocks not yet read, from bit 0.
    blocks: u32,
    rest: &'a [u8],
}

impl<'a> ParcelReader<'a> {
    #[inline(always)]
    pub fn new(parcel: &'a [u8]) -> Self {
        let blocks = u32::from_le_bytes(padded(parcel));
        ParcelReader { blocks, rest: parcel.get(BLOCK_MAP..).unwrap_or_default() }
    }

    /// Reads the slice's next block.
    #[inline(always)]
    pub fn read<S: Simd>(&mut self, simd: S, block: &mut Block) {
        let is_empty = self.blocks & 1 == 0;
        self.blocks >>= 1;
        block.present = OrderSet::EMPTY;
        if is_empty {
            return;
        }
        let present =
            OrderSet(u128::from_le_bytes(padded(self.rest))) & OrderSet::of(0..MAX_ORDERS);
        let Some((maps, mut bytes)) =
            self.rest.split_at_checked(CELL_MAP + present.len() * BYTE_MAP)
        else {
            return;
        };
        for (byte_map, order) in maps[CELL_MAP..].as_chunks().0.iter().zip(present) {
            let chosen = u32::from_le_bytes(*byte_map);
            block.cells[order] = simd.store(match bytes.first_chunk() {
                Some(packed) => simd.expand(packed, chosen),
                None => simd.expand(&padded(bytes), chosen),
            });
            bytes = &bytes[bytes.len().min(chosen.count_ones() as usize)..];
        }
        block.present = present;
        self.rest = bytes;
    }
}

/// The first bytes, with zeros where the parcel has ended.
#[inline(always)]
pub(super) fn padded<const N: usize>(bytes: &[u8]) -> [u8; N] {
    #[cold]
    fn tail<const N: usize>(bytes: &[u8]) -> [u8; N] {
        let mut all = [0; N];
        all[..bytes.len()].copy_from_slice(bytes);
        all
    }
    match bytes.first_chunk() {
        Some(whole) => *whole,
        None => tail(bytes),
    }
}
