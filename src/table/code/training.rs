//! Makes a code from the values of a sample of slices.

use super::ans::ESCAPE;
use super::description::{HEAVIEST, Level, size};
use super::{Code, MAX_LEVELS};
use crate::index::Layout;
use crate::kernel::Kernel;
use crate::kernel::strand::{Ravel, Sequence, Strand};

/// About what a level adds to a code's description.
const LEVEL_BITS: u64 = 256;

/// Lengths in bits have so many more bits after the point.
const FRACTION: u32 = 16;

fn sampled_slices(layout: &Layout) -> u64 {
    (layout.slice_count() as u64 / 32).clamp(16, 128)
}

/// Whether a slice is in the sample. Steps of the golden ratio spread that over lion pairs and
/// layers alike.
pub(crate) fn is_sampled(layout: &Layout, slice: usize) -> bool {
    let turn = u64::from((slice as u32).wrapping_mul(0x9e37_79b9));
    turn * (layout.slice_count() as u64) < sampled_slices(layout) << 32
}

/// For each symbol. A whole sample has fewer than 2^27 values.
type Counts = [u32; 256];

/// How often each grade has occurred in each context.
pub(crate) struct Census {
    by_context: Vec<Counts>,
    sequence: Box<Sequence>,
}

impl Census {
    pub fn new() -> Census {
        Census { by_context: vec![[0; _]; 256], sequence: Sequence::new() }
    }

    pub fn count(&mut self, kernel: Kernel, strands: &[Strand]) {
        for strand in strands {
            kernel.run(Ravel { strand, out: &mut self.sequence });
            for (&context, &grade) in self.sequence.contexts().iter().zip(self.sequence.grades()) {
                self.by_context[usize::from(context)][usize::from(grade)] += 1;
            }
        }
    }

    pub fn add(&mut self, other: &Census) {
        self.by_context.iter_mut().zip(&other.by_context).for_each(|(a, b)| *a = sum(a, b));
    }

    /// Joins neighbouring contexts, the most alike first, until what they lose would outweigh a
    /// level's description in every file.
    pub fn code(&self, layout: &Layout) -> Code {
        let mut groups: Vec<Group> = Vec::new();
        for counts in &self.by_context {
            match groups.last_mut() {
                Some(group) if *counts == [0; _] => group.contexts += 1,
                _ => groups.push(Group::new(1, *counts)),
            }
        }
        let in_all_files = (LEVEL_BITS * layout.chunk_count() as u64) << FRACTION;
        let worth = in_all_files * sampled_slices(layout) / layout.slice_count().max(1) as u64;
        let loss = |pair: &[Group]| pair[0].join(&pair[1]).bits - pair[0].bits - pair[1].bits;
        let mut losses: Vec<i64> = groups.windows(2).map(loss).collect();
        while let Some((least, at)) = losses.iter().copied().zip(0..).min()
            && (least < worth as i64 || groups.len() > MAX_LEVELS)
        {
            let second = groups.remove(at + 1);
            groups[at] = groups[at].join(&second);
            losses.remove(at);
            for near in at.saturating_sub(1)..losses.len().min(at + 1) {
                losses[near] = loss(&groups[near..]);
            }
        }
        Code::new(&groups.iter().map(Group::level).collect::<Vec<_>>())
    }
}

/// A run of contexts, on its way to being a level.
struct Group {
    contexts: usize,
    counts: Counts,
    /// The length of its values in their best code.
    bits: i64,
}

impl Group {
    fn new(contexts: usize, counts: Counts) -> Group {
        let term = |&count: &u32| if count > 1 { i64::from(count) * log2(count) } else { 0 };
        let bits = term(&counts.iter().sum()) - counts.iter().map(term).sum::<i64>();
        Group { contexts, counts, bits }
    }

    fn join(&self, next: &Group) -> Group {
        Group::new(self.contexts + next.contexts, sum(&self.counts, &next.counts))
    }

    fn level(&self) -> Level {
        let most = u64::from(self.counts.iter().copied().fold(1, u32::max));
        let total = u64::from(self.counts.iter().sum::<u32>());
        // The nearest, since 6/5 is half a step.
        let weight = |count: u64| {
            let is_reached = |&weight: &u8| 5 * size(weight) * most <= 6 * size(HEAVIEST) * count;
            (1..=HEAVIEST).take_while(is_reached).count() as u8
        };
        // A symbol that would not fill a third of its slot is cheaper escaped.
        let kept = |count: u64| if count * 12_000 < total { 0 } else { weight(count) };
        let mut weights = self.counts.map(|count| kept(count.into()));
        let escaped = self.counts.iter().zip(weights).filter(|&(_, weight)| weight == 0);
        let escapes: u32 = escaped.map(|(count, _)| count).sum();
        weights[usize::from(ESCAPE)] = weight(u64::from(escapes) + 1).max(1);
        Level { contexts: self.contexts, weights }
    }
}

fn sum(a: &Counts, b: &Counts) -> Counts {
    std::array::from_fn(|symbol| a[symbol] + b[symbol])
}

/// In units of the last bit of [`FRACTION`]. Each squaring gives one more bit.
fn log2(number: u32) -> i64 {
    let mut log = i64::from(number.ilog2());
    let mut rest = u64::from(number << number.leading_zeros());
    for _ in 0..FRACTION {
        let square = (rest * rest) >> 31;
        let bit = square >> 32;
        (log, rest) = (log << 1 | bit as i64, square >> bit);
    }
    log
}
