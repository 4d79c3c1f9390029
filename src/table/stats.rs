//! Counts of positions by value.

use serde::{Deserialize, Serialize};

use super::{Manifest, Table};
use crate::index::Layout;
use crate::rules::{Standing, Value};

/// How many positions have one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Count {
    /// The value.
    #[serde(flatten)]
    pub value: Value,
    /// The number of positions.
    pub positions: u64,
}

/// Counts over a set of positions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stats {
    /// All of them.
    pub positions: u64,
    /// Those won for the side to move.
    pub won: u64,
    /// Those lost.
    pub lost: u64,
    /// Those drawn.
    pub drawn: u64,
    /// The greatest distance, in plies.
    pub longest: u16,
    /// Each value that occurs: by distance, wins before losses, and the draw last.
    pub counts: Vec<Count>,
}

impl Stats {
    /// Sums up counts of distinct values.
    pub(crate) fn new(counts: impl IntoIterator<Item = (Value, u64)>) -> Stats {
        let occurring = counts.into_iter().filter(|&(_, positions)| positions > 0);
        let mut counts: Vec<Count> =
            occurring.map(|(value, positions)| Count { value, positions }).collect();
        counts.sort_by_key(|count| {
            (count.value == Value::Draw, count.value.plies(), count.value < Value::Draw)
        });
        let total = |result: &str| -> u64 {
            counts
                .iter()
                .filter(|count| count.value.result() == result)
                .map(|count| count.positions)
                .sum()
        };
        let (won, lost, drawn) = (total("win"), total("loss"), total("draw"));
        let longest = counts.iter().filter_map(|count| count.value.plies()).max().unwrap_or(0);
        Stats { positions: won + lost + drawn, won, lost, drawn, longest, counts }
    }
}

impl Table {
    /// Counts over every placement of the pieces with Sente to move, mirror images counted
    /// separately.
    pub fn stats(&self) -> Stats {
        self.manifest.stats(&self.layout)
    }

    /// The size of the table's chunk files.
    pub fn bytes(&self) -> u64 {
        self.manifest.lengths().sum()
    }
}

impl Manifest {
    pub(crate) fn stats(&self, layout: &Layout) -> Stats {
        let ledger = &self.ledger;
        let open = layout.chunks().zip(&ledger.chunks).map(|(chunk, counts)| {
            (layout.positions(chunk.hand) - counts.won - counts.lost) * chunk.lions.weight()
        });
        let tried = Layout::of_standing(layout.variant(), Standing::MoverTried);
        let tried_pairs: u64 = tried.lion_pairs().iter().map(|lions| lions.weight()).sum();
        let mut counts = vec![
            (Value::Win(0), tried_pairs * layout.positions_per_pair()),
            (Value::Loss(0), self.lost_to_tries),
            (Value::Draw, open.sum()),
        ];
        let solved = (1..=ledger.ply()).zip(&ledger.decided).skip(1);
        counts.extend(solved.map(|(ply, &count)| (Value::decided_at(ply), count)));
        // Most wins in 1 are in lion pairs that are not stored, so they are what remains.
        let others: u64 = counts.iter().map(|(_, count)| count).sum();
        counts.push((Value::Win(1), layout.positions_on_board().saturating_sub(others)));
        Stats::new(counts)
    }
}
