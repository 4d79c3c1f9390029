//! The vector operations in plain 64-bit arithmetic.

use super::operations::{Simd, WordChoice};
use crate::index::Cell;

#[derive(Clone, Copy)]
pub(super) struct Portable;

/// The places of the set bits, lowest first.
#[inline(always)]
fn places(mut chosen: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (chosen != 0).then(|| chosen.trailing_zeros() as usize);
        chosen &= chosen.wrapping_sub(1);
        place
    })
}

impl Simd for Portable {
    type Bits = Cell;

    #[inline(always)]
    fn load(self, cell: &Cell) -> Cell {
        *cell
    }

    #[inline(always)]
    fn store(self, bits: Cell) -> Cell {
        bits
    }

    #[inline(always)]
    fn and(self, a: Cell, b: Cell) -> Cell {
        a & b
    }

    #[inline(always)]
    fn or(self, a: Cell, b: Cell) -> Cell {
        a | b
    }

    #[inline(always)]
    fn xor(self, a: Cell, b: Cell) -> Cell {
        Cell(std::array::from_fn(|word| a.0[word] ^ b.0[word]))
    }

    #[inline(always)]
    fn without(self, a: Cell, b: Cell) -> Cell {
        a & !b
    }

    #[inline(always)]
    fn is_empty(self, Cell([a, b, c, d]): Cell) -> bool {
        a | b | c | d == 0
    }

    #[inline(always)]
    fn choose_words(self, bits: Cell, choice: &WordChoice) -> Cell {
        Cell(std::array::from_fn(|place| bits.0[choice.word(place)]))
    }

    #[inline(always)]
    fn shift_left(self, bits: Cell, places: u64) -> Cell {
        Cell(std::array::from_fn(|word| bits.0[word] << places))
    }

    #[inline(always)]
    fn shift_right(self, bits: Cell, places: u64) -> Cell {
        Cell(std::array::from_fn(|word| bits.0[word] >> places))
    }

    #[inline(always)]
    fn rotate(self, bits: Cell, places: u64) -> Cell {
        Cell(std::array::from_fn(|word| bits.0[word].rotate_left(places as u32)))
    }

    #[inline(always)]
    fn reverse(self, bits: Cell) -> Cell {
        Cell(std::array::from_fn(|word| bits.0[word].reverse_bits()))
    }

    #[inline(always)]
    fn nonzero_bytes(self, bits: Cell) -> u32 {
        const LOW_SEVEN: u64 = 0x7f7f_7f7f_7f7f_7f7f;
        bits.0.iter().rev().fold(0, |found, &word| {
            let top_bits = (((word & LOW_SEVEN) + LOW_SEVEN) | word) & !LOW_SEVEN;
            // The product gathers the top bit of each byte in the highest byte.
            found << 8 | (top_bits.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u32
        })
    }

    #[inline(always)]
    fn compress(self, bits: Cell, chosen: u32, out: &mut [u8; 32]) {
        let bytes: [u8; 32] = bytemuck::cast(bits.0.map(u64::to_le));
        for (out, place) in out.iter_mut().zip(places(chosen)) {
            *out = bytes[place];
        }
    }

    #[inline(always)]
    fn expand(self, packed: &[u8; 32], chosen: u32) -> Cell {
        let mut cell = Cell::EMPTY;
        for (&byte, place) in packed.iter().zip(places(chosen)) {
            cell.0[place / 8] |= u64::from(byte) << (place % 8 * 8);
        }
        cell
    }
}
