//! The reachable wins that take longest.

use serde::Serialize;

use super::{Example, Examples, Studies};
use crate::error::Result;
use crate::rules::Value;

/// The reachable wins at the greatest distance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Longest {
    /// The distance.
    pub plies: u16,
    /// How many positions are won in that many plies.
    pub positions: u64,
    /// Some or all of them.
    pub examples: Vec<Example>,
}

impl Studies {
    /// Finds the longest wins.
    pub fn longest(&self, progress: impl FnMut(f64) + Send) -> Result<Longest> {
        let values = self.reachable.stats().counts.into_iter().map(|count| count.value);
        let slowest = values.filter(|&value| value > Value::Draw).min();
        let examples = Examples::new(self);
        let parts = self.for_each_stored(progress, u64::default, |positions, address, value| {
            if Some(value) == slowest {
                *positions += 1;
                examples.offer(&address.position(self.table().board()), 0);
            }
            Ok(())
        })?;
        Ok(Longest {
            plies: slowest.and_then(Value::plies).unwrap_or(0),
            positions: parts.into_iter().sum(),
            examples: examples.solve()?,
        })
    }
}
