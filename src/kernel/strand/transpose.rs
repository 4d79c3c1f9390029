//! Exchanges cells and lanes.

use super::{LANES, Rows, STRAND_CELLS};
use crate::index::Cell;

/// Between cells `APART` places apart, exchanges groups of `BITS` bits: the odd groups of the first
/// for the even groups of the second. Each such step exchanges one bit of a row's number with one
/// of a column's.
#[inline(always)]
fn exchange<const APART: usize, const BITS: u32>(cells: &mut [Cell]) {
    let even = u64::MAX / ((1 << BITS) + 1);
    for group in cells.chunks_exact_mut(2 * APART) {
        let (firsts, seconds) = group.split_at_mut(APART);
        for (first, second) in firsts.iter_mut().zip(seconds) {
            let (mut a, mut b) = (first.0, second.0);
            for word in 0..4 {
                let differing = (a[word] >> BITS ^ b[word]) & even;
                a[word] ^= differing << BITS;
                b[word] ^= differing;
            }
            (*first, *second) = (Cell(a), Cell(b));
            // Keeps the compiler to one vector for each cell, rather than a word of several.
            std::hint::black_box(());
        }
    }
}

/// The last two steps, which move whole words.
#[inline(always)]
fn exchange_words<const APART: usize>(cells: &mut [Cell]) {
    for group in cells.chunks_exact_mut(4 * APART) {
        for first in 0..APART {
            let old: [Cell; 4] = std::array::from_fn(|row| group[first + row * APART]);
            for row in 0..4 {
                group[first + row * APART] = Cell(std::array::from_fn(|word| old[word].0[row]));
            }
        }
    }
}

/// Turns eight bit planes for each cell into rows.
#[inline(always)]
pub(super) fn planes_to_rows(planes: &mut Rows) {
    exchange::<1, 1>(planes);
    exchange::<2, 2>(planes);
    exchange::<4, 4>(planes);
    bytes::<8, 16, 32, 64>(planes);
}

/// Turns each 32 rows into the bytes of those lanes for each cell, or back.
#[inline(always)]
pub(super) fn turn_bytes(rows: &mut Rows) {
    bytes::<1, 2, 4, 8>(rows);
}

#[inline(always)]
fn bytes<const A: usize, const B: usize, const C: usize, const D: usize>(rows: &mut Rows) {
    exchange::<A, 8>(rows);
    exchange::<B, 16>(rows);
    exchange::<C, 32>(rows);
    exchange_words::<D>(rows);
}

/// For each lane, the cells that have it.
#[inline(always)]
pub(super) fn cells_by_lane(lanes: &[Cell]) -> [u32; LANES] {
    let mut cells = [Cell::EMPTY; STRAND_CELLS];
    cells[..lanes.len()].copy_from_slice(lanes);
    turn_bits(&mut cells);
    std::array::from_fn(|lane| cells[lane % 32].eighth(lane / 32))
}

/// The inverse of [`cells_by_lane`].
#[inline(always)]
pub(super) fn lanes_by_cell(cells: &[u32; LANES]) -> [Cell; STRAND_CELLS] {
    let word = |lane: usize| u64::from(cells[lane]) | u64::from(cells[lane + 32]) << 32;
    let mut lanes = std::array::from_fn(|row| Cell(std::array::from_fn(|at| word(64 * at + row))));
    turn_bits(&mut lanes);
    lanes
}

/// Turns each eighth of the cells, which is a square of bits.
#[inline(always)]
fn turn_bits(cells: &mut [Cell; STRAND_CELLS]) {
    exchange::<1, 1>(cells);
    exchange::<2, 2>(cells);
    exchange::<4, 4>(cells);
    exchange::<8, 8>(cells);
    exchange::<16, 16>(cells);
}
