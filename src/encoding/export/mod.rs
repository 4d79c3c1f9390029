//! A table's results in the order of an encoding's codes, one lion pair at a time.

mod dense;
mod naive;
mod outcomes;
mod window;

use std::ops::Range;

use rayon::prelude::*;
use serde::Serialize;

use self::outcomes::Outcomes;
use self::window::Window;
use super::{Crew, Encoding, lion_pair, pair_count};
use crate::error::{Error, Result};
use crate::solver::Solver;
use crate::table::Table;

/// How many codes of each kind an export has given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Exported {
    /// All of them.
    pub codes: u64,
    /// Those that put two pieces on one square.
    pub invalid: u64,
    /// Those won for Sente, who is to move.
    pub won: u64,
    /// Those lost.
    pub lost: u64,
    /// Those drawn.
    pub drawn: u64,
}

/// A stream of results at two bits each, four to a byte, lowest bits first: 0 for an invalid code,
/// 1 for a win, 2 for a loss and 3 for a draw. The last byte is padded with zeros.
pub struct Export {
    table: Table,
    encoding: Encoding,
    codes_per_pair: u64,
    remaining: Range<u64>,
    crew: Crew,
    outcomes: Outcomes,
    window: Window,
    exported: Exported,
}

impl Export {
    /// Starts on a range of codes, with the table in the solver's directory and within its limits
    /// on memory and threads.
    pub fn new(solver: &Solver, encoding: Encoding, codes: Range<u64>) -> Result<Export> {
        let table = solver.table()?;
        let (board, Range { start, end }) = (table.board(), codes);
        let all = encoding.codes(board)?;
        if start > end || end > all {
            return Err(Error::InvalidArgument(format!(
                "{start}..{end} is not a range of {} codes; on {board} use A..B with A <= B <= {all}",
                encoding.name()
            )));
        }
        let buffers = Outcomes::bytes(&table.layout) + Window::BYTES as u64;
        Ok(Export {
            crew: Crew::new(solver, &table.layout, buffers)?,
            outcomes: Outcomes::new(&table.layout),
            table,
            encoding,
            codes_per_pair: all / pair_count(board),
            remaining: start..end,
            window: Window::new(),
            exported: Exported::default(),
        })
    }

    /// The next few megabytes at most, or `None` at the end.
    pub fn next_bytes(&mut self) -> Result<Option<&[u8]>> {
        let Range { start, end } = self.remaining;
        if start == end {
            return Ok(None);
        }
        let board = self.table.board();
        let lions = lion_pair(board, start / self.codes_per_pair);
        let base = start - start % self.codes_per_pair;
        let wanted = start - base..self.codes_per_pair.min(end - base);
        self.crew.run(|| {
            self.outcomes.load(&self.table, lions)?;
            let (outcomes, window) = (&self.outcomes, &mut self.window);
            match self.encoding {
                Encoding::Naive => naive::fill(lions, outcomes, wanted.clone(), window),
                Encoding::Dense => dense::fill(board, outcomes, wanted.clone(), window),
            }
            let part = wanted.start..wanted.end.min(window.end());
            self.remaining.start = base + part.end;
            self.exported.codes += part.end - part.start;
            let bytes = window.take(part, self.remaining.is_empty());
            self.exported.add(bytes);
            Ok(Some(bytes))
        })
    }

    /// Counts of the results so far. They are exact once the stream has ended.
    pub fn exported(&self) -> Exported {
        self.exported
    }
}

impl Exported {
    fn add(&mut self, bytes: &[u8]) {
        let sum = |a: [u64; 3], b: [u64; 3]| std::array::from_fn(|kind| a[kind] + b[kind]);
        let [low, high, both] = bytes.par_chunks(1 << 16).map(count_bits).reduce(|| [0; 3], sum);
        self.won += low - both;
        self.lost += high - both;
        self.drawn += both;
        self.invalid = self.codes - self.won - self.lost - self.drawn;
    }
}

/// How many results have their low bit set, their high bit, and both.
fn count_bits(bytes: &[u8]) -> [u64; 3] {
    const LOW: u64 = 0x5555_5555_5555_5555;
    let (words, rest) = bytes.as_chunks::<8>();
    let words = words.iter().map(|&word| u64::from_le_bytes(word));
    words.chain(rest.iter().map(|&byte| byte.into())).fold([0; 3], |sums, word| {
        let bits = [word & LOW, word >> 1 & LOW, word & word >> 1 & LOW];
        std::array::from_fn(|kind| sums[kind] + u64::from(bits[kind].count_ones()))
    })
}
