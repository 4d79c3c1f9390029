//! The table as a player, perfect or short-sighted.

use dobutsu_solver::{Move, Position, RatedMove, Result, Value};
use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;

use dobutsu_solver::game::Judge;

/// Look-ups to spend on finding a way round a repetition.
const PROBES: usize = 200;

#[derive(Deserialize)]
pub struct Opponent {
    /// The plies that it sees ahead; none for perfect play.
    sight: Option<u16>,
    /// Picks among the moves that look equally good.
    seed: u64,
}

impl Opponent {
    /// A result beyond its sight looks like a draw, so it errs as a person does: in deep positions.
    pub fn choose(&self, judge: &Judge, position: &Position) -> Result<Option<Move>> {
        let apparent = |rated: &RatedMove| match self.sight {
            Some(sight) if rated.value.plies() > Some(sight) => Value::Draw,
            _ => rated.value,
        };
        let moves = judge.rate(position, PROBES)?;
        let best = moves.iter().map(apparent).max();
        let equals = moves.iter().filter(|rated| Some(apparent(rated)) == best);
        Ok(equals.choose(&mut ChaCha8Rng::seed_from_u64(self.seed)).map(|rated| rated.mv))
    }
}
