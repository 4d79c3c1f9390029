//! A code as it is stored: a row of numbers in the exponential Golomb code.

use constriction::UnwrapInfallible;
use constriction::backends::Cursor;
use constriction::symbol::exp_golomb::ExpGolomb;
use constriction::symbol::{QueueDecoder, QueueEncoder, ReadBitStream, WriteBitStream};

use super::MAX_LEVELS;
use super::ans::ESCAPE;
use crate::kernel::strand::grade::DRAW;

/// The weight of a level's commonest symbol. The lightest is then a 5,800th as common.
pub(super) const HEAVIEST: u8 = 26;

/// A run of contexts that have the same odds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Level {
    pub contexts: usize,
    /// For each symbol; 0 if it has to be escaped.
    pub weights: [u8; 256],
}

/// What a weight stands for. Two steps double it.
pub(super) fn size(weight: u8) -> u64 {
    if weight == 0 { 0 } else { [128, 181][usize::from(weight % 2)] << (weight / 2) }
}

impl Level {
    pub fn sizes(&self) -> [u64; 256] {
        self.weights.map(size)
    }
}

/// The symbols in two rows, along which weights change slowly and end in zeros.
fn sides() -> [Vec<usize>; 2] {
    let losses = [ESCAPE, DRAW].into_iter().chain(1..DRAW);
    [losses.map(usize::from).collect(), (DRAW + 1..=u8::MAX).rev().map(usize::from).collect()]
}

pub(super) fn write(levels: &[Level]) -> Vec<u8> {
    let (mut bits, sides) = (QueueEncoder::<u8>::new(), sides());
    let mut put = |number: usize| {
        bits.encode_symbol(number as u16, ExpGolomb::<u16>::new()).expect("all have a codeword")
    };
    for level in levels {
        put(level.contexts - 1);
        for side in &sides {
            let last = side.iter().rposition(|&symbol| level.weights[symbol] > 0);
            let (length, mut before) = (last.map_or(0, |last| last + 1), 0);
            put(length);
            for weight in side[..length].iter().map(|&symbol| level.weights[symbol]) {
                put(usize::from(2 * weight.abs_diff(before) - u8::from(weight < before)));
                before = weight;
            }
        }
    }
    bits.into_compressed().unwrap_infallible()
}

/// The levels, if they cover all contexts and each can code every symbol.
pub(super) fn read(bytes: &[u8]) -> Option<Vec<Level>> {
    let mut bits = QueueDecoder::<u8, _>::from_compressed(Cursor::new_at_write_beginning(bytes));
    let mut take = || bits.decode_symbol(ExpGolomb::<u16>::new()).ok().map(usize::from);
    let (mut levels, mut left, sides) = (Vec::new(), 256usize, sides());
    while left > 0 {
        let mut level = Level { contexts: take()? + 1, weights: [0; _] };
        left = left.checked_sub(level.contexts)?;
        for side in &sides {
            let mut weight = 0usize;
            for &symbol in side.get(..take()?)? {
                weight = match take()? {
                    step if step % 2 == 0 => weight + step / 2,
                    step => weight.checked_sub(step.div_ceil(2))?,
                };
                level.weights[symbol] = u8::try_from(weight).ok().filter(|&it| it <= HEAVIEST)?;
            }
        }
        if level.weights[usize::from(ESCAPE)] == 0 || levels.len() == MAX_LEVELS {
            return None;
        }
        levels.push(level);
    }
    Some(levels)
}
