//! Tables that say, for a move between two blocks, which cell leads to which and by what lane
//! operation. They are derived from the rules, in terms of places within the order.

use std::collections::HashMap;

use super::block::{ORDER_LIMIT, OrderSet};
use super::lane_op::LaneOp;
use super::shapes::{Shape, Ways};
use crate::index::Orders;
use crate::rules::{Rules, Variant};

/// The order at a move's other end, and above it the number of its lane operation.
#[derive(Clone, Copy, Default)]
pub(super) struct Link(u16);

impl Link {
    #[inline(always)]
    fn new(order: usize, op: usize) -> Link {
        Link((op * ORDER_LIMIT + order) as u16)
    }

    #[inline(always)]
    pub fn order(self) -> usize {
        usize::from(self.0) % ORDER_LIMIT
    }

    #[inline(always)]
    pub fn with_order(self, order: usize) -> Link {
        Link::new(order, self.op())
    }

    #[inline(always)]
    fn op(self) -> usize {
        usize::from(self.0) / ORDER_LIMIT
    }
}

/// At most one move for each order at one end of a transition.
pub(super) struct Fan {
    pub orders: OrderSet,
    pub links: [Link; ORDER_LIMIT],
}

/// A run of fans. One order has up to three moves of a shape: a drop or a victim of each kind.
#[derive(Clone, Copy, Default)]
struct Fans {
    start: u16,
    end: u16,
}

const OP_LIMIT: usize = (1 << u16::BITS) / ORDER_LIMIT;

pub(crate) struct Transitions {
    variant: Variant,
    pub(super) ways: Ways,
    /// By [`Shape::number`]: the fans indexed by the order before the move, and by the one after.
    by_shape: Vec<[Fans; 2]>,
    fans: Vec<Fan>,
    ops: Box<[LaneOp; OP_LIMIT]>,
}

impl Transitions {
    /// More than the memory that the tables of these rules take.
    pub fn most_bytes(rules: Rules) -> usize {
        if rules.is_normal() { 3 << 19 } else { 3 << 20 }
    }

    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.by_shape) + size_of_val(&*self.fans) + size_of_val(&*self.ops)
    }

    pub fn variant(&self) -> Variant {
        self.variant
    }

    #[inline(always)]
    pub(super) fn by_order_before(&self, shape: u16) -> &[Fan] {
        self.run(self.by_shape[usize::from(shape)][0])
    }

    #[inline(always)]
    pub(super) fn by_order_after(&self, shape: u16) -> &[Fan] {
        self.run(self.by_shape[usize::from(shape)][1])
    }

    #[inline(always)]
    pub(super) fn op(&self, link: Link) -> &LaneOp {
        &self.ops[link.op()]
    }

    #[inline(always)]
    fn run(&self, fans: Fans) -> &[Fan] {
        &self.fans[usize::from(fans.start)..usize::from(fans.end)]
    }

    pub fn new(variant: Variant) -> Transitions {
        let ways = Ways::new(variant);
        let mut by_shape = vec![[Fans::default(); 2]; Shape::COUNT];
        let mut fans = Vec::new();
        let mut op_numbers = HashMap::new();
        let mut ops = Vec::with_capacity(OP_LIMIT);
        for shape in ways.shapes() {
            let mut links = Vec::new();
            for (before, order) in Orders::of(shape.pieces).list.iter().enumerate() {
                for (after, lane_move) in ways.moves(shape, order) {
                    let op = *op_numbers.entry(lane_move).or_insert_with(|| {
                        ops.push(lane_move.compile());
                        ops.len() - 1
                    });
                    links.push((before, after, op));
                }
            }
            by_shape[usize::from(shape.number())] = [
                add_fans(&mut fans, links.iter().copied()),
                add_fans(&mut fans, links.iter().map(|&(before, after, op)| (after, before, op))),
            ];
        }
        assert!(ops.len() <= OP_LIMIT, "a link has no room for {} operations", ops.len());
        // Padding to every number that a link can hold saves a bounds check on each use.
        ops.resize(OP_LIMIT, ops[0]);
        let ops = ops.into_boxed_slice().try_into().unwrap_or_else(|_| unreachable!());
        Transitions { variant, ways, by_shape, fans, ops }
    }
}

fn add_fans(fans: &mut Vec<Fan>, links: impl Iterator<Item = (usize, usize, usize)>) -> Fans {
    let start = fans.len();
    for (near, far, op) in links {
        let free = (start..fans.len()).find(|&fan| !fans[fan].orders.contains(near));
        let fan = free.unwrap_or_else(|| {
            fans.push(Fan { orders: OrderSet::EMPTY, links: [Link::default(); ORDER_LIMIT] });
            fans.len() - 1
        });
        fans[fan].orders.toggle_if(near, true);
        fans[fan].links[near] = Link::new(far, op);
    }
    Fans { start: start as u16, end: fans.len() as u16 }
}
