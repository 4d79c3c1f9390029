//! Packs blocks into a parcel.

use super::{BLOCK_MAP, BYTE_MAP, CELL_MAP, PackedBlock};
use crate::index::Orders;
use crate::kernel::block::{Block, OrderSet};
use crate::kernel::simd::Simd;

/// The most hand compositions in a layer.
const MAX_HANDS: usize = 7;

/// With fewer cells than this for each that changes, packing a block anew is cheaper than copying.
const CELLS_PER_CHANGE: usize = 4;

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

pub(in crate::kernel) struct ParcelWriter<'a> {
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

    /// Appends what is left of a packed block without some positions. Where those are few, the
    /// cells between them are copied as they are. `spare` is overwritten.
    #[inline(always)]
    pub fn push_without<S: Simd>(
        &mut self,
        simd: S,
        packed: &PackedBlock,
        gone: &Block,
        spare: &mut Block,
    ) {
        let changed = packed.present & gone.present;
        if changed.len() * CELLS_PER_CHANGE >= packed.present.len() {
            packed.unpack(simd, spare);
            spare.subtract(simd, gone);
            return self.push(simd, spare);
        }
        spare.present = packed.present;
        for order in changed {
            let rest = simd.without(packed.cell(simd, order), simd.load(&gone.cells[order]));
            spare.shrink(simd, order, rest);
        }
        self.blocks |= 1 << self.next_block;
        self.next_block += 1;
        let cells = spare.present.len();
        let (cell_map, rest) = self.out[self.written.length..].split_at_mut(CELL_MAP);
        cell_map.copy_from_slice(&spare.present.0.to_le_bytes()[..CELL_MAP]);
        let (byte_maps, bytes) = rest.split_at_mut(cells * BYTE_MAP);
        let (byte_maps, mut used) = (byte_maps.as_chunks_mut().0, 0);
        // The next cell to read and to write, by their places among those that are present.
        let (mut from, mut to) = (0, 0);
        for order in changed {
            let place = packed.present.count_below(order);
            used += packed.copy(from..place, &mut byte_maps[to..], &mut bytes[used..]);
            (from, to) = (place + 1, to + place - from);
            let bits = simd.load(&spare.cells[order]);
            let chosen = simd.nonzero_bytes(bits);
            if chosen != 0 {
                byte_maps[to] = chosen.to_le_bytes();
                let out = bytes[used..].first_chunk_mut().expect("see parcel_room");
                simd.compress(bits, chosen, out);
                (to, used) = (to + 1, used + chosen.count_ones() as usize);
            }
        }
        used += packed.copy(from..packed.present.len(), &mut byte_maps[to..], &mut bytes[used..]);
        self.written.length += CELL_MAP + cells * BYTE_MAP + used;
        self.written.cells += cells as u32;
    }

    /// Appends the next block, and counts what each hand composition has in it.
    #[inline(always)]
    pub fn push_tallied<S: Simd>(&mut self, simd: S, block: &Block, orders: &Orders) {
        let start = self.written.length + CELL_MAP;
        self.push(simd, block);
        if block.present.is_empty() {
            return;
        }
        let mut byte_maps = self.out[start..].as_chunks().0.iter();
        for (tally, (_, run)) in self.written.hands.iter_mut().zip(&orders.hands) {
            let (present, mut sum) = (block.present & OrderSet::of(run.clone()), *tally);
            for (order, byte_map) in present.into_iter().zip(&mut byte_maps) {
                sum.positions += block.cells[order].count();
                sum.bytes += BYTE_MAP as u32 + u32::from_le_bytes(*byte_map).count_ones();
                sum.cells += 1;
            }
            *tally = sum;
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
