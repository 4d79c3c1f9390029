//! What a move does to a cell's lanes.

use super::simd::{Simd, WordChoice};
use crate::index::{Cell, Label};
use crate::rules::Kind;

/// Terms that a move without a capture needs: its piece keeps its label or changes it.
pub(super) const QUIET_TERMS: usize = 2;
/// Terms that a capture needs: the victim may change its label too.
pub(super) const CAPTURE_TERMS: usize = 4;

/// Which pairs of like pieces exchange labels, by kind.
pub(super) type Swaps = [bool; 3];

/// What a move asks of a chick's rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Gait {
    Either,
    HenOnly,
    Promotes,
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
            if lane & piece.owner_bit() != 0 || (self.gait == Gait::HenOnly && !is_hen) {
                return None;
            }
            lane |= if self.gait == Gait::Promotes { piece.hen_bit() } else { 0 };
        }
        if let Some(victim) = self.victim {
            if lane & victim.owner_bit() == 0 {
                return None;
            }
            lane &= !(victim.owner_bit() | victim.hen_bit());
        }
        Some(relabel(lane, self.swaps))
    }

    /// Groups the lanes by how far they travel within their word.
    pub fn compile(self) -> LaneOp {
        let mut words = [0; 4];
        let mut turns = [0; CAPTURE_TERMS];
        let mut masks = [Cell::EMPTY; CAPTURE_TERMS];
        let mut terms = 0;
        for (before, after) in (0..=u8::MAX).filter_map(|lane| Some((lane, self.follow(lane)?))) {
            words[usize::from(before / 64)] = usize::from(after / 64);
            let turn = u64::from(before.wrapping_sub(after) % 64);
            let term = turns[..terms].iter().position(|&t| t == turn).unwrap_or(terms);
            terms = terms.max(term + 1);
            turns[term] = turn;
            masks[term].insert(before);
        }
        debug_assert!(self.victim.is_some() || terms <= QUIET_TERMS);
        LaneOp { words: WordChoice::new(words), turns, masks }
    }
}

fn relabel(lane: u8, swaps: Swaps) -> u8 {
    let exchange = |lane: u8, a: u8, b: u8| {
        if (lane & a == 0) == (lane & b == 0) { lane } else { lane ^ (a | b) }
    };
    let swapped = Kind::IN_HAND.into_iter().filter(|&kind| swaps[kind as usize]);
    swapped.fold(lane, |lane, kind| {
        let (first, second) = (Label::new(kind, false), Label::new(kind, true));
        let lane = exchange(lane, first.owner_bit(), second.owner_bit());
        exchange(lane, first.hen_bit(), second.hen_bit())
    })
}

/// A [`LaneMove`] for all lanes at once: a choice of words, then a few masked rotations.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct LaneOp {
    words: WordChoice,
    turns: [u64; CAPTURE_TERMS],
    masks: [Cell; CAPTURE_TERMS],
}

impl LaneOp {
    /// The lanes from which the move leads into `after`.
    #[inline(always)]
    pub fn back<S: Simd, const TERMS: usize>(&self, simd: S, after: &Cell) -> S::Bits {
        let after = simd.choose_words(simd.load(after), &self.words);
        let mut before = simd.load(&Cell::EMPTY);
        for term in 0..TERMS {
            let moved = simd.rotate(after, self.turns[term]);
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
            moved = simd.or(moved, simd.rotate(movers, (64 - self.turns[term]) % 64));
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
        let lower = Kind::IN_HAND.map(|kind| match swaps[kind as usize] {
            true => {
                Cell::waiter_owns(Label::new(kind, false))
                    & !Cell::waiter_owns(Label::new(kind, true))
            }
            false => Cell::EMPTY,
        });
        let words = std::array::from_fn(|word| usize::from(relabel(64 * word as u8, swaps) / 64));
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
