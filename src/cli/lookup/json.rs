//! The JSON of `probe` and `line`, which the web API gives too.

use dobutsu_solver::{Ending, Line, LineEnd, Position, Probe, Rules, Value};
use serde_json::{Value as Json, json};

use super::steps;
use dobutsu_solver::notation::{MoveReport, Notation};

pub fn probe(rules: Rules, position: &Position, probe: &Probe, notation: Notation) -> Json {
    let moves = probe.moves.iter().map(|rated| notation.report(rules, position, rated));
    answer(position, probe.value, moves.collect(), notation)
}

pub fn line(rules: Rules, position: &Position, line: &Line, notation: Notation) -> Json {
    let moves =
        steps(position, &line.moves).map(|(before, rated)| notation.report(rules, before, rated));
    let mut json = answer(position, line.value, moves.collect(), notation);
    json["end"] = json!(match line.end {
        LineEnd::Won(Ending::Capture(_)) => "capture",
        LineEnd::Won(Ending::Try(_)) => "try",
        LineEnd::NoMove => "no move",
        LineEnd::Repetition => "repetition",
    });
    json
}

fn answer(position: &Position, value: Value, moves: Vec<MoveReport>, notation: Notation) -> Json {
    json!({
        "position": notation.position(position),
        "board": position.board(),
        "result": value.result(),
        "plies": value.plies(),
        "moves": moves,
    })
}
