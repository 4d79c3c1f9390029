//! Rates moves within a game, where a repetition can draw what the table calls won.
//!
//! A winner who hurries never repeats a position, so only those that are already one occurrence
//! from a draw can spoil a table value, and only if they are nearer to the end. While there are
//! such positions, a search guided by the table looks for ways round them.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::{Position, RatedMove, Result, Side, Table, Value};

/// The search's cost of asking the table about a position, where a position seen before costs 1.
const PROBE_COST: usize = 16;

/// The search's recursion ends here, however small its tree.
const DEEPEST: u32 = 64;

#[derive(Clone)]
pub struct Judge<'a> {
    table: &'a Table,
    /// The occurrence that draws.
    draws_at: u32,
    seen: HashMap<Position, u32>,
    /// For each winner, the fewest plies to the end from a position whose return would draw.
    nearest_trap: [u16; 2],
}

impl<'a> Judge<'a> {
    pub fn new(table: &'a Table, draws_at: u32) -> Judge<'a> {
        Judge { table, draws_at, seen: HashMap::new(), nearest_trap: [u16::MAX; 2] }
    }

    /// Records a position of the game, and says whether this occurrence draws.
    pub fn visit(&mut self, position: &Position) -> Result<bool> {
        let count = *self.seen.entry(*position).and_modify(|count| *count += 1).or_insert(1);
        if count + 1 == self.draws_at
            && let Some((winner, plies)) = winner(position.turn(), self.table.value(position)?)
        {
            let nearest = &mut self.nearest_trap[winner as usize];
            *nearest = plies.min(*nearest);
        }
        Ok(count >= self.draws_at)
    }

    /// Every move of the position last visited, best first. Each is checked against the replies to
    /// it, and further for as long as about `probes` look-ups last.
    pub fn rate(&self, position: &Position, probes: usize) -> Result<Vec<RatedMove>> {
        let mut moves = self.table.probe(position)?.moves;
        let mut search = Search {
            judge: self,
            known: HashMap::new(),
            path: vec![*position],
            spent: 0,
            limit: 0,
            is_cut_short: false,
        };
        for rated in &mut moves {
            // The table's favourites come first, and get the most.
            let share = (probes * PROBE_COST).saturating_sub(search.spent) / 2;
            rated.value = search.deepen(rated, share)?;
        }
        moves.sort_by_key(|rated| {
            let seen = i64::from(self.count(&rated.after));
            let staleness = if rated.value < Value::Draw { -seen } else { seen };
            (Reverse(rated.value), is_exposed(&rated.after), staleness)
        });
        Ok(moves)
    }

    /// Whether the table's line from this move cannot meet a position whose return would draw.
    pub fn is_clear(&self, rated: &RatedMove) -> bool {
        winner(rated.after.turn().opponent(), rated.value)
            .is_none_or(|(winner, plies)| plies <= self.nearest_trap[winner as usize])
    }

    fn count(&self, position: &Position) -> u32 {
        self.seen.get(position).copied().unwrap_or(0)
    }
}

/// Whether the side that just moved has left its lion to be captured, which some rules forbid.
pub fn is_exposed(after: &Position) -> bool {
    let lion = after.lion(after.turn().opponent());
    after.ending().is_none() && lion.is_some_and(|lion| after.attacks(after.turn(), lion))
}

/// Who wins, and in how many plies, when `side` has this value.
pub fn winner(side: Side, value: Value) -> Option<(Side, u16)> {
    value.plies().map(|plies| (if value > Value::Draw { side } else { side.opponent() }, plies))
}

struct Search<'a> {
    judge: &'a Judge<'a>,
    known: HashMap<Position, Vec<RatedMove>>,
    path: Vec<Position>,
    spent: usize,
    limit: usize,
    /// Whether a value was taken from the table for want of depth.
    is_cut_short: bool,
}

impl Search<'_> {
    /// A move's value by the deepest search that the budget lets finish.
    fn deepen(&mut self, rated: &RatedMove, budget: usize) -> Result<Value> {
        let (limit, mut value) = (self.spent + budget, rated.value);
        for depth in (1..DEEPEST).step_by(2) {
            self.limit = if depth == 1 { usize::MAX } else { limit };
            self.is_cut_short = false;
            let deeper = self.move_value(rated, depth)?;
            if self.spent > self.limit {
                break;
            }
            value = deeper;
            if !self.is_cut_short || self.spent >= limit {
                break;
            }
        }
        Ok(value)
    }

    fn move_value(&mut self, rated: &RatedMove, depth: u32) -> Result<Value> {
        // Going round in a circle wins nothing.
        if self.judge.count(&rated.after) + 1 >= self.judge.draws_at
            || self.path.contains(&rated.after)
        {
            return Ok(Value::Draw);
        }
        if self.judge.is_clear(rated) || rated.after.immediate_value().is_some() {
            return Ok(rated.value);
        }
        if depth == 0 || self.spent > self.limit {
            self.is_cut_short = true;
            return Ok(rated.value);
        }
        self.spent += 1;
        let replies = match self.known.entry(rated.after) {
            Entry::Occupied(replies) => replies.get().clone(),
            Entry::Vacant(place) => {
                self.spent += PROBE_COST;
                place.insert(self.judge.table.probe(&rated.after)?.moves).clone()
            }
        };
        self.path.push(rated.after);
        let mut best = None;
        for reply in &replies {
            // Repetition moves a value only towards a draw, so this and the rest can do no better.
            if best >= Some(reply.value.max(Value::Draw)) {
                break;
            }
            best = best.max(Some(self.move_value(reply, depth - 1)?));
        }
        self.path.pop();
        Ok(best.map_or(rated.value, Value::for_previous_mover))
    }
}
