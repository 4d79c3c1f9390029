//! Positions drawn at random, with their solutions.

use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{Example, Examples, reach};
use crate::encoding::{Crew, Encoding, open_table};
use crate::error::Result;
use crate::reach::Reachable;
use crate::rules::Position;
use crate::solver::{Event, Solver};
use crate::table::{Lookup, Table};

/// The most positions that are drawn and solved together.
const BATCH: u64 = 1 << 14;
const BUFFERS: u64 = BATCH * Examples::BYTES_EACH;

enum Domain {
    Placements(Box<Table>),
    Reachable(Box<Reachable>),
}

impl Domain {
    fn table(&self) -> &Table {
        match self {
            Domain::Placements(table) => table,
            Domain::Reachable(reachable) => reachable.table(),
        }
    }
}

/// Draws positions with Sente to move, uniformly and independently, so that one may recur.
///
/// The board, the seed and the domain fix the whole sequence.
pub struct Sampler {
    domain: Domain,
    crew: Crew,
    seed: u64,
    drawn: u64,
}

impl Sampler {
    /// Draws from every placement of the pieces. It uses the table in the solver's directory,
    /// within the solver's limits on memory and threads.
    pub fn of_placements(solver: &Solver, seed: u64) -> Result<Sampler> {
        let table = open_table(solver)?;
        let crew = Crew::new(solver, &table.layout, BUFFERS)?;
        Ok(Sampler { domain: Domain::Placements(table.into()), crew, seed, drawn: 0 })
    }

    /// Draws from the reachable positions, after [finding](Solver::find_reachable) them if need
    /// be. Two mirror images count as one position, and either may stand for it.
    pub fn of_reachable(
        solver: &Solver,
        seed: u64,
        observer: impl FnMut(Event) + Send,
    ) -> Result<Sampler> {
        let (reachable, crew) = reach(solver, BUFFERS, observer)?;
        Ok(Sampler { domain: Domain::Reachable(reachable.into()), crew, seed, drawn: 0 })
    }

    /// The next `wanted` positions, or as many of them as the memory allows at once.
    pub fn draw(&mut self, wanted: u64) -> Result<Vec<Example>> {
        let count = wanted.min(BATCH) as usize;
        let examples = self.crew.run(|| {
            let positions =
                (0..count).into_par_iter().map(|n| self.position(self.drawn + n as u64));
            let mut positions: Vec<(usize, (u64, Position))> =
                positions.enumerate().map(|(n, drawn)| Ok((n, drawn?))).collect::<Result<_>>()?;
            // Positions with close codes, and their successors, share stored blocks.
            positions.sort_unstable_by_key(|&(_, (code, _))| code);
            let runs: Vec<_> = positions.chunks(256).collect();
            let start = || (Lookup::new(self.domain.table(), self.crew.cached_blocks), Vec::new());
            let parts =
                self.crew.share(runs.len(), &mut |_| {}, start, |(lookup, solved), run| {
                    for &(number, (_, position)) in runs[run] {
                        solved.push((number, Example::solve(lookup, position)?));
                    }
                    Ok(())
                })?;
            drop(positions);
            let mut solved: Vec<_> = parts.into_iter().flat_map(|(_, solved)| solved).collect();
            solved.sort_unstable_by_key(|&(number, _)| number);
            Ok(solved.into_iter().map(|(_, example)| example).collect())
        })?;
        self.drawn += count as u64;
        Ok(examples)
    }

    /// Each draw has a random stream of its own, so threads and batches change nothing.
    fn position(&self, number: u64) -> Result<(u64, Position)> {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(number);
        let board = self.domain.table().board();
        let codes = Encoding::Dense.codes(board)?;
        loop {
            // Rejection by hand: `rand` may change how it draws from a range.
            let bits = random.next_u64();
            let (code, coin) = (bits >> codes.leading_zeros(), bits & 1 == 1);
            if code >= codes {
                continue;
            }
            let Some(position) = Encoding::Dense.decode(board, code)? else { continue };
            let is_wanted = match &self.domain {
                Domain::Placements(_) => true,
                // A position with two images has two codes, so each gets half the chance.
                Domain::Reachable(reachable) => {
                    (coin || position == position.mirrored()) && reachable.contains(&position)?
                }
            };
            if is_wanted {
                return Ok((code, position));
            }
        }
    }
}
