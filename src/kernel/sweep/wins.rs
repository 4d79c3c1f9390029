//! Finds the open positions with a move into the frontier, which holds the last ply's losses.

use super::slice_io::SliceIo;
use crate::index::Orders;
use crate::kernel::block::Block;
use crate::kernel::edges::Edges;
use crate::kernel::moves::Moves;
use crate::kernel::parcel::{ParcelReader, ParcelWriter, Written};
use crate::kernel::simd::{Job, Simd};
use crate::kernel::view::Views;

pub(crate) struct FindWins<'a> {
    pub io: SliceIo<'a>,
    pub frontier: &'a Views<'a>,
    /// This slice's part of the frontier, which the search for losses left among the open.
    pub lost: &'a [u8],
}

impl Job for FindWins<'_> {
    type Output = [Written; 2];

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> [Written; 2] {
        let SliceIo { slice, neighbourhood, open, carried, found_out, open_out } = self.io;
        let orders = Orders::of(slice.layer.pieces);
        let [mut open_in, mut lost_in, mut carried_in] =
            [open, self.lost, carried].map(ParcelReader::new);
        let (mut won_out, mut open_out) =
            (ParcelWriter::new(found_out), open_out.map(ParcelWriter::new));
        let (mut open, mut won, mut lost) = (Block::new(), Block::new(), Block::new());
        let (mut edges, mut moves) = (Edges::new(), Moves::new(simd, neighbourhood.transitions()));
        for occupied in slice.occupancies() {
            open_in.read(simd, &mut open);
            carried_in.read(simd, &mut won);
            lost_in.read(simd, &mut lost);
            open.subtract(simd, &lost);
            if !open.present.is_empty() {
                neighbourhood.successors(occupied, &mut edges);
                won.widen(open.present);
                moves.add_predecessors(&edges, self.frontier, &mut won);
                won.intersect(simd, &open);
            }
            won_out.push_tallied(simd, &won, orders);
            if let Some(out) = &mut open_out {
                open.subtract(simd, &won);
                out.push(simd, &open);
            }
        }
        [won_out.finish(), open_out.map(ParcelWriter::finish).unwrap_or_default()]
    }
}
