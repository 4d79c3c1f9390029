//! Positions drawn at random, with their solutions.

use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Example, Examples, reach};
use crate::encoding::{Crew, dense};
use crate::error::Result;
use crate::index::Address;
use crate::reach::Reachable;
use crate::rules::Board;
use crate::solver::{Event, Solver};
use crate::table::{Lookup, Table};

/// The most positions that are drawn and solved together.
const BATCH: u64 = 1 << 14;
/// The placements to try at a time for each reachable position that is wanted.
const CANDIDATES_EACH: usize = 8;
/// A batch of examples, and of candidates with their places.
const BUFFERS: u64 = BATCH * (Examples::BYTES_EACH + 16 * CANDIDATES_EACH as u64);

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
    random: ChaCha8Rng,
    /// The dense codes that are drawn but not yet given out.
    waiting: Vec<u64>,
}

impl Sampler {
    /// Draws from every placement of the pieces. It uses the table in the solver's directory,
    /// within the solver's limits on memory and threads.
    pub fn of_placements(solver: &Solver, seed: u64) -> Result<Sampler> {
        let table = solver.table()?;
        let crew = Crew::new(solver, &table.layout, BUFFERS)?;
        Ok(Sampler::new(Domain::Placements(table.into()), crew, seed))
    }

    /// Draws from the reachable positions, after [finding](Solver::find_reachable) them if need
    /// be. Two mirror images count as one position, and either may stand for it.
    pub fn of_reachable(
        solver: &Solver,
        seed: u64,
        observer: impl FnMut(Event) + Send,
    ) -> Result<Sampler> {
        let (reachable, crew) = reach(solver, BUFFERS, observer)?;
        Ok(Sampler::new(Domain::Reachable(reachable.into()), crew, seed))
    }

    fn new(domain: Domain, crew: Crew, seed: u64) -> Sampler {
        Sampler { domain, crew, random: ChaCha8Rng::seed_from_u64(seed), waiting: Vec::new() }
    }

    /// The next `wanted` positions, or as many of them as the memory allows at once.
    pub fn draw(&mut self, wanted: u64) -> Result<Vec<Example>> {
        let (count, board) = (wanted.min(BATCH) as usize, self.domain.table().board());
        while self.waiting.len() < count {
            let placements = std::iter::repeat_with(|| placement(&mut self.random, board));
            match &self.domain {
                Domain::Placements(_) => {
                    self.waiting.extend(placements.take(count).map(|(code, _)| code));
                }
                Domain::Reachable(reachable) => {
                    let candidates = placements.take(CANDIDATES_EACH * count);
                    self.waiting.extend(keep_reachable(reachable, &self.crew, candidates)?);
                }
            }
        }
        // Positions with close codes, and their successors, share bundles.
        let mut codes: Vec<(u64, usize)> = self.waiting.drain(..count).zip(0..).collect();
        codes.sort_unstable();
        let runs: Vec<_> = codes.chunks(256).collect();
        let start = || (Lookup::new(self.domain.table(), self.crew.cached_bundles), Vec::new());
        let parts = self.crew.share(runs.len(), &mut |_| {}, start, |(lookup, solved), run| {
            for &(code, number) in runs[run] {
                solved.push((number, Example::solve(lookup, dense::decode(board, code))?));
            }
            Ok(())
        })?;
        let mut solved: Vec<_> = parts.into_iter().flat_map(|(_, solved)| solved).collect();
        solved.sort_unstable_by_key(|&(number, _)| number);
        Ok(solved.into_iter().map(|(_, example)| example).collect())
    }
}

/// A random dense code, and the toss of a coin.
fn placement(random: &mut ChaCha8Rng, board: Board) -> (u64, bool) {
    let codes = dense::codes(board);
    // Rejection by hand, because `rand` may change how it draws from a range.
    loop {
        let bits = random.next_u64();
        let code = bits >> codes.leading_zeros();
        if code < codes {
            return (code, bits & 1 == 1);
        }
    }
}

/// The reachable candidates, in order. It reads each slice of the set at most once.
fn keep_reachable(
    reachable: &Reachable,
    crew: &Crew,
    candidates: impl Iterator<Item = (u64, bool)>,
) -> Result<Vec<u64>> {
    let (layout, board) = (&reachable.layout, reachable.table().board());
    let locate = |((code, coin), number): ((u64, bool), u32)| {
        let position = dense::decode(board, code);
        // A position with two images has two codes, so each gets half the chance.
        let address = Address::of(&position).filter(|_| coin || position == position.mirrored())?;
        let can_arise = layout.contains(address.layer.lions);
        can_arise.then(|| (layout.slice_holding(&address) as u32, number, code))
    };
    let mut located: Vec<(u32, u32, u64)> = candidates.zip(0..).filter_map(locate).collect();
    located.sort_unstable();
    let by_slice: Vec<_> = located.chunk_by(|a, b| a.0 == b.0).collect();
    let parts = crew.share(by_slice.len(), &mut |_| {}, Vec::new, |kept, task| {
        let slice = reachable.slice(by_slice[task][0].0 as usize)?;
        for &(_, number, code) in by_slice[task] {
            let address = Address::of(&dense::decode(board, code));
            kept.extend(address.filter(|address| slice.contains(address)).map(|_| (number, code)));
        }
        Ok(())
    })?;
    let mut kept: Vec<(u32, u64)> = parts.concat();
    kept.sort_unstable();
    Ok(kept.into_iter().map(|(_, code)| code).collect())
}
