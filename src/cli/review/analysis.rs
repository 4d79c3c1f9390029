//! Compares each move of a game with the best.

use dobutsu_solver::{Position, RatedMove, Result, Table, Value};

use dobutsu_solver::game::Judge;
use dobutsu_solver::record::Game;

pub struct Review<'a> {
    pub game: &'a Game,
    /// One for each ply.
    pub turns: Vec<Turn>,
    /// The table's value of the last position.
    pub last_value: Value,
}

pub struct Turn {
    pub before: Position,
    pub played: RatedMove,
    /// The move played, if none is better.
    pub best: RatedMove,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// It changes the result.
    Blunder,
    /// It still wins, but takes longer.
    Slower,
}

impl<'a> Review<'a> {
    pub fn new(game: &'a Game, table: &Table) -> Result<Review<'a>> {
        // Players who went on past a third occurrence were playing to the fourth.
        let plays_on = game.third_occurrence().is_some_and(|ply| ply < game.plies.len());
        let mut judge = Judge::new(table, if plays_on { 4 } else { 3 });
        let mut turns = Vec::new();
        let mut before = game.start;
        for ply in &game.plies {
            judge.visit(&before)?;
            let moves = judge.rate(&before, 0)?;
            let played = *moves.iter().find(|rated| rated.mv == ply.mv).expect("the move is legal");
            let best = if played.value == moves[0].value { played } else { moves[0] };
            turns.push(Turn { before, played, best });
            before = ply.after;
        }
        Ok(Review { game, turns, last_value: table.value(&before)? })
    }
}

impl Turn {
    pub fn mark(&self) -> Option<Mark> {
        let (played, best) = (self.played.value, self.best.value);
        if played.result() != best.result() {
            Some(Mark::Blunder)
        } else {
            (played > Value::Draw && played < best).then_some(Mark::Slower)
        }
    }
}
