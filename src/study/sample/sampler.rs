//! Draws positions a batch at a time, and solves them.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::by_count::Census;
use super::by_rejection::{self, CANDIDATES_EACH};
use super::random::Random;
use crate::encoding::dense;
use crate::error::Result;
use crate::limits::{Limits, Workers};
use crate::reach::Reachable;
use crate::rules::{Board, Rules};
use crate::solver::{Event, Solver};
use crate::study::examples::{Example, Examples};
use crate::study::reading::{looking_up, lookup, reach};
use crate::table::Table;

/// The most positions that are drawn and solved together.
const BATCH: u64 = 1 << 14;
/// A batch of examples, and of candidates with their places.
const BUFFERS: u64 = BATCH * (Examples::BYTES_EACH + 16 * CANDIDATES_EACH as u64);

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
    /// Where they went.
    pub output: String,
}

enum Domain {
    Placements(Box<Table>),
    Reachable(Box<Reachable>, Option<Census>),
}

impl Domain {
    fn table(&self) -> &Table {
        match self {
            Domain::Placements(table) => table,
            Domain::Reachable(reachable, _) => reachable.table(),
        }
    }

    /// The dense codes of roughly the `wanted` number of positions.
    fn draw(&self, workers: &Workers, random: &mut Random, wanted: usize) -> Result<Vec<u64>> {
        match self {
            Domain::Placements(table) => {
                Ok((0..wanted).map(|_| random.below(dense::codes(table.board())).0).collect())
            }
            Domain::Reachable(set, Some(census)) => census.draw(set, workers, random, wanted),
            Domain::Reachable(set, None) => by_rejection::draw(set, workers, random, wanted),
        }
    }
}

/// Draws positions with Sente to move, uniformly and independently, so that one may recur.
///
/// The board, the rules, the seed and the domain fix the whole sequence.
pub struct Sampler {
    domain: Domain,
    workers: Workers,
    seed: u64,
    random: Random,
    /// The dense codes that are drawn but not yet given out.
    waiting: Vec<u64>,
    given: u64,
}

impl Sampler {
    /// Draws from every placement of the pieces.
    pub fn placements_within(table: Table, seed: u64, limits: &Limits) -> Result<Sampler> {
        let workers = limits.workers(looking_up(&table).and_fixed(BUFFERS))?;
        Ok(Sampler::new(Domain::Placements(table.into()), workers, seed))
    }

    /// Draws from the reachable positions, after [finding](Solver::find_reachable) them if need
    /// be. Two mirror images count as one position, and either may stand for it.
    pub fn reachable_within(
        table: Table,
        seed: u64,
        limits: &Limits,
        observer: impl FnMut(Event) + Send,
    ) -> Result<Sampler> {
        let counts = !table.rules().is_normal();
        let per_slice = if counts { Census::BYTES_PER_SLICE } else { 0 };
        let needs = looking_up(&table).and_fixed(BUFFERS).and_reachable(&table.layout, per_slice);
        let (reachable, workers) = reach(&table, limits, needs, observer)?;
        let census = counts.then(|| Census::take(&reachable, &workers)).transpose()?;
        Ok(Sampler::new(Domain::Reachable(reachable.into(), census), workers, seed))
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

    fn new(domain: Domain, workers: Workers, seed: u64) -> Sampler {
        Sampler { domain, workers, seed, random: Random::new(seed), waiting: Vec::new(), given: 0 }
    }

    /// The next `wanted` positions, or as many of them as the memory allows at once.
    pub fn draw(&mut self, wanted: u64) -> Result<Vec<Example>> {
        let (count, table, workers) =
            (wanted.min(BATCH) as usize, self.domain.table(), &self.workers);
        while self.waiting.len() < count {
            self.waiting.extend(self.domain.draw(workers, &mut self.random, count)?);
        }
        // Positions with close codes, and their successors, share bundles.
        let mut codes: Vec<(u64, usize)> = self.waiting.drain(..count).zip(0..).collect();
        codes.sort_unstable();
        let runs: Vec<_> = codes.chunks(256).collect();
        let start = || (lookup(table, workers), Vec::new());
        let parts = workers.share(
            runs.len(),
            |_| {},
            start,
            |(lookup, solved), run| {
                for &(code, number) in runs[run] {
                    let position = dense::decode(table.board(), code);
                    solved.push((number, Example::solve(table.rules(), lookup, position)?));
                }
                Ok(())
            },
        )?;
        let mut solved: Vec<_> = parts.into_iter().flat_map(|(_, solved)| solved).collect();
        solved.sort_unstable_by_key(|&(number, _)| number);
        self.given += count as u64;
        Ok(solved.into_iter().map(|(_, example)| example).collect())
    }

    /// Sums up the positions so far, which the caller has written to `output`.
    pub fn report(&self, output: &Path) -> SampleReport {
        SampleReport {
            board: self.domain.table().board(),
            rules: self.domain.table().rules(),
            positions: self.given,
            seed: self.seed,
            reachable: matches!(self.domain, Domain::Reachable(..)),
            output: output.display().to_string(),
        }
    }
}
