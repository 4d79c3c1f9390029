//! Jobs at the two ends of a forward pass, which keeps the positions not yet reached as "open".

use super::block::{Block, OrderSet};
use super::parcel::{ParcelReader, ParcelWriter, Written};
use super::simd::{Job, Simd};
use crate::index::{Address, Cell, Orders, Slice};

/// Writes the parcel of the start positions in a slice, then that of all its other positions.
pub(crate) struct Seed<'a> {
    pub slice: Slice,
    pub starts: &'a [Address],
    pub found_out: &'a mut [u8],
    pub open_out: &'a mut [u8],
}

impl Job for Seed<'_> {
    type Output = [Written; 2];

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> [Written; 2] {
        let orders = &Orders::of(self.slice.layer.pieces).list;
        let (mut found_out, mut open_out) =
            (ParcelWriter::new(self.found_out), ParcelWriter::new(self.open_out));
        let (mut found, mut open) = (Block::new(), Block::new());
        for occupied in self.slice.occupancies() {
            found.present = OrderSet::EMPTY;
            for start in self
                .starts
                .iter()
                .filter(|start| (start.layer, start.occupied) == (self.slice.layer, occupied))
            {
                found.widen(OrderSet::of(start.order..start.order + 1));
                found.cells[start.order].insert(start.lane);
            }
            open.present = OrderSet::of(0..orders.len());
            open.cells.iter_mut().zip(orders).for_each(|(cell, order)| *cell = order.valid);
            open.subtract(simd, &found);
            found_out.push(simd, &found);
            open_out.push(simd, &open);
        }
        [found_out.finish(), open_out.finish()]
    }
}

/// Gives the positions that a slice's parcel lacks, as a cell for each block and order.
pub(crate) struct Complement<'a> {
    pub slice: Slice,
    pub parcel: &'a [u8],
}

impl Job for Complement<'_> {
    type Output = Vec<Cell>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Vec<Cell> {
        let orders = &Orders::of(self.slice.layer.pieces).list;
        let mut reader = ParcelReader::new(self.parcel);
        let mut block = Block::new();
        let mut cells = Vec::with_capacity(self.slice.blocks.len() * orders.len());
        for _ in self.slice.blocks {
            reader.read(simd, &mut block);
            block.widen(OrderSet::of(0..orders.len()));
            cells.extend(orders.iter().zip(&block.cells).map(|(order, &cell)| order.valid & !cell));
        }
        cells
    }
}
