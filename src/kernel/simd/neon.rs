//! The vector operations in NEON, whose registers hold half a cell each.

#![allow(unsafe_code, reason = "intrinsics need the processor check that `Neon::detect` makes")]

use std::arch::aarch64::*;
use std::mem::transmute;

use bytemuck::cast;

use super::intrinsics::{PACK, SPREAD, checked, join_words, split_words};
use super::operations::{Simd, WordChoice};
use crate::index::Cell;

/// Each byte's bit in its word's part of a `chosen` mask.
const BIT_OF_BYTE: u64 = u64::from_le_bytes([1, 2, 4, 8, 16, 32, 64, 128]);
const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);

type Halves = [uint8x16_t; 2];

/// Arm targets compile all code with NEON, so a job needs no entry point that enables it.
#[derive(Clone, Copy)]
pub(super) struct Neon(());

impl Neon {
    pub fn detect() -> Option<Neon> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Neon(()))
    }

    /// Shuffles each word's bytes by the table's entry for its eight bits of `chosen`.
    #[inline(always)]
    fn shuffle_words(self, [low, high]: Halves, table: &[u64; 256], chosen: u32) -> Halves {
        // The instruction indexes 16 bytes at a time, so odd words start at byte 8.
        const ODD: u64 = 8 * EACH_BYTE;
        let [a, b, c, d] = chosen.to_le_bytes();
        let entry = |byte: u8| table[usize::from(byte)];
        let indices = self.load(&Cell([entry(a), entry(b) | ODD, entry(c), entry(d) | ODD]));
        checked!([vqtbl1q_u8(low, indices[0]), vqtbl1q_u8(high, indices[1])])
    }
}

/// Evaluates an expression for each half of the named values.
macro_rules! by_halves {
    (|$($name:ident),+| $body:expr) => {
        checked!([{ $(let $name = $name[0];)+ $body }, { $(let $name = $name[1];)+ $body }])
    };
}

impl Simd for Neon {
    type Bits = Halves;

    #[inline(always)]
    fn load(self, cell: &Cell) -> Halves {
        // SAFETY: both types are 32 plain bytes.
        unsafe { transmute::<Cell, Halves>(*cell) }
    }

    #[inline(always)]
    fn store(self, bits: Halves) -> Cell {
        // SAFETY: both types are 32 plain bytes.
        unsafe { transmute::<Halves, Cell>(bits) }
    }

    #[inline(always)]
    fn and(self, a: Halves, b: Halves) -> Halves {
        by_halves!(|a, b| vandq_u8(a, b))
    }

    #[inline(always)]
    fn or(self, a: Halves, b: Halves) -> Halves {
        by_halves!(|a, b| vorrq_u8(a, b))
    }

    #[inline(always)]
    fn xor(self, a: Halves, b: Halves) -> Halves {
        by_halves!(|a, b| veorq_u8(a, b))
    }

    #[inline(always)]
    fn without(self, a: Halves, b: Halves) -> Halves {
        by_halves!(|a, b| vbicq_u8(a, b))
    }

    #[inline(always)]
    fn is_empty(self, [low, high]: Halves) -> bool {
        checked!(vmaxvq_u32(vreinterpretq_u32_u8(vorrq_u8(low, high))) == 0)
    }

    #[inline(always)]
    fn choose_words(self, [low, high]: Halves, choice: &WordChoice) -> Halves {
        let indices = self.load(&cast(choice.0));
        by_halves!(|indices| {
            // The 32 bits at index n are bytes 4n to 4n + 3.
            let bytes =
                vmlaq_n_u32(vdupq_n_u32(0x0302_0100), vreinterpretq_u32_u8(indices), 0x0404_0404);
            vqtbl2q_u8(uint8x16x2_t(low, high), vreinterpretq_u8_u32(bytes))
        })
    }

    #[inline(always)]
    fn shift_left(self, bits: Halves, places: u64) -> Halves {
        by_halves!(|bits| vreinterpretq_u8_u64(vshlq_u64(
            vreinterpretq_u64_u8(bits),
            vdupq_n_s64(places as i64)
        )))
    }

    #[inline(always)]
    fn shift_right(self, bits: Halves, places: u64) -> Halves {
        // A negative count shifts right.
        by_halves!(|bits| vreinterpretq_u8_u64(vshlq_u64(
            vreinterpretq_u64_u8(bits),
            vdupq_n_s64(-(places as i64))
        )))
    }

    #[inline(always)]
    fn rotate(self, bits: Halves, places: u64) -> Halves {
        self.or(self.shift_left(bits, places), self.shift_right(bits, 64 - places))
    }

    #[inline(always)]
    fn reverse(self, bits: Halves) -> Halves {
        by_halves!(|bits| vrev64q_u8(vrbitq_u8(bits)))
    }

    #[inline(always)]
    fn nonzero_bytes(self, bits: Halves) -> u32 {
        let nonzero = by_halves!(|bits| vtstq_u8(bits, bits));
        let [low, high] = self.and(nonzero, self.load(&Cell([BIT_OF_BYTE; 4])));
        checked! {
            // Adding neighbours three times leaves one byte for each word.
            let pairs = vpaddq_u8(low, high);
            let fours = vpaddq_u8(pairs, pairs);
            vgetq_lane_u32::<0>(vreinterpretq_u32_u8(vpaddq_u8(fours, fours)))
        }
    }

    #[inline(always)]
    fn compress(self, bits: Halves, chosen: u32, out: &mut [u8; 32]) {
        join_words(cast(self.store(self.shuffle_words(bits, &PACK, chosen))), chosen, out);
    }

    #[inline(always)]
    fn expand(self, packed: &[u8; 32], chosen: u32) -> Halves {
        self.shuffle_words(self.load(&Cell(split_words(packed, chosen))), &SPREAD, chosen)
    }
}
