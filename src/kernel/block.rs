//! A block of cells being worked on.

use std::ops::{BitAnd, Range};

use bytemuck::{Pod, Zeroable};

use super::simd::Simd;
use crate::index::Cell;

/// Arrays indexed by an [`OrderSet`]'s members have this length, so need no bounds check.
pub(super) const ORDER_LIMIT: usize = 128;

/// A set of a block's orders. Iterating gives the lowest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct OrderSet(pub u128);

impl OrderSet {
    pub const EMPTY: OrderSet = OrderSet(0);

    #[inline(always)]
    pub fn of(orders: Range<usize>) -> OrderSet {
        OrderSet((1 << orders.end) - (1 << orders.start))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn contains(self, order: usize) -> bool {
        self.0 >> order & 1 == 1
    }

    /// Adds or removes an order if `condition` holds, without a branch.
    #[inline(always)]
    pub fn toggle_if(&mut self, order: usize, condition: bool) {
        self.0 ^= u128::from(condition) << (order % ORDER_LIMIT);
    }
}

impl BitAnd for OrderSet {
    type Output = OrderSet;

    #[inline(always)]
    fn bitand(self, other: OrderSet) -> OrderSet {
        OrderSet(self.0 & other.0)
    }
}

impl Iterator for OrderSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let order = (self.0 != 0).then(|| self.0.trailing_zeros() as usize % ORDER_LIMIT);
        self.0 &= self.0.wrapping_sub(1);
        order
    }
}

/// A set of positions within one block. Cells outside `present` are empty, whatever they hold.
pub(super) struct Block {
    pub present: OrderSet,
    pub cells: [Cell; ORDER_LIMIT],
}

impl Block {
    #[inline(always)]
    pub fn new() -> Block {
        Block { present: OrderSet::EMPTY, cells: [Cell::EMPTY; ORDER_LIMIT] }
    }

    /// Stores a cell that is in `present`, and takes it out if it is empty.
    #[inline(always)]
    pub fn shrink<S: Simd>(&mut self, simd: S, order: usize, bits: S::Bits) {
        self.cells[order] = simd.store(bits);
        self.present.toggle_if(order, simd.is_empty(bits));
    }

    /// Makes these cells present, as empty ones where they were not.
    #[inline(always)]
    pub fn widen(&mut self, orders: OrderSet) {
        for order in OrderSet(orders.0 & !self.present.0) {
            self.cells[order] = Cell::EMPTY;
        }
        self.present.0 |= orders.0;
    }

    #[inline(always)]
    pub fn intersect<S: Simd>(&mut self, simd: S, other: &Block) {
        self.present = self.present & other.present;
        for order in self.present {
            let both = simd.and(simd.load(&self.cells[order]), simd.load(&other.cells[order]));
            self.shrink(simd, order, both);
        }
    }

    #[inline(always)]
    pub fn subtract<S: Simd>(&mut self, simd: S, other: &Block) {
        for order in self.present & other.present {
            let rest = simd.without(simd.load(&self.cells[order]), simd.load(&other.cells[order]));
            self.shrink(simd, order, rest);
        }
    }
}
