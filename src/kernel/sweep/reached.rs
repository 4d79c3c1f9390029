//! Finds the positions, not reached so far, into which the frontier has a move.

use super::slice_io::SliceIo;
use crate::index::{Orders, Symmetry};
use crate::kernel::block::{Block, OrderSet};
use crate::kernel::edges::Edges;
use crate::kernel::moves::Moves;
use crate::kernel::parcel::{ParcelReader, ParcelWriter, Written};
use crate::kernel::reorder::Reorder;
use crate::kernel::simd::{Job, Simd};
use crate::kernel::view::Views;

pub(crate) struct FindReached<'a> {
    pub io: SliceIo<'a>,
    pub frontier: &'a Views<'a>,
}

impl Job for FindReached<'_> {
    type Output = [Written; 2];

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> [Written; 2] {
        let SliceIo { slice, neighbourhood, open, carried, found_out, open_out } = self.io;
        let orders = Orders::of(slice.layer.pieces);
        let all_orders = OrderSet::of(0..orders.list.len());
        let flip = Symmetry::flip(slice.variant.board);
        let [mut open_in, mut carried_in] = [open, carried].map(ParcelReader::new);
        let (mut reached_out, mut open_out) =
            (ParcelWriter::new(found_out), open_out.map(ParcelWriter::new));
        let (mut open, mut reached, mut flipped) = (Block::new(), Block::new(), Block::new());
        let (mut edges, mut moves) = (Edges::new(), Moves::new(simd, neighbourhood.transitions()));
        for occupied in slice.occupancies() {
            open_in.read(simd, &mut open);
            carried_in.read(simd, &mut reached);
            if !open.present.is_empty() {
                // The moves are the other side's, so work on the block as that side sees it.
                let seen = flip.map_squares(occupied);
                neighbourhood.predecessors(seen, &mut edges);
                flipped.clear(all_orders);
                moves.add_successors(&edges, self.frontier, &mut flipped);
                reached.widen(all_orders);
                Reorder::new(flip, seen).add_image(simd, &flipped, &mut reached);
                reached.intersect(simd, &open);
            }
            reached_out.push_tallied(simd, &reached, orders);
            if let Some(out) = &mut open_out {
                open.subtract(simd, &reached);
                out.push(simd, &open);
            }
        }
        [reached_out.finish(), open_out.map(ParcelWriter::finish).unwrap_or_default()]
    }
}
