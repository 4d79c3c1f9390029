//! What a symmetry of the board does to a block: its pieces change order and labels.

use std::sync::LazyLock;

use arrayvec::ArrayVec;

use super::block::Block;
use super::lane_op::Relabelling;
use super::simd::Simd;
use super::transitions::renumber;
use crate::index::{Cell, Label, MAX_PIECES, Order, Orders, Symmetry};
use crate::rules::squares_in;

/// Bit `i` says that the pieces at places `i` and `i + 1` stand on different ranks. Nothing else
/// about the squares matters: a reflection reverses each rank, and a half turn reverses all.
type Breaks = usize;

const BREAK_PATTERNS: usize = 1 << (MAX_PIECES - 1);

struct Tables {
    /// By symmetry, number of pieces, breaks and order: the new order and its relabelling.
    images: Vec<Vec<[u8; 2]>>,
    relabellings: [Relabelling; 8],
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let mut images = Vec::new();
    for (turn, mirror) in [(false, false), (false, true), (true, false), (true, true)] {
        for pieces in 0..=MAX_PIECES {
            for breaks in 0..BREAK_PATTERNS {
                let orders = Orders::of(pieces).list.iter();
                images.push(orders.map(|order| image(order, breaks, turn, mirror)).collect());
            }
        }
    }
    let swaps = |bits: usize| std::array::from_fn(|kind| bits >> kind & 1 == 1);
    Tables { images, relabellings: std::array::from_fn(|bits| Relabelling::new(swaps(bits))) }
});

fn image(order: &Order, breaks: Breaks, turn: bool, mirror: bool) -> [u8; 2] {
    let mut labels: ArrayVec<Label, MAX_PIECES> = order.labels.clone();
    let mut rank_start = 0;
    for end in 1..=labels.len() {
        if mirror && (end == labels.len() || breaks >> (end - 1) & 1 == 1) {
            labels[rank_start..end].reverse();
            rank_start = end;
        }
    }
    if turn {
        labels.reverse();
    }
    let (number, swaps) = renumber(&labels);
    // With the sides exchanged, a pair in hand must swap for the mover's to be first again.
    let swapped = |kind: usize| swaps[kind] || (turn && order.hand.counts()[kind] == 2);
    [number as u8, (0..3).map(|kind| u8::from(swapped(kind)) << kind).sum()]
}

/// One symmetry applied to the cells of one block.
pub(super) struct Reorder {
    images: &'static [[u8; 2]],
    relabellings: &'static [Relabelling; 8],
    turn: bool,
}

impl Reorder {
    #[inline(always)]
    pub fn new(symmetry: Symmetry, occupied: u32) -> Reorder {
        let ranks = squares_in(occupied).map(|square| square.rank());
        let next_ranks =
            squares_in(occupied & occupied.wrapping_sub(1)).map(|square| square.rank());
        let changes = ranks.zip(next_ranks).enumerate();
        let breaks: Breaks = changes.map(|(place, (a, b))| usize::from(a != b) << place).sum();
        let variant = 2 * usize::from(symmetry.turn) + usize::from(symmetry.mirror);
        let layer = variant * (MAX_PIECES + 1) + occupied.count_ones() as usize;
        let tables: &'static Tables = &TABLES;
        let images = &tables.images[layer * BREAK_PATTERNS + breaks];
        Reorder { images, relabellings: &tables.relabellings, turn: symmetry.turn }
    }

    /// Adds the image of one block to the cells present in another.
    #[inline(always)]
    pub fn add_image<S: Simd>(&self, simd: S, original: &Block, block: &mut Block) {
        for order in original.present {
            let (image, bits) = self.apply(simd, order, &original.cells[order]);
            block.cells[image] = simd.store(simd.or(simd.load(&block.cells[image]), bits));
        }
    }

    /// The order and the lanes of a cell's image.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, order: usize, cell: &Cell) -> (usize, S::Bits) {
        let [image, swaps] = self.images[order];
        let bits = self.relabellings[usize::from(swaps % 8)].apply(simd, cell);
        // Reversing a word inverts all six owner bits of each lane's number.
        (usize::from(image), if self.turn { simd.reverse(bits) } else { bits })
    }
}
