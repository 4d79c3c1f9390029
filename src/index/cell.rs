//! 256 positions that differ only in owners and hens.

use std::ops::{BitAnd, BitOr, Not};

use bytemuck::{Pod, Zeroable};

use super::Label;

/// One bit for each lane.
///
/// Bits 0 to 5 of a lane's number say, by [`Label`], which pieces the waiting side owns. Bits 6
/// and 7, which choose the word, say which of the two chicks are hens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Cell(pub [u64; 4]);

impl Cell {
    pub const EMPTY: Cell = Cell([0; 4]);

    /// The lanes whose number passes the test.
    pub fn of(test: impl Fn(u8) -> bool) -> Cell {
        let mut cell = Cell::EMPTY;
        (0..=u8::MAX).filter(|&lane| test(lane)).for_each(|lane| cell.insert(lane));
        cell
    }

    /// The lanes in which the waiting side owns the piece.
    #[inline(always)]
    pub fn waiter_owns(label: Label) -> Cell {
        const BY_LABEL: [u64; 6] = [
            0xaaaa_aaaa_aaaa_aaaa,
            0xcccc_cccc_cccc_cccc,
            0xf0f0_f0f0_f0f0_f0f0,
            0xff00_ff00_ff00_ff00,
            0xffff_0000_ffff_0000,
            0xffff_ffff_0000_0000,
        ];
        Cell([BY_LABEL[label.index()]; 4])
    }

    pub fn insert(&mut self, lane: u8) {
        self.0[usize::from(lane >> 6)] |= 1 << (lane & 63);
    }

    pub fn contains(&self, lane: u8) -> bool {
        self.0[usize::from(lane >> 6)] >> (lane & 63) & 1 == 1
    }

    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// The lanes from 32 times `number` on.
    #[inline(always)]
    pub fn eighth(&self, number: usize) -> u32 {
        (self.0[number / 2] >> (number % 2 * 32)) as u32
    }

    /// How many of the cell's lanes come before this one.
    pub fn count_below(&self, lane: u8) -> u32 {
        let word = usize::from(lane >> 6);
        let whole: u32 = self.0[..word].iter().map(|word| word.count_ones()).sum();
        whole + (self.0[word] & ((1 << (lane & 63)) - 1)).count_ones()
    }

    /// The lanes that are set, lowest first.
    #[inline(always)]
    pub fn lanes(self) -> impl Iterator<Item = u8> {
        (0..4u8).flat_map(move |word| {
            let mut bits = self.0[usize::from(word)];
            std::iter::from_fn(move || {
                let lane = (bits != 0).then(|| word << 6 | bits.trailing_zeros() as u8);
                bits &= bits.wrapping_sub(1);
                lane
            })
        })
    }
}

impl BitAnd for Cell {
    type Output = Cell;

    #[inline(always)]
    fn bitand(self, other: Cell) -> Cell {
        Cell(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for Cell {
    type Output = Cell;

    #[inline(always)]
    fn bitor(self, other: Cell) -> Cell {
        Cell(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl Not for Cell {
    type Output = Cell;

    #[inline(always)]
    fn not(self) -> Cell {
        Cell(std::array::from_fn(|word| !self.0[word]))
    }
}
