//! Draws each position without regard to those before it.

use super::by_count::Census;
use super::by_rejection::{self, CANDIDATES_EACH};
use super::random::Random;
use super::sampler::BATCH;
use crate::encoding::dense;
use crate::error::Result;
use crate::limits::{Limits, Workers};
use crate::query::reading::{looking_up, reach};
use crate::reach::Reachable;
use crate::solver::Event;
use crate::table::Table;

/// A batch of rows, and of candidates with their places.
const BUFFERS: u64 = BATCH * (256 + 16 * CANDIDATES_EACH as u64);

enum Domain {
    Placements(Box<Table>),
    Reachable(Box<Reachable>, Option<Census>),
}

pub(super) struct Independent {
    domain: Domain,
    pub workers: Workers,
    random: Random,
}

impl Independent {
    pub fn placements(table: Table, seed: u64, limits: &Limits) -> Result<Independent> {
        let workers = limits.workers(looking_up(&table).and_fixed(BUFFERS))?;
        let domain = Domain::Placements(table.into());
        Ok(Independent { domain, workers, random: Random::new(seed) })
    }

    pub fn reachable(
        table: Table,
        seed: u64,
        limits: &Limits,
        observer: impl FnMut(Event) + Send,
    ) -> Result<Independent> {
        let counts = !table.rules().is_normal();
        let per_slice = if counts { Census::BYTES_PER_SLICE } else { 0 };
        let needs = looking_up(&table).and_fixed(BUFFERS).and_reachable(&table.layout, per_slice);
        let (reachable, workers) = reach(&table, limits, needs, observer)?;
        let census = counts.then(|| Census::take(&reachable, &workers)).transpose()?;
        let domain = Domain::Reachable(reachable.into(), census);
        Ok(Independent { domain, workers, random: Random::new(seed) })
    }

    pub fn table(&self) -> &Table {
        match &self.domain {
            Domain::Placements(table) => table,
            Domain::Reachable(reachable, _) => reachable.table(),
        }
    }

    pub fn is_reachable(&self) -> bool {
        matches!(self.domain, Domain::Reachable(..))
    }

    /// The dense codes of roughly the `wanted` number of positions.
    pub fn draw(&mut self, wanted: usize) -> Result<Vec<u64>> {
        let Independent { domain, workers, random } = self;
        match domain {
            Domain::Placements(table) => {
                Ok((0..wanted).map(|_| random.below(dense::codes(table.board())).0).collect())
            }
            Domain::Reachable(set, Some(census)) => census.draw(set, workers, random, wanted),
            Domain::Reachable(set, None) => by_rejection::draw(set, workers, random, wanted),
        }
    }
}
