//! Where a cell's positions go when the board is reflected left to right.

use arrayvec::ArrayVec;

use crate::index::{Address, Label, Layer, Lions, MAX_PIECES, Orders};
use crate::rules::{Square, squares_in};

/// The mirror image of a cell.
pub(crate) struct MirrorCell {
    /// Its address, at lane 0.
    pub address: Address,
    /// The lower bit of each pair of lane bits that change places, as like pieces change order.
    exchanged: u8,
}

impl MirrorCell {
    pub fn of(cell: &Address) -> MirrorCell {
        let Layer { lions, pieces } = cell.layer;
        let orders = Orders::of(pieces);
        let squares = squares_in(cell.occupied).map(Square::mirrored);
        let mut placed: ArrayVec<(Square, Label), MAX_PIECES> =
            squares.zip(orders.list[cell.order].labels.iter().copied()).collect();
        placed.sort_unstable_by_key(|&(square, _)| square);
        let (mut seen, mut exchanged) = (0, 0);
        for &(_, label) in &placed {
            let first = Label::new(label.kind(), false);
            if label.is_second() && seen & first.owner_bit() == 0 {
                exchanged |= first.owner_bit() | first.hen_bit();
            }
            seen |= label.owner_bit();
        }
        let lions = Lions { mover: lions.mover.mirrored(), waiter: lions.waiter.mirrored() };
        let address = Address {
            layer: Layer { lions, pieces },
            occupied: placed.iter().map(|(square, _)| square.bit()).sum(),
            order: orders.number(placed.iter().map(|(_, label)| label.kind())),
            lane: 0,
        };
        MirrorCell { address, exchanged }
    }

    /// The image of one of the original cell's lanes.
    #[inline]
    pub fn lane(&self, lane: u8) -> u8 {
        let differing = (lane ^ lane >> 1) & self.exchanged;
        lane ^ differing ^ differing << 1
    }
}
