//! Jobs that read a slice's history: a parcel for each ply since the last fold.

use super::block::{Block, OrderSet};
use super::parcel::{ParcelReader, ParcelWriter, Written, padded};
use super::simd::{Job, Simd};
use super::threats::Threats;
use crate::index::{Cell, MAX_ORDERS, Orders, Slice};

/// The positions that are open before a history's first ply.
#[derive(Clone, Copy)]
pub(crate) enum Start<'a> {
    Everything,
    /// Those that the rules leave undecided.
    Undecided,
    /// Those of them whose byte is zero. Each hand composition has its own bytes, in the order of
    /// blocks, cells and lanes.
    Unmarked(&'a [&'a [u8]]),
    Parcel(&'a [u8]),
}

/// Writes the parcel of the positions that the history leaves open.
pub(crate) struct Reopen<'a> {
    pub slice: Slice,
    pub start: Start<'a>,
    pub history: &'a [&'a [u8]],
    pub out: &'a mut [u8],
}

impl Job for Reopen<'_> {
    type Output = Written;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Written {
        let Slice { variant, layer, .. } = self.slice;
        let orders = Orders::of(layer.pieces);
        let mut plies: Vec<ParcelReader> =
            self.history.iter().map(|ply| ParcelReader::new(ply)).collect();
        let (mut parcel, mut marks) = match self.start {
            Start::Parcel(parcel) => (Some(ParcelReader::new(parcel)), Vec::new()),
            Start::Unmarked(marks) => (None, marks.to_vec()),
            _ => (None, Vec::new()),
        };
        let mut out = ParcelWriter::new(self.out);
        let (mut open, mut decided) = (Block::new(), Block::new());
        for occupied in self.slice.occupancies() {
            if let Some(parcel) = &mut parcel {
                parcel.read(simd, &mut open);
            } else {
                let threats = Threats::new(variant, layer.lions, occupied);
                open.present = OrderSet::of(0..orders.list.len());
                for (number, order) in orders.list.iter().enumerate() {
                    let lanes = match self.start {
                        Start::Everything => order.valid,
                        _ => threats.undecided(order),
                    };
                    let lanes = match marks.get_mut(order.run) {
                        Some(marks) => unmarked(simd, &lanes, marks),
                        None => lanes,
                    };
                    open.shrink(simd, number, simd.load(&lanes));
                }
            }
            for ply in &mut plies {
                ply.read(simd, &mut decided);
                open.subtract(simd, &decided);
            }
            out.push_tallied(simd, &open, orders);
        }
        out.finish()
    }
}

/// Takes a byte for each of the lanes, and gives those whose byte is zero.
#[inline(always)]
fn unmarked<S: Simd>(simd: S, lanes: &Cell, marks: &mut &[u8]) -> Cell {
    let mut marked = Cell::EMPTY;
    for (eighth, chosen) in eighths(lanes).into_iter().enumerate() {
        let bytes = simd.expand(&padded(marks), chosen);
        marked.0[eighth / 2] |= u64::from(simd.nonzero_bytes(bytes)) << (eighth % 2 * 32);
        *marks = &marks[marks.len().min(chosen.count_ones() as usize)..];
    }
    *lanes & !marked
}

/// The distances of one hand composition's positions in a slice, 0 where the history has none, in the order of
/// blocks, cells and lanes. Positions that the rules decide are left out.
#[derive(Default)]
pub(crate) struct HandDistances {
    pub low_bytes: Vec<u8>,
    /// Empty if the history is too short for a distance above 255.
    pub high_bytes: Vec<u8>,
    /// Where each block's distances end.
    pub block_ends: Vec<usize>,
}

/// Turns a slice's history into distances, for each of the layer's hand compositions.
pub(crate) struct Distances<'a> {
    pub slice: Slice,
    pub history: &'a [&'a [u8]],
    /// The ply of the history's first parcel.
    pub first_ply: u16,
}

/// A byte for each lane of a cell.
type Canvas = [Cell; 8];

impl Job for Distances<'_> {
    type Output = Vec<HandDistances>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Vec<HandDistances> {
        let orders = Orders::of(self.slice.layer.pieces);
        let mut hands: Vec<HandDistances> =
            orders.hands.iter().map(|_| HandDistances::default()).collect();
        let mut plies: Vec<ParcelReader> =
            self.history.iter().map(|ply| ParcelReader::new(ply)).collect();
        let is_wide = usize::from(self.first_ply) + plies.len() > 256;
        let mut low = vec![Canvas::default(); MAX_ORDERS];
        let mut high = vec![Canvas::default(); if is_wide { MAX_ORDERS } else { 0 }];
        let mut decided = Block::new();
        for occupied in self.slice.occupancies() {
            for (ply, reader) in (self.first_ply..).zip(&mut plies) {
                reader.read(simd, &mut decided);
                let [low_byte, high_byte] = ply.to_le_bytes();
                for order in decided.present {
                    paint(simd, &mut low[order], &decided.cells[order], low_byte);
                    if high_byte != 0 {
                        paint(simd, &mut high[order], &decided.cells[order], high_byte);
                    }
                }
            }
            let threats = Threats::new(self.slice.variant, self.slice.layer.lions, occupied);
            for (number, order) in orders.list.iter().enumerate() {
                let (stored, hand) = (threats.undecided(order), &mut hands[order.run]);
                collect(simd, &mut low[number], &stored, &mut hand.low_bytes);
                if is_wide {
                    collect(simd, &mut high[number], &stored, &mut hand.high_bytes);
                }
            }
            hands.iter_mut().for_each(|hand| hand.block_ends.push(hand.low_bytes.len()));
        }
        hands
    }
}

/// A cell's lanes, 32 at a time.
#[inline(always)]
fn eighths(cell: &Cell) -> [u32; 8] {
    std::array::from_fn(|eighth| (cell.0[eighth / 2] >> (eighth % 2 * 32)) as u32)
}

#[inline(always)]
fn paint<S: Simd>(simd: S, canvas: &mut Canvas, lanes: &Cell, value: u8) {
    for (part, chosen) in canvas.iter_mut().zip(eighths(lanes)) {
        simd.paint(part, chosen, value);
    }
}

/// Appends the bytes of the chosen lanes, and wipes the canvas for the next block.
#[inline(always)]
fn collect<S: Simd>(simd: S, canvas: &mut Canvas, lanes: &Cell, out: &mut Vec<u8>) {
    let mut used = out.len();
    out.extend_from_slice(&[0; size_of::<Canvas>()]);
    for (part, chosen) in canvas.iter_mut().zip(eighths(lanes)) {
        simd.compress(
            simd.load(part),
            chosen,
            out[used..].first_chunk_mut().expect("room was added"),
        );
        used += chosen.count_ones() as usize;
        *part = Cell::EMPTY;
    }
    out.truncate(used);
}
