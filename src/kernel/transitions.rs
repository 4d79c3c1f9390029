//! Tables that say, for a move between two blocks, which cell leads to which and by what lane
//! operation. They depend only on places within the order, so one set serves every board.

use std::collections::HashMap;
use std::sync::LazyLock;

use arrayvec::ArrayVec;

use super::block::{ORDER_LIMIT, OrderSet};
use super::lane_op::{Gait, LaneMove, LaneOp, Swaps};
use crate::index::{Label, MAX_PIECES, Order, Orders};
use crate::rules::{Kind, Square};

/// The direction of a step, as far as it matters which pieces can take it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heading {
    Forward,
    ForwardToFarRank,
    SidewaysOrBack,
    DiagonallyForward,
    DiagonallyBack,
}

impl Heading {
    const ALL: [Heading; 5] = [
        Heading::Forward,
        Heading::ForwardToFarRank,
        Heading::SidewaysOrBack,
        Heading::DiagonallyForward,
        Heading::DiagonallyBack,
    ];

    /// The heading of the mover's step to a neighbouring square.
    pub fn of(from: Square, to: Square) -> Heading {
        let forward = to.rank() < from.rank();
        match (to.file() == from.file(), forward) {
            (true, true) if to.rank() == 0 => Heading::ForwardToFarRank,
            (true, true) => Heading::Forward,
            (false, true) => Heading::DiagonallyForward,
            (false, false) if to.rank() != from.rank() => Heading::DiagonallyBack,
            _ => Heading::SidewaysOrBack,
        }
    }

    fn gait(self, kind: Kind) -> Option<Gait> {
        use Heading::*;
        match (kind, self) {
            (Kind::Chick, ForwardToFarRank) => Some(Gait::Promotes),
            (Kind::Chick, SidewaysOrBack | DiagonallyForward) => Some(Gait::HenOnly),
            (Kind::Chick, Forward)
            | (Kind::Giraffe, Forward | ForwardToFarRank | SidewaysOrBack)
            | (Kind::Elephant, DiagonallyForward | DiagonallyBack) => Some(Gait::Either),
            _ => None,
        }
    }
}

/// Who moves.
#[derive(Clone, Copy, Debug)]
pub(super) enum Actor {
    /// The piece at this place in the order.
    Piece(usize, Heading),
    Lion,
    Hand,
}

/// A move in terms of the order before it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub pieces: usize,
    pub actor: Actor,
    /// How many pieces stand on squares below the target. A victim is at this place.
    pub below: usize,
    pub captures: bool,
}

impl Shape {
    const ACTORS: usize = MAX_PIECES * Heading::ALL.len() + 2;
    const COUNT: usize = (MAX_PIECES + 1) * 2 * Shape::ACTORS * 8;

    #[inline(always)]
    pub fn number(self) -> u16 {
        let actor = match self.actor {
            Actor::Lion => 0,
            Actor::Hand => 1,
            Actor::Piece(place, heading) => 2 + place * Heading::ALL.len() + heading as usize,
        };
        (((self.pieces * 2 + usize::from(self.captures)) * Shape::ACTORS + actor) * 8 + self.below)
            as u16
    }

    fn all() -> impl Iterator<Item = Shape> {
        (0..=MAX_PIECES).flat_map(|pieces| {
            let steps = (0..pieces).flat_map(|place| Heading::ALL.map(|h| Actor::Piece(place, h)));
            steps.chain([Actor::Lion, Actor::Hand]).flat_map(move |actor| {
                let targets = (0..=pieces).flat_map(|below| [(below, false), (below, true)]);
                targets.map(move |(below, captures)| Shape { pieces, actor, below, captures })
            })
        })
    }

    fn is_possible(self) -> bool {
        match self.actor {
            Actor::Hand => !self.captures && self.pieces < MAX_PIECES,
            Actor::Piece(place, _) if self.captures && place == self.below => false,
            _ => !self.captures || self.below < self.pieces,
        }
    }

    /// The moves of this shape from one order: the order after each, and what it does to lanes.
    fn moves(self, order: &Order) -> ArrayVec<(usize, LaneMove), 3> {
        let in_hand = |kind: Kind| match order.hand.counts()[kind as usize] {
            0 => None,
            held => Some((Some(Label::new(kind, held == 1)), Gait::Either)),
        };
        let movers: ArrayVec<(Option<Label>, Gait), 3> = match self.actor {
            Actor::Lion => [(None, Gait::Either)].into_iter().collect(),
            Actor::Hand => Kind::IN_HAND.into_iter().filter_map(in_hand).collect(),
            Actor::Piece(place, heading) => {
                let piece = order.labels[place];
                heading.gait(piece.kind()).map(|gait| (Some(piece), gait)).into_iter().collect()
            }
        };
        let victim = self.captures.then(|| order.labels[self.below]);
        let outcome = |(piece, gait)| {
            let stays = |label: &&Label| Some(**label) != piece && Some(**label) != victim;
            let (low, high) = order.labels.split_at(self.below);
            let after = low.iter().filter(stays).chain(&piece).chain(high.iter().filter(stays));
            let (number, swaps) = renumber(&after.copied().collect::<ArrayVec<_, MAX_PIECES>>());
            (number, LaneMove { piece, gait, victim, swaps })
        };
        movers.into_iter().map(outcome).collect()
    }
}

/// The number of the order that these pieces now stand in, and the pairs that must exchange
/// labels for the first of each to come first again.
pub(super) fn renumber(labels: &[Label]) -> (usize, Swaps) {
    let leader = |kind| labels.iter().find(|label| label.kind() == kind);
    let swaps = Kind::IN_HAND.map(|kind| leader(kind).is_some_and(|label| label.is_second()));
    (Orders::of(labels.len()).number(labels.iter().map(|label| label.kind())), swaps)
}

/// The order at a move's other end, and the number of its lane operation.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    pub order: u8,
    pub op: u8,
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

const OP_LIMIT: usize = 256;

pub(super) struct Transitions {
    /// By [`Shape::number`]: the fans indexed by the order before the move, and by the one after.
    by_shape: Vec<[Fans; 2]>,
    fans: Vec<Fan>,
    ops: Box<[LaneOp; OP_LIMIT]>,
}

impl Transitions {
    pub fn get() -> &'static Transitions {
        static TABLES: LazyLock<Transitions> = LazyLock::new(Transitions::build);
        &TABLES
    }

    #[inline(always)]
    pub fn by_order_before(&self, shape: u16) -> &[Fan] {
        self.run(self.by_shape[usize::from(shape)][0])
    }

    #[inline(always)]
    pub fn by_order_after(&self, shape: u16) -> &[Fan] {
        self.run(self.by_shape[usize::from(shape)][1])
    }

    #[inline(always)]
    pub fn op(&self, number: u8) -> &LaneOp {
        &self.ops[usize::from(number)]
    }

    #[inline(always)]
    fn run(&self, fans: Fans) -> &[Fan] {
        &self.fans[usize::from(fans.start)..usize::from(fans.end)]
    }

    fn build() -> Transitions {
        let mut by_shape = vec![[Fans::default(); 2]; Shape::COUNT];
        let mut fans = Vec::new();
        let mut op_numbers = HashMap::new();
        let mut ops = Vec::with_capacity(OP_LIMIT);
        for shape in Shape::all().filter(|shape| shape.is_possible()) {
            let mut links = Vec::new();
            for (before, order) in Orders::of(shape.pieces).list.iter().enumerate() {
                for (after, lane_move) in shape.moves(order) {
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
        Transitions { by_shape, fans, ops }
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
        fans[fan].links[near] = Link { order: far as u8, op: op as u8 };
    }
    Fans { start: start as u16, end: fans.len() as u16 }
}
