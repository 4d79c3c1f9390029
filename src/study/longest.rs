//! The reachable wins that take longest.

use serde::{Deserialize, Serialize};

use super::examples::Example;
use super::overview::longest_win;
use super::studies::Studies;
use crate::error::Result;
use crate::index::Address;
use crate::rules::Value;

/// The reachable wins at the greatest distance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Longest {
    /// The distance, or 0 if no reachable position is won.
    pub plies: u16,
    /// How many positions are won in that many plies.
    pub positions: u64,
    /// Some or all of them.
    pub examples: Vec<Example>,
}

impl Studies {
    /// Finds the longest wins.
    pub fn longest(&self, progress: impl FnMut(f64) + Send) -> Result<Longest> {
        let Some(plies) = longest_win(&self.reachable().stats()) else {
            return Ok(Longest { plies: 0, positions: 0, examples: Vec::new() });
        };
        let examples = self.examples();
        let count = |positions: &mut u64, address: Address, value| {
            if value == Value::Win(plies) {
                *positions += 1;
                examples.offer(&address.position(self.table().board()), 0);
            }
        };
        // The table stores no win in 1, and any lion pair may have some.
        let wanted = |lions| plies == 1 || self.table().layout.contains(lions);
        let parts =
            self.for_each_slice_of(wanted, progress, u64::default, |positions, slice| {
                if plies > 1 {
                    return slice
                        .for_each_stored(self.table(), |at, value| count(positions, at, value));
                }
                slice.for_each_immediate(|cell, lanes, value| {
                    lanes
                        .lanes()
                        .for_each(|lane| count(positions, Address { lane, ..cell }, value));
                });
                Ok(())
            })?;
        Ok(Longest { plies, positions: parts.into_iter().sum(), examples: examples.solve()? })
    }
}
