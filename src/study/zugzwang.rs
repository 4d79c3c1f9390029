//! Positions that whoever must move loses.

use serde::{Deserialize, Serialize};

use super::examples::Example;
use super::studies::Studies;
use crate::error::Result;
use crate::rules::{Side, Value};

/// The non-terminal losses whose placement is also reachable and lost with the other side to move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Zugzwang {
    /// How many there are. Both members of a pair count.
    pub positions: u64,
    /// Those that passing turns into themselves, or into their mirror image.
    pub symmetric: u64,
    /// The pairs that the others make.
    pub pairs: u64,
    /// Some of them.
    pub examples: Vec<Example>,
}

impl Studies {
    /// Finds the zugzwangs.
    pub fn zugzwang(&self, progress: impl FnMut(f64) + Send) -> Result<Zugzwang> {
        let examples = self.examples();
        let start = || (self.lookup(), 0, 0);
        let parts = self.for_each_stored(progress, start, |state, address, value| {
            let (lookup, positions, symmetric) = state;
            if value >= Value::Draw {
                return Ok(());
            }
            let position = address.position(self.table().board());
            let passed = position.with_turn(Side::Gote).turned();
            if lookup.value(&passed)? < Value::Draw && self.reachable().contains(&passed)? {
                *positions += 1;
                *symmetric += u64::from(position == passed || position == passed.mirrored());
                examples.offer(&position, 0);
            }
            Ok(())
        })?;
        let (positions, symmetric) =
            parts.into_iter().fold((0, 0), |sums, part| (sums.0 + part.1, sums.1 + part.2));
        let pairs = (positions - symmetric) / 2;
        Ok(Zugzwang { positions, symmetric, pairs, examples: examples.solve()? })
    }
}
