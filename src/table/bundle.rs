//! The table's unit of compression: the distances of a few blocks of one chunk.
//!
//! It holds a byte for each position that the rules leave undecided, in the order of blocks, cells
//! and lanes: the low byte of its distance, or 0 for a draw. If any distance passes 255, all the
//! high bytes follow.

use std::cell::RefCell;
use std::io;
use std::ops::Range;

use zstd::bulk::{Compressor, Decompressor};
use zstd::zstd_safe::{CParameter, ParamSwitch};

use crate::index::{Address, BLOCKS_PER_SLICE, Cell, Chunk, Hand, Layout, Orders};
use crate::kernel::{HandDistances, Threats};
use crate::rules::{Value, Variant};

/// The most cells in a bundle: few enough to unpack for every probe.
const MAX_CELLS: usize = 128;

/// More than a bundle's bytes, compressed or not.
pub(super) const LARGEST_BUNDLE: usize = 2 * MAX_CELLS * 256 + 1024;

/// The blocks in a bundle. It is a power of two, so bundles never straddle slices.
pub(crate) fn blocks_per_bundle(hand: Hand) -> u32 {
    (1 << (MAX_CELLS / Orders::of_hand(hand).len()).ilog2()).min(BLOCKS_PER_SLICE)
}

/// The bundles of a chunk with this hand composition.
pub(crate) fn bundle_count(layout: &Layout, hand: Hand) -> u32 {
    layout.blocks(hand.pieces_on_board()).div_ceil(blocks_per_bundle(hand))
}

/// Compresses bundles.
pub(crate) struct Packer {
    compressor: Compressor<'static>,
    plain: Vec<u8>,
}

impl Packer {
    pub fn new() -> io::Result<Packer> {
        // Nearly all the gain is in the entropy coding. Hardly looking for repeats costs 6% in size,
        // and makes a probe half again as fast.
        let mut compressor = Compressor::new(1)?;
        compressor.set_parameter(CParameter::MinMatch(7))?;
        compressor.set_parameter(CParameter::TargetLength(1000))?;
        compressor.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
        Ok(Packer { compressor, plain: Vec::new() })
    }

    /// The bundles of one hand composition in one slice.
    pub fn pack(&mut self, hand: Hand, distances: &HandDistances) -> io::Result<Vec<Vec<u8>>> {
        let mut start = 0;
        let pack_one = |ends: &[usize]| {
            let range = start..ends[ends.len() - 1];
            start = range.end;
            self.plain.clear();
            self.plain.extend(&distances.low_bytes[range.clone()]);
            let high =
                distances.high_bytes.get(range).filter(|high| high.iter().any(|&byte| byte != 0));
            self.plain.extend(high.unwrap_or_default());
            let mut packed = self.compressor.compress(&self.plain)?;
            packed.shrink_to_fit();
            Ok(packed)
        };
        distances.block_ends.chunks(blocks_per_bundle(hand) as usize).map(pack_one).collect()
    }
}

/// A bundle, unpacked.
pub(crate) struct Bundle {
    chunk: Chunk,
    blocks: Range<u32>,
    orders: Range<usize>,
    /// For each cell, the lanes that are stored.
    lanes: Vec<Cell>,
    /// For each cell, how many positions come before it.
    starts: Vec<u32>,
    count: usize,
    bytes: Vec<u8>,
}

impl Bundle {
    /// More than the memory that one takes.
    pub const LARGEST: usize = LARGEST_BUNDLE + MAX_CELLS * 40;

    /// Unpacks bundle `number` of a chunk whose layer has so many blocks, unless the bytes are not that.
    pub(super) fn unpack(
        variant: Variant,
        chunk: Chunk,
        layer_blocks: u32,
        number: u32,
        packed: &[u8],
    ) -> Option<Bundle> {
        thread_local!(static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default());
        let first = number * blocks_per_bundle(chunk.hand);
        let blocks = first..layer_blocks.min(first + blocks_per_bundle(chunk.hand));
        let orders = Orders::of_hand(chunk.hand);
        let list = &Orders::of(chunk.layer().pieces).list[orders.clone()];
        let mut lanes = Vec::with_capacity(blocks.len() * orders.len());
        for occupied in chunk.layer().occupancies(blocks.clone()) {
            let threats = Threats::new(variant, chunk.lions, occupied);
            lanes.extend(list.iter().map(|order| threats.undecided(order)));
        }
        let mut count = 0;
        let start = |cell: &Cell| {
            let start = count as u32;
            count += cell.count() as usize;
            start
        };
        let starts = lanes.iter().map(start).collect();
        let bytes = DECOMPRESSOR.with_borrow_mut(|zstd| zstd.decompress(packed, 2 * count)).ok()?;
        [count, 2 * count].contains(&bytes.len()).then_some(Bundle {
            chunk,
            blocks,
            orders,
            lanes,
            starts,
            count,
            bytes,
        })
    }

    /// The value of a stored position, given its block's number, its order and its lane.
    pub fn value(&self, block: u32, order: usize, lane: u8) -> Value {
        let cell =
            (block - self.blocks.start) as usize * self.orders.len() + order - self.orders.start;
        debug_assert!(self.lanes[cell].contains(lane));
        Value::decided_at(
            self.distance((self.starts[cell] + self.lanes[cell].count_below(lane)) as usize),
        )
    }

    /// The distance of each stored position, in order; 0 for a draw.
    pub fn distances(&self) -> impl ExactSizeIterator<Item = u16> + '_ {
        (0..self.count).map(|position| self.distance(position))
    }

    /// Writes a byte for each position, not zero if a ply up to `last` decided it. Gives how many.
    pub fn mark_decided(&self, last: u16, marks: &mut [u8]) -> usize {
        let (low, high) = self.bytes.split_at(self.count);
        let is_decided = |distance: u16| u8::from(distance.wrapping_sub(1) < last);
        if high.is_empty() {
            marks.iter_mut().zip(low).for_each(|(mark, &low)| *mark = is_decided(low.into()));
        } else {
            marks.iter_mut().zip(self.distances()).for_each(|(mark, at)| *mark = is_decided(at));
        }
        self.count
    }

    /// Adds its distances to those of later plies, from position `start` of theirs on. Gives where
    /// it ends. A position that both have has the same distance in both.
    pub fn merge_into(&self, later: &mut HandDistances, start: usize) -> usize {
        let merge =
            |old: &[u8], new: &mut [u8]| new.iter_mut().zip(old).for_each(|(new, old)| *new |= old);
        let (low, high) = self.bytes.split_at(self.count);
        merge(low, &mut later.low_bytes[start..]);
        merge(high, later.high_bytes.get_mut(start..).unwrap_or_default());
        start + self.count
    }

    /// Each cell's address, at lane 0, and the lanes of it that are stored, in order.
    pub fn cells(&self) -> impl Iterator<Item = (Address, Cell)> + '_ {
        let layer = self.chunk.layer();
        let addresses = layer.occupancies(self.blocks.clone()).flat_map(move |occupied| {
            self.orders.clone().map(move |order| Address { layer, occupied, order, lane: 0 })
        });
        addresses.zip(self.lanes.iter().copied())
    }

    /// Visits every stored position, in order.
    pub fn for_each(&self, mut visit: impl FnMut(Address, Value)) {
        let mut distances = self.distances();
        for (address, lanes) in self.cells() {
            for (lane, distance) in lanes.lanes().zip(&mut distances) {
                visit(Address { lane, ..address }, Value::decided_at(distance));
            }
        }
    }

    fn distance(&self, position: usize) -> u16 {
        u16::from_le_bytes([
            self.bytes[position],
            self.bytes.get(self.count + position).map_or(0, |&b| b),
        ])
    }
}
