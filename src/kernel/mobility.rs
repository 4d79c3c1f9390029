//! The lanes in which the mover has a move at all, for rules under which having none is a draw.

use super::block::Block;
use super::simd::Simd;
use super::threats::{KINDS, lanes_with};
use crate::index::{Cell, Label, Order, Orders, Slice};
use crate::rules::{Kind, Piece, Side, Square, squares_in};

/// Takes out of a block the positions without a move.
#[inline(always)]
pub(super) fn keep_mobile<S: Simd>(simd: S, slice: &Slice, occupied: u32, block: &mut Block) {
    let mobility = Mobility { slice, occupied };
    // The lion nearly always has an empty square to go to, whoever owns the rest.
    if mobility.targets(Kind::Lion, slice.layer.lions.mover) & !occupied != 0 {
        return;
    }
    let orders = Orders::of(slice.layer.pieces);
    for order in block.present {
        let mobile = block.cells[order] & mobility.lanes(&orders.list[order]);
        block.shrink(simd, order, simd.load(&mobile));
    }
}

struct Mobility<'a> {
    slice: &'a Slice,
    occupied: u32,
}

impl Mobility<'_> {
    fn lanes(&self, order: &Order) -> Cell {
        let mut lanes = self.can_step(order, Kind::Lion, self.slice.layer.lions.mover);
        for (from, &label) in squares_in(self.occupied).zip(&order.labels) {
            for kind in KINDS {
                let owned = lanes_with(Piece { side: Side::Sente, kind }, label);
                lanes = lanes | (owned & self.can_step(order, kind, from));
            }
        }
        let variant = self.slice.variant;
        let empty = !(self.occupied | self.slice.layer.lions.mask());
        for (kind, held) in Kind::IN_HAND.into_iter().zip(order.hand.counts()) {
            let piece = Piece { side: Side::Sente, kind };
            if held > 0 && variant.rules.drop_squares(variant.board, piece) & empty != 0 {
                lanes = lanes | lanes_with(piece, Label::first_in_hand(kind, held));
            }
        }
        lanes
    }

    /// The lanes in which a piece of the mover's has a square that its own side does not hold.
    fn can_step(&self, order: &Order, kind: Kind, from: Square) -> Cell {
        let targets = self.targets(kind, from);
        if targets & !self.occupied != 0 {
            return !Cell::EMPTY;
        }
        let pieces = squares_in(self.occupied).zip(&order.labels);
        let victims = pieces.filter(|(square, _)| targets & square.bit() != 0);
        victims.fold(Cell::EMPTY, |lanes, (_, &label)| lanes | Cell::waiter_owns(label))
    }

    #[inline(always)]
    fn targets(&self, kind: Kind, from: Square) -> u32 {
        let variant = self.slice.variant;
        let targets = variant.rules.targets(Piece { side: Side::Sente, kind }, from);
        targets & variant.board.mask() & !self.slice.layer.lions.mover.bit()
    }
}
