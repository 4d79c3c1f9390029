//! What a move does to a cell's lanes.
//!
//! Take the mover's first giraffe (label 2) capturing the second chick (label 1), with no like
//! pieces changing order. The move exists in the lanes whose bit 2 is clear, as the mover owns the
//! giraffe, and whose bit 1 is set, as the waiting side owns the chick. It clears bit 1, as the chick
//! changes hands, and bit 7, as a captured hen is a chick again.
//!
//! | Lane before | Word, bit | Lane after | Word, bit |
//! |---|---|---|---|
//! | `0b00_000010` | 0, 2 | `0b00_000000` | 0, 0 |
//! | `0b10_001011` | 2, 11 | `0b00_001001` | 0, 9 |
//! | `0b11_100010` | 3, 34 | `0b01_100000` | 1, 32 |
//!
//! So to go back from a cell after the move: take its words 0, 1, 0, 1, rotate each left by 2, and
//! keep the lanes in which the move exists. That is one *term*. When like pieces exchange labels,
//! lanes travel different distances, and there is a term for each distance.

use super::simd::{Simd, WordChoice};
use crate::index::{Cell, Label, Swaps};
use crate::rules::Kind;

/// Terms that a move without a capture needs: its piece keeps its label or changes it.
pub(super) const QUIET_TERMS: usize = 2;
/// Terms that a capture needs: the victim may change its label too.
pub(super) const CAPTURE_TERMS: usize = 4;

/// Which forms of a piece can make a move, and whether it ends as a hen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Gait {
    unpromoted: bool,
    hen: bool,
    promotes: bool,
}

impl Gait {
    /// Any form moves, and stays as it is.
    pub const PLAIN: Gait = Gait { unpromoted: true, hen: true, promotes: false };

    pub fn of_chick(unpromoted: bool, hen: bool, promotes: bool) -> Option<Gait> {
        (unpromoted || hen).then_some(Gait { unpromoted, hen, promotes: promotes && unpromoted })
    }
}

/// A move, as far as lanes are concerned. Labels are those before the move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct LaneMove {
    /// The piece moved or dropped; `None` for the lion.
    pub piece: Option<Label>,
    pub gait: Gait,
    pub victim: Option<Label>,
    pub swaps: Swaps,
}

impl LaneMove {
    /// The lane after the move, if the position in this lane can make it.
    fn follow(self, mut lane: u8) -> Option<u8> {
        if let Some(piece) = self.piece {
            let is_hen = lane & piece.hen_bit() != 0;
            let can_move = if is_hen { self.gait.hen } else { self.gait.unpromoted };
            if lane & piece.owner_bit() != 0 || !can_move {
                return None;
            }
            lane |= if self.gait.promotes { piece.hen_bit() } else { 0 };
        }
        if let Some(victim) = self.victim {
            if lane & victim.owner_bit() == 0 {
                return None;
            }
            lane &= !(victim.owner_bit() | victim.hen_bit());
        }
        Some(self.swaps.relabel(lane))
    }

    /// Groups the lanes by how far they travel within their word.
    pub fn compile(self) -> LaneOp {
        let mut words = [0; 4];
        let mut shifts = [0; CAPTURE_TERMS];
        let mut masks = [Cell::EMPTY; CAPTURE_TERMS];
        let mut terms = 0;
        for (before, after) in (0..=u8::MAX).filter_map(|lane| Some((lane, self.follow(lane)?))) {
            words[usize::from(before / 64)] = usize::from(after / 64);
            let shift = u64::from(before.wrapping_sub(after) % 64);
            let term = shifts[..terms].iter().position(|&t| t == shift).unwrap_or(terms);
            terms = terms.max(term + 1);
            shifts[term] = shift;
            masks[term].insert(before);
        }
        debug_assert!(self.victim.is_some() || terms <= QUIET_TERMS);
        LaneOp { words: WordChoice::new(words), shifts, masks }
    }
}

/// A [`LaneMove`] for all lanes at once: a choice of words, then a few masked rotations.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct LaneOp {
    words: WordChoice,
    shifts: [u64; CAPTURE_TERMS],
    masks: [Cell; CAPTURE_TERMS],
}

impl LaneOp {
    /// The lanes from which the move leads into `after`.
    #[inline(always)]
    pub fn back<S: Simd, const TERMS: usize>(&self, simd: S, after: &Cell) -> S::Bits {
        let after = simd.choose_words(simd.load(after), &self.words);
        let mut before = simd.load(&Cell::EMPTY);
        for term in 0..TERMS {
            let moved = simd.rotate(after, self.shifts[term]);
            before = simd.or(before, simd.and(moved, simd.load(&self.masks[term])));
        }
        before
    }

    /// Adds to `after` the lanes into which the move leads from `before`.
    #[inline(always)]
    pub fn onward<S: Simd, const TERMS: usize>(&self, simd: S, before: &Cell, after: &mut Cell) {
        let mut moved = simd.load(&Cell::EMPTY);
        for term in 0..TERMS {
            let movers = simd.and(simd.load(before), simd.load(&self.masks[term]));
            moved = simd.or(moved, simd.rotate(movers, (64 - self.shifts[term]) % 64));
        }
        // Words can merge, as when a chick and a hen are both captured as a chick.
        for (place, word) in simd.store(moved).0.into_iter().enumerate() {
            after.0[self.words.word(place)] |= word;
        }
    }
}

/// Exchanges the labels of some pairs of like pieces, in all lanes at once.
pub(super) struct Relabelling {
    words: WordChoice,
    /// By kind, the lanes that trade places with a higher lane of the same word.
    lower: [Cell; 3],
}

impl Relabelling {
    pub fn new(swaps: Swaps) -> Relabelling {
        let lower = Kind::IN_HAND.map(|kind| match swaps.has(kind) {
            true => {
                Cell::waiter_owns(Label::new(kind, false))
                    & !Cell::waiter_owns(Label::new(kind, true))
            }
            false => Cell::EMPTY,
        });
        let words = std::array::from_fn(|word| usize::from(swaps.relabel(64 * word as u8) / 64));
        Relabelling { words: WordChoice::new(words), lower }
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, cell: &Cell) -> S::Bits {
        let mut bits = simd.choose_words(simd.load(cell), &self.words);
        for (lower, distance) in self.lower.iter().zip([1, 4, 16]) {
            let differ =
                simd.and(simd.xor(bits, simd.rotate(bits, 64 - distance)), simd.load(lower));
            bits = simd.xor(bits, simd.or(differ, simd.rotate(differ, distance)));
        }
        bits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worked_example_holds() {
        let (giraffe, chick) = (Label::new(Kind::Giraffe, false), Label::new(Kind::Chick, true));
        let swaps = Swaps::of(|_| false);
        let mv = LaneMove { piece: Some(giraffe), gait: Gait::PLAIN, victim: Some(chick), swaps };
        let after = [0b00_000010, 0b10_001011, 0b11_100010].map(|lane| mv.follow(lane));
        assert_eq!(after, [0b00_000000, 0b00_001001, 0b01_100000].map(Some));
        let op = mv.compile();
        assert_eq!((op.words, op.shifts[0]), (WordChoice::new([0, 1, 0, 1]), 2));
        assert_eq!(op.masks[..2], [Cell::of(|lane| lane & 0b110 == 0b010), Cell::EMPTY]);
    }
}
