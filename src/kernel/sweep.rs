//! One ply on one slice.

use super::block::{Block, OrderSet};
use super::edges::{Edges, Neighbourhood};
use super::moves::Moves;
use super::parcel::{ParcelReader, ParcelWriter, Written};
use super::reorder::Reorder;
use super::simd::{Job, Simd};
use super::threats::Threats;
use super::view::Views;
use crate::index::{Orders, Slice, Symmetry};
use crate::rules::Board;

/// Which open positions a ply finds. The *frontier* is what the ply before it found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Those with a move into the frontier.
    Wins,
    /// Those with no move to an open position.
    Losses,
    /// Those into which the frontier has a move.
    Reached,
}

/// One visit to a layer. When its sources do not fit in memory together, a ply makes several,
/// each with some of the views, and carries what it has found so far from one to the next.
pub(crate) struct Pass<'a> {
    pub board: Board,
    pub goal: Goal,
    pub neighbourhood: &'a Neighbourhood,
    /// For losses, these narrow the search if given, and must then all be in the first pass.
    pub frontier: Option<Views<'a>>,
    /// Read for losses only.
    pub open: Views<'a>,
    pub is_first: bool,
    pub is_last: bool,
}

impl Pass<'_> {
    /// Whether this pass writes the open positions anew. Losses leave them as they are, because
    /// other layers still read them in that ply; the next ply takes those losses out.
    pub fn rewrites_open(&self) -> bool {
        self.is_last && self.goal != Goal::Losses
    }
}

/// Runs a pass on one slice. Gives the parcel of what was found, then that of what stays open.
pub(crate) struct Sweep<'a> {
    pub pass: &'a Pass<'a>,
    pub slice: Slice,
    pub open: &'a [u8],
    /// Positions that `open` still holds although they are decided.
    pub stale: &'a [u8],
    /// What earlier passes found.
    pub carried: &'a [u8],
    pub found_out: &'a mut [u8],
    pub open_out: &'a mut [u8],
}

impl Job for Sweep<'_> {
    type Output = [Written; 2];

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> [Written; 2] {
        let pass = self.pass;
        let orders = Orders::of(self.slice.layer.pieces);
        let [mut open_in, mut stale_in, mut carried_in] =
            [self.open, self.stale, self.carried].map(ParcelReader::new);
        let (mut found_out, mut open_out) =
            (ParcelWriter::new(self.found_out), ParcelWriter::new(self.open_out));
        let (mut open, mut found, mut scratch) = (Block::new(), Block::new(), Block::new());
        let mut edges = Edges::new();
        let mut moves = Moves::new(simd);
        for occupied in self.slice.occupancies() {
            if pass.goal == Goal::Losses && pass.is_first && pass.frontier.is_none() {
                // With nothing to narrow the search, every open position may be a loss.
                open_in.read(simd, &mut found);
            } else {
                open_in.read(simd, &mut open);
                carried_in.read(simd, &mut found);
                stale_in.read(simd, &mut scratch);
                open.subtract(simd, &scratch);
            }

            if pass.goal == Goal::Reached {
                if let Some(frontier) = pass.frontier.as_ref().filter(|_| !open.present.is_empty())
                {
                    // The moves are the other side's, so work on the block as that side sees it.
                    let turn = Symmetry { board: pass.board, turn: true, mirror: false };
                    let before_turn = turn.map_squares(occupied);
                    pass.neighbourhood.predecessors(before_turn, &mut edges);
                    scratch.present = OrderSet::EMPTY;
                    scratch.widen(OrderSet::of(0..orders.list.len()));
                    moves.add_successors(&edges, frontier, &mut scratch);
                    found.widen(scratch.present);
                    Reorder::new(turn, before_turn).add_image(simd, &scratch, &mut found);
                    found.intersect(simd, &open);
                }
            } else if !(open.present.is_empty() && found.present.is_empty()) {
                pass.neighbourhood.successors(occupied, &mut edges);
                // The frontier's open predecessors are the wins, or the candidates for a loss.
                if let Some(frontier) = &pass.frontier {
                    found.widen(open.present);
                    moves.add_predecessors(&edges, frontier, &mut found);
                    found.intersect(simd, &open);
                }
                if pass.goal == Goal::Losses {
                    moves.remove_escapes(&edges, &pass.open, &mut found);
                }
            }

            if pass.rewrites_open() {
                open.subtract(simd, &found);
                open_out.push(simd, &open);
            }
            if pass.goal == Goal::Reached && pass.is_last {
                drop_ended(simd, pass.board, &self.slice, occupied, &mut found);
            }
            found_out.push_tallied(simd, &found, orders);
        }
        [found_out.finish(), open_out.finish()]
    }
}

/// Takes out the positions where the lion can be captured or a try has been made. They count as
/// reached, but play does not go on from them.
#[inline(always)]
fn drop_ended<S: Simd>(simd: S, board: Board, slice: &Slice, occupied: u32, found: &mut Block) {
    if found.present.is_empty() || slice.layer.lions.decide_alone(board) {
        found.present = OrderSet::EMPTY;
        return;
    }
    let (threats, orders) =
        (Threats::new(slice.layer.lions, occupied), Orders::of(slice.layer.pieces));
    for order in found.present {
        let playing = found.cells[order] & threats.lion_is_safe(&orders.list[order]);
        found.shrink(simd, order, simd.load(&playing));
    }
}
