//! Draws positions a batch at a time, and solves them.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::independent::Independent;
use super::row::{Columns, SampleRow};
use crate::encoding::{Encoding, dense};
use crate::error::Result;
use crate::limits::{Limits, Workers};
use crate::query::reading::lookup;
use crate::query::{Found, Sample};
use crate::rules::{Board, Rules};
use crate::solver::{Event, Solver};
use crate::study::examples::Example;
use crate::table::{Lookup, Table};

/// The most positions that are drawn and solved together.
pub(super) const BATCH: u64 = 1 << 14;

/// A sample in sum, as `dobutsu export --sample --json` prints it after writing a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SampleReport {
    /// The table's board.
    pub board: Board,
    /// Its rules.
    #[serde(default)]
    pub rules: Rules,
    /// How many positions were drawn.
    pub positions: u64,
    /// The seed.
    pub seed: u64,
    /// Whether they are reachable ones, or any placements.
    pub reachable: bool,
    /// Whether they were drawn so that none occurs twice.
    #[serde(default)]
    pub distinct: bool,
    /// Where they went.
    pub output: String,
}

enum Source {
    Independent(Box<Independent>),
    Distinct(Box<Sample>),
}

impl Source {
    fn means(&self) -> (&Table, &Workers) {
        match self {
            Source::Independent(source) => (source.table(), &source.workers),
            Source::Distinct(sample) => (sample.table(), sample.scan().workers),
        }
    }
}

/// Draws positions with Sente to move, uniformly, and solves them.
///
/// The board, the rules, the seed and the way that it was made fix the whole sequence.
pub struct Sampler {
    source: Source,
    seed: u64,
    /// The dense codes that are drawn but not yet given out.
    waiting: Vec<u64>,
    given: u64,
}

impl Sampler {
    /// Draws from every placement of the pieces, independently, so that one may recur.
    pub fn placements_within(table: Table, seed: u64, limits: &Limits) -> Result<Sampler> {
        let source = Independent::placements(table, seed, limits)?;
        Ok(Sampler::new(Source::Independent(source.into()), seed))
    }

    /// The same from the reachable positions, after [finding](Solver::find_reachable) them if need
    /// be. Two mirror images count as one position, and either may stand for it.
    pub fn reachable_within(
        table: Table,
        seed: u64,
        limits: &Limits,
        observer: impl FnMut(Event) + Send,
    ) -> Result<Sampler> {
        let source = Independent::reachable(table, seed, limits, observer)?;
        Ok(Sampler::new(Source::Independent(source.into()), seed))
    }

    /// Solves the sample of a query, which has no position twice, within that query's limits.
    pub fn of_sample(sample: Sample) -> Sampler {
        let seed = sample.seed;
        Sampler::new(Source::Distinct(sample.into()), seed)
    }

    /// As [`Sampler::placements_within`], with the solver's table and limits.
    pub fn of_placements(solver: &Solver, seed: u64) -> Result<Sampler> {
        Sampler::placements_within(solver.table()?, seed, &solver.limits())
    }

    /// As [`Sampler::reachable_within`], with the solver's table and limits.
    pub fn of_reachable(
        solver: &Solver,
        seed: u64,
        observer: impl FnMut(Event) + Send,
    ) -> Result<Sampler> {
        Sampler::reachable_within(solver.table()?, seed, &solver.limits(), observer)
    }

    fn new(source: Source, seed: u64) -> Sampler {
        Sampler { source, seed, waiting: Vec::new(), given: 0 }
    }

    /// The next `wanted` positions, or as many of them as the memory allows at once. There are none
    /// once a query's matches are used up.
    pub fn draw(&mut self, wanted: u64) -> Result<Vec<Example>> {
        let rows = self.rows(wanted, Columns::default(), |_| {})?;
        Ok(rows.into_iter().map(|row| row.example).collect())
    }

    /// The same as rows. While a query's matches are hard to find, `progress` is told the share of
    /// these that is done.
    pub fn rows(
        &mut self,
        wanted: u64,
        columns: Columns,
        progress: impl FnMut(f64) + Send,
    ) -> Result<Vec<SampleRow>> {
        // Every move's value makes a row several times as large.
        let most = if columns.moves { BATCH / 4 } else { BATCH };
        let count = self.fill(wanted.min(most) as usize, wanted, progress)?;
        let (table, workers) = self.source.means();
        // Positions with close codes, and their successors, share bundles.
        let mut codes: Vec<(u64, usize)> = self.waiting.drain(..count).zip(0..).collect();
        codes.sort_unstable();
        let runs: Vec<_> = codes.chunks(256).collect();
        let rows = Mutex::new(vec![None; count]);
        let solve = |lookup: &mut Lookup, run: usize| {
            runs[run].iter().try_for_each(|&(code, number)| {
                let position = dense::decode(table.board(), code);
                let row = SampleRow::solve(table.rules(), lookup, position, columns)?;
                rows.lock().unwrap_or_else(PoisonError::into_inner)[number] = Some(row);
                Ok(())
            })
        };
        let start = || lookup(table, workers);
        workers.share(runs.len(), |_| {}, start, solve)?;
        self.given += count as u64;
        let rows = rows.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(rows.into_iter().map(|row| row.expect("every run was solved")).collect())
    }

    /// Draws until `count` of the `wanted` positions are waiting, and gives how many of those are.
    fn fill(
        &mut self,
        count: usize,
        wanted: u64,
        mut progress: impl FnMut(f64) + Send,
    ) -> Result<usize> {
        while self.waiting.len() < count {
            let codes = match &mut self.source {
                Source::Independent(source) => source.draw(count)?,
                Source::Distinct(sample) => {
                    let found = sample.draw(wanted - self.waiting.len() as u64, &mut progress)?;
                    if found.is_empty() {
                        break;
                    }
                    let code = |found: &Found| Encoding::Dense.encode(&found.position);
                    found.iter().map(code).collect::<Result<_>>()?
                }
            };
            self.waiting.extend(codes);
        }
        Ok(count.min(self.waiting.len()))
    }

    /// Sums up the positions so far, which the caller has written to `output`.
    pub fn report(&self, output: &Path) -> SampleReport {
        let (table, _) = self.source.means();
        let (reachable, distinct) = match &self.source {
            Source::Independent(source) => (source.is_reachable(), false),
            Source::Distinct(sample) => (sample.scan().reachable.is_some(), true),
        };
        SampleReport {
            board: table.board(),
            rules: table.rules(),
            positions: self.given,
            seed: self.seed,
            reachable,
            distinct,
            output: output.display().to_string(),
        }
    }
}
