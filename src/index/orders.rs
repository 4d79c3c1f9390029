//! Hand compositions, and the orders of piece kinds on a set of squares.

use std::fmt;
use std::ops::Range;
use std::sync::LazyLock;

use arrayvec::ArrayVec;

use super::{Cell, Label, MAX_PIECES, Swaps};
use crate::rules::Kind;

/// The most cells in a block.
pub(crate) const MAX_ORDERS: usize = 90;

/// A hand composition: how many chicks, giraffes and elephants both hands hold together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Hand(u8);

impl Hand {
    pub const COUNT: usize = 27;

    pub fn all() -> impl Iterator<Item = Hand> {
        (0..Hand::COUNT as u8).map(Hand)
    }

    pub fn from_index(index: usize) -> Hand {
        Hand(index as u8)
    }

    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// The counts in the order of [`Kind::IN_HAND`].
    pub fn counts(self) -> [u8; 3] {
        [self.0 / 9, self.0 / 3 % 3, self.0 % 3]
    }

    /// How many of the six pieces this leaves on the board.
    pub fn pieces_on_board(self) -> usize {
        MAX_PIECES - usize::from(self.counts().iter().sum::<u8>())
    }

    /// The lanes that name a position. A chick in hand is no hen, and when like pieces are in
    /// different hands, only the lane in which the mover holds the first is used.
    pub fn valid_lanes(self) -> Cell {
        static BY_HAND: LazyLock<Vec<Cell>> =
            LazyLock::new(|| Hand::all().map(|hand| Cell::of(|lane| hand.allows(lane))).collect());
        BY_HAND[self.index()]
    }

    fn allows(self, lane: u8) -> bool {
        Kind::IN_HAND.into_iter().zip(self.counts()).all(|(kind, held)| {
            let (first, second) = (Label::new(kind, false), Label::new(kind, true));
            let owners = lane & (first.owner_bit() | second.owner_bit());
            match held {
                0 => true,
                1 => lane & second.hen_bit() == 0,
                _ => {
                    lane & (first.hen_bit() | second.hen_bit()) == 0 && owners != first.owner_bit()
                }
            }
        })
    }
}

impl fmt::Display for Hand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [chicks, giraffes, elephants] = self.counts();
        write!(f, "c{chicks}g{giraffes}e{elephants}")
    }
}

/// The pieces on a block's squares, lowest square first.
#[derive(Clone, Debug)]
pub(crate) struct Order {
    pub labels: ArrayVec<Label, MAX_PIECES>,
    pub hand: Hand,
    /// The place of `hand` among the layer's hand compositions.
    pub run: usize,
    /// The lanes that name a position.
    pub valid: Cell,
}

impl Order {
    /// The order that a number spells in base 3, unless it uses a kind three times.
    fn spelled_by(code: usize, pieces: usize) -> Option<Order> {
        let mut left = [2; 3];
        let mut labels = ArrayVec::new();
        for place in (0..pieces as u32).rev() {
            let kind = code / 3usize.pow(place) % 3;
            left[kind] = u8::checked_sub(left[kind], 1)?;
            labels.push(Label::new(Kind::IN_HAND[kind], left[kind] == 0));
        }
        let hand = Hand(left[0] * 9 + left[1] * 3 + left[2]);
        Some(Order { labels, hand, run: 0, valid: hand.valid_lanes() })
    }
}

/// Every order of so many pieces, sorted by hand composition and then by kinds.
pub(crate) struct Orders {
    pub list: Vec<Order>,
    /// The hand compositions of this layer, each with its run of `list`.
    pub hands: Vec<(Hand, Range<usize>)>,
    by_code: Vec<u8>,
}

impl Orders {
    pub fn of(pieces: usize) -> &'static Orders {
        static BY_PIECES: LazyLock<[Orders; MAX_PIECES + 1]> =
            LazyLock::new(|| std::array::from_fn(Orders::build));
        &BY_PIECES[pieces]
    }

    /// The number of the order with these kinds, of which there are at most two each.
    pub fn number(&self, kinds: impl Iterator<Item = Kind>) -> usize {
        usize::from(self.by_code[kinds.fold(0, |code, kind| code * 3 + kind as usize)])
    }

    /// The orders of one hand composition.
    pub fn of_hand(hand: Hand) -> Range<usize> {
        let hands = &Orders::of(hand.pieces_on_board()).hands;
        hands.iter().find(|(other, _)| *other == hand).map_or(0..0, |(_, orders)| orders.clone())
    }

    fn build(pieces: usize) -> Orders {
        let codes = 3usize.pow(pieces as u32);
        let mut coded: Vec<(usize, Order)> =
            (0..codes).filter_map(|code| Some((code, Order::spelled_by(code, pieces)?))).collect();
        coded.sort_by_key(|(_, order)| order.hand);
        let mut orders = Orders { list: Vec::new(), hands: Vec::new(), by_code: vec![0; codes] };
        for (number, (code, order)) in coded.into_iter().enumerate() {
            orders.by_code[code] = number as u8;
            match orders.hands.last_mut() {
                Some((hand, run)) if *hand == order.hand => run.end += 1,
                _ => orders.hands.push((order.hand, number..number + 1)),
            }
            orders.list.push(Order { run: orders.hands.len() - 1, ..order });
        }
        orders
    }
}

/// The number of the order that these pieces now stand in, and the pairs that must exchange
/// labels for the first of each to come first again.
pub(crate) fn renumber(labels: &[Label]) -> (usize, Swaps) {
    let leader = |kind| labels.iter().find(|label| label.kind() == kind);
    let swaps = Swaps::of(|kind| leader(kind).is_some_and(|label| label.is_second()));
    (Orders::of(labels.len()).number(labels.iter().map(|label| label.kind())), swaps)
}
