//! A block of a parcel, whose cells are unpacked only as they are needed.

use std::ops::Range;

use super::{ByteMap, expand};
use crate::kernel::block::{Block, ORDER_LIMIT, OrderSet};
use crate::kernel::simd::Simd;

pub(in crate::kernel) struct PackedBlock<'a> {
    pub present: OrderSet,
    byte_maps: &'a [ByteMap],
    /// Where each cell's bytes start, and the last one's end.
    starts: [u16; ORDER_LIMIT],
    /// They run on to the parcel's end.
    bytes: &'a [u8],
}

impl<'a> PackedBlock<'a> {
    #[inline(always)]
    pub fn new() -> Self {
        PackedBlock { present: OrderSet::EMPTY, byte_maps: &[], starts: [0; _], bytes: &[] }
    }

    /// Becomes the block with these maps, and gives the bytes after its own.
    #[inline(always)]
    pub(super) fn set(
        &mut self,
        present: OrderSet,
        byte_maps: &'a [ByteMap],
        bytes: &'a [u8],
    ) -> &'a [u8] {
        let mut length = 0;
        for (end, byte_map) in self.starts[1..].iter_mut().zip(byte_maps) {
            length += u32::from_le_bytes(*byte_map).count_ones() as usize;
            *end = length as u16;
        }
        (self.present, self.byte_maps, self.bytes) = (present, byte_maps, bytes);
        bytes.get(length..).unwrap_or_else(|| {
            (self.present, self.byte_maps) = (OrderSet::EMPTY, &[]);
            &[]
        })
    }

    /// Takes out of another block what this one lacks.
    #[inline(always)]
    pub fn restrict<S: Simd>(&self, simd: S, block: &mut Block) {
        let mut present = block.present & self.present;
        for order in present {
            let both = simd.and(simd.load(&block.cells[order]), self.cell(simd, order));
            block.cells[order] = simd.store(both);
            present.toggle_if(order, simd.is_empty(both));
        }
        block.present = present;
    }

    #[inline(always)]
    pub fn unpack<S: Simd>(&self, simd: S, block: &mut Block) {
        block.present = self.present;
        for ((byte_map, &start), order) in self.byte_maps.iter().zip(&self.starts).zip(self.present)
        {
            let bits = expand(simd, &self.bytes[start.into()..], u32::from_le_bytes(*byte_map));
            block.cells[order] = simd.store(bits);
        }
    }

    /// A cell that is present.
    #[inline(always)]
    pub(super) fn cell<S: Simd>(&self, simd: S, order: usize) -> S::Bits {
        let place = self.present.count_below(order);
        let bytes = &self.bytes[usize::from(self.starts[place % ORDER_LIMIT])..];
        expand(simd, bytes, u32::from_le_bytes(self.byte_maps[place]))
    }

    /// Copies the cells at these places as they are, and gives the number of their bytes.
    #[inline(always)]
    pub(super) fn copy(
        &self,
        places: Range<usize>,
        byte_maps: &mut [ByteMap],
        bytes: &mut [u8],
    ) -> usize {
        let (start, end) = (self.starts[places.start].into(), self.starts[places.end].into());
        byte_maps[..places.len()].copy_from_slice(&self.byte_maps[places]);
        bytes[..end - start].copy_from_slice(&self.bytes[start..end]);
        end - start
    }
}
