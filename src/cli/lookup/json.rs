//! The JSON of `probe` and `line`, which the web API gives too.

use dobutsu_solver::{Ending, Line, LineEnd, Position, Probe, RatedMove, Value};
use serde_json::{Value as Json, json};

use super::steps;
use dobutsu_solver::notation::Notation;

pub fn probe(position: &Position, probe: &Probe, notation: Notation) -> Json {
    let moves = probe.moves.iter().map(|rated| rated_move(position, rated, notation));
    answer(position, probe.value, moves.collect(), notation)
}

pub fn line(position: &Position, line: &Line, notation: Notation) -> Json {
    let moves =
        steps(position, &line.moves).map(|(before, rated)| rated_move(before, rated, notation));
    let mut json = answer(position, line.value, moves.collect(), notation);
    json["end"] = json!(match line.end {
        LineEnd::Won(Ending::Capture(_)) => "capture",
        LineEnd::Won(Ending::Try(_)) => "try",
        LineEnd::NoMove => "no move",
        LineEnd::Repetition => "repetition",
    });
    json
}

/// A move of the position `before`, with its value to the side that plays it.
pub fn rated_move(before: &Position, rated: &RatedMove, notation: Notation) -> Json {
    json!({
        "move": notation.mv(before, rated.mv),
        "text": Notation::Clausecker.mv(before, rated.mv),
        "result": rated.value.result(),
        "plies": rated.value.plies(),
        "position": notation.position(&rated.after),
    })
}

fn answer(position: &Position, value: Value, moves: Vec<Json>, notation: Notation) -> Json {
    json!({
        "position": notation.position(position),
        "board": position.board(),
        "result": value.result(),
        "plies": value.plies(),
        "moves": moves,
    })
}
