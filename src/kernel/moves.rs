//! Applies a block's edges to its cells: the solver's inner loops.
//!
//! Each loop first lists the pairs of cells that a move joins, asking for the far cell to be
//! fetched, and then runs the list. The listing has the unpredictable branches and the running has
//! the cache misses, so neither waits for the other.

use super::block::{Block, OrderSet};
use super::edges::{EDGE_LIMIT, Edge, Edges};
use super::lane_op::{CAPTURE_TERMS, QUIET_TERMS};
use super::simd::Simd;
use super::transitions::{Fan, Link, Transitions};
use super::view::{ViewBlock, Views};
use crate::index::{Cell, MAX_ORDERS};

const LIST: usize = 1024;

/// The list is run when one more edge, with its three fans, might not fit.
const LIST_FULL: usize = LIST - 3 * MAX_ORDERS;

/// A cell of a view, an order of the block in work, and the lane operation between them.
#[derive(Clone, Copy)]
struct Pair<'a> {
    far: &'a Cell,
    near: Link,
}

pub(super) struct Moves<'a, S> {
    simd: S,
    tables: &'a Transitions,
    pairs: [Pair<'a>; LIST],
    /// Each with the shape of the moves that lead there.
    far_blocks: [(ViewBlock<'a>, u16); EDGE_LIMIT],
}

/// What to do with each pair.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    /// Add the lanes with a move into the far cell.
    AddPredecessors,
    /// Take out the lanes with a move into the far cell.
    RemovePredecessors,
    /// Add the lanes into which the far cell has a move.
    AddSuccessors,
}

impl<'a, S: Simd> Moves<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, tables: &'a Transitions) -> Self {
        let pairs = [Pair { far: &Cell::EMPTY, near: Link::default() }; LIST];
        Moves { simd, tables, pairs, far_blocks: [(ViewBlock::EMPTY, 0); EDGE_LIMIT] }
    }

    /// Adds the positions with a move into the frontier, to the cells that are present.
    #[inline(always)]
    pub fn add_predecessors(&mut self, edges: &Edges, frontier: &Views<'a>, block: &mut Block) {
        self.apply::<QUIET_TERMS>(Action::AddPredecessors, edges.quiet(), frontier, block);
        self.apply::<CAPTURE_TERMS>(Action::AddPredecessors, edges.captures(), frontier, block);
    }

    /// Takes out the positions with a move to an open one.
    #[inline(always)]
    pub fn remove_escapes(&mut self, edges: &Edges, open: &Views<'a>, block: &mut Block) {
        self.apply::<QUIET_TERMS>(Action::RemovePredecessors, edges.quiet(), open, block);
        self.apply::<CAPTURE_TERMS>(Action::RemovePredecessors, edges.captures(), open, block);
    }

    /// Adds the positions into which the frontier has a move, to the cells that are present.
    #[inline(always)]
    pub fn add_successors(&mut self, edges: &Edges, frontier: &Views<'a>, block: &mut Block) {
        self.apply::<QUIET_TERMS>(Action::AddSuccessors, edges.quiet(), frontier, block);
        self.apply::<CAPTURE_TERMS>(Action::AddSuccessors, edges.captures(), frontier, block);
    }

    #[inline(always)]
    fn apply<const TERMS: usize>(
        &mut self,
        action: Action,
        edges: &[Edge],
        views: &Views<'a>,
        block: &mut Block,
    ) {
        if block.present.is_empty() {
            return;
        }
        let mut listed = 0;
        for index in 0..self.list_far_blocks(edges, views) {
            let (far, shape) = self.far_blocks[index % EDGE_LIMIT];
            let tables = self.tables;
            listed = match action {
                Action::AddPredecessors => {
                    self.list_from_far(listed, far, tables.by_order_after(shape))
                }
                Action::AddSuccessors => {
                    self.list_from_far(listed, far, tables.by_order_before(shape))
                }
                Action::RemovePredecessors => {
                    self.list_from_near(listed, far, tables.by_order_before(shape), block.present)
                }
            };
            if listed > LIST_FULL {
                self.run::<TERMS>(action, std::mem::take(&mut listed), block);
            }
        }
        self.run::<TERMS>(action, listed, block);
    }

    /// Lists the edges whose far block is not empty, and gives their number.
    #[inline(always)]
    fn list_far_blocks(&mut self, edges: &[Edge], views: &Views<'a>) -> usize {
        let mut count = 0;
        for &edge in edges {
            let far = views.block(edge);
            self.far_blocks[count % EDGE_LIMIT] = (far, edge.shape);
            count += usize::from(!far.present().is_empty());
        }
        for (far, _) in &self.far_blocks[..count] {
            let (slots, _) = far.body();
            self.simd.prefetch(&slots[0]);
            self.simd.prefetch(&slots[MAX_ORDERS - 1]);
        }
        count
    }

    /// Lists the moves of each far cell. This suits the frontier, which has few.
    #[inline(always)]
    fn list_from_far(&mut self, mut listed: usize, far: ViewBlock<'a>, fans: &[Fan]) -> usize {
        let (slots, cells) = far.body();
        for fan in fans {
            for order in far.present() & fan.orders {
                let (link, far) = (fan.links[order], &cells[usize::from(slots[order])]);
                self.simd.prefetch(far);
                self.pairs[listed % LIST] = Pair { far, near: link };
                listed += 1;
            }
        }
        listed
    }

    /// Lists the moves of each of the `near` cells. This suits the search for losses, where those
    /// are fewer than the open cells that they lead to.
    #[inline(always)]
    fn list_from_near(
        &mut self,
        mut listed: usize,
        far: ViewBlock<'a>,
        fans: &[Fan],
        near: OrderSet,
    ) -> usize {
        let (slots, cells) = far.body();
        for fan in fans {
            for order in near & fan.orders {
                let link = fan.links[order];
                let slot = usize::from(slots[link.order()]);
                self.simd.prefetch(&cells[slot]);
                self.pairs[listed % LIST] =
                    Pair { far: &cells[slot], near: link.with_order(order) };
                listed += usize::from(slot != 0);
            }
        }
        listed
    }

    #[inline(always)]
    fn run<const TERMS: usize>(&self, action: Action, listed: usize, block: &mut Block) {
        let simd = self.simd;
        for &Pair { far, near } in &self.pairs[..listed] {
            let (op, near) = (self.tables.op(near), &mut block.cells[near.order()]);
            match action {
                Action::AddPredecessors => {
                    *near = simd.store(simd.or(simd.load(near), op.back::<S, TERMS>(simd, far)))
                }
                Action::RemovePredecessors => {
                    *near =
                        simd.store(simd.without(simd.load(near), op.back::<S, TERMS>(simd, far)))
                }
                Action::AddSuccessors => op.onward::<S, TERMS>(simd, far, near),
            }
        }
        if action == Action::RemovePredecessors {
            block.prune(simd);
        }
    }
}
