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
        // A look-up is much cheaper than a 128-bit shift.
        static BITS: [[u128; 2]; ORDER_LIMIT] = {
            let mut bits = [[0; 2]; ORDER_LIMIT];
            let mut order = 0;
            while order < ORDER_LIMIT {
                bits[order][1] = 1 << order;
                order += 1;
            }
            bits
        };
        self.0 ^= BITS[order % ORDER_LIMIT][usize::from(condition)];
    }
}

impl BitAnd for OrderSet {
    type Output = OrderSet;

    #[inline(always)]
    fn bitand(self, other: OrderSet) -> OrderSet {
        OrderSet(self.0 & other.0)
    }
}

impl IntoIterator for OrderSet {
    type Item = usize;
    type IntoIter = Members;

    #[inline(always)]
    fn into_iter(self) -> Members {
        Members { word: self.0 as u64, next_word: (self.0 >> 64) as u64, base: 0 }
    }
}

/// Walks a word at a time, which takes a third of the instructions of 128-bit arithmetic.
pub(super) struct Members {
    word: u64,
    next_word: u64,
    base: usize,
}

impl Iterator for Members {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.word == 0 {
            if self.next_word == 0 {
                return None;
            }
            *self = Members { word: self.next_word, next_word: 0, base: 64 };
        }
        let order = self.base | self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some(order % ORDER_LIMIT)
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

    /// Takes the empty cells out of `present`.
    #[inline(always)]
    pub fn prune<S: Simd>(&mut self, simd: S) {
        for order in self.present {
            self.present.toggle_if(order, simd.is_empty(simd.load(&self.cells[order])));
        }
    }

    /// Makes these the cells that are present, all empty.
    #[inline(always)]
    pub fn clear(&mut self, orders: OrderSet) {
        self.present = OrderSet::EMPTY;
        self.widen(orders);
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
