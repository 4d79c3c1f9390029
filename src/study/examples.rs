//! The positions that a study lists. Which ones does not depend on threads or memory.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use serde::{Serialize, Serializer};

use super::Studies;
use crate::encoding::{Encoding, dense};
use crate::error::Result;
use crate::rules::{Move, Position, Value};
use crate::table::Lookup;

/// A position with Sente to move, and its solution.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Example {
    /// The position.
    pub position: Position,
    /// Its value.
    #[serde(flatten)]
    pub value: Value,
    /// Every move that keeps the value, distance included. A finished game has none.
    #[serde(serialize_with = "as_text")]
    pub best_moves: Vec<Move>,
}

fn as_text<S: Serializer>(moves: &[Move], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(moves.iter().map(Move::to_string))
}

impl Example {
    pub(super) fn solve(lookup: &mut Lookup, position: Position) -> Result<Example> {
        let value = lookup.value(&position)?;
        let mut best_moves = Vec::new();
        for mv in position.moves() {
            let after = position.after(mv);
            // Most positions are won at once, and then the rules tell which moves do it.
            let reply = match value {
                Value::Win(1) => after.immediate_value(),
                _ => Some(lookup.value(&after)?),
            };
            if reply.map(Value::for_previous_mover) == Some(value) {
                best_moves.push(mv);
            }
        }
        best_moves.sort_unstable();
        Ok(Example { position, value, best_moves })
    }
}

/// Of the positions offered with the greatest merit, keeps a fixed scattering: those with the
/// lowest codes would all look alike.
pub(super) struct Examples<'a> {
    studies: &'a Studies,
    /// Merit, scrambled dense code and dense code.
    kept: Mutex<BTreeSet<(Reverse<usize>, u64, u64)>>,
}

impl<'a> Examples<'a> {
    /// More than the memory that one example takes, kept and then solved.
    pub const BYTES_EACH: u64 = 256;

    pub fn new(studies: &'a Studies) -> Examples<'a> {
        Examples { studies, kept: Mutex::default() }
    }

    pub fn offer(&self, position: &Position, merit: usize) {
        let Ok(code) = Encoding::Dense.encode(position) else { return };
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        kept.insert((Reverse(merit), code.wrapping_mul(0x9e37_79b9_7f4a_7c15), code));
        if kept.len() > self.studies.examples {
            kept.pop_last();
        }
    }

    pub fn solve(self) -> Result<Vec<Example>> {
        let kept = self.kept.into_inner().unwrap_or_else(PoisonError::into_inner);
        let greatest = kept.first().map(|&(merit, ..)| merit);
        let best = kept.into_iter().take_while(|&(merit, ..)| Some(merit) == greatest);
        let mut codes: Vec<u64> = best.map(|(.., code)| code).collect();
        codes.sort_unstable();
        let board = self.studies.table().board();
        // On one of the crew's threads, to reuse the memory that its blocks took.
        self.studies.crew.run(|| {
            let mut lookup = self.studies.lookup();
            let solve = |code| Example::solve(&mut lookup, dense::decode(board, code));
            codes.into_iter().map(solve).collect()
        })
    }
}
