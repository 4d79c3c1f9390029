//! The JSON of `probe` and `line`, which the web API gives too.

use dobutsu_solver::{Ending, Line, LineEnd, Position, Probe, RatedMove, Value};
use serde_json::{Value as Json, json};

pub fn probe(position: &Position, probe: &Probe) -> Json {
    answer(position, probe.value, &probe.moves)
}

pub fn line(position: &Position, line: &Line) -> Json {
    let mut json = answer(position, line.value, &line.moves);
    json["end"] = json!(match line.end {
        LineEnd::Won(Ending::Capture(_)) => "capture",
        LineEnd::Won(Ending::Try(_)) => "try",
        LineEnd::NoMove => "no move",
        LineEnd::Repetition => "repetition",
    });
    json
}

fn answer(position: &Position, value: Value, moves: &[RatedMove]) -> Json {
    let rated = |rated: &RatedMove| {
        json!({
            "move": rated.mv.to_string(),
            "result": rated.value.result(),
            "plies": rated.value.plies(),
            "position": rated.after,
        })
    };
    json!({
        "position": position,
        "board": position.board(),
        "result": value.result(),
        "plies": value.plies(),
        "moves": moves.iter().map(rated).collect::<Vec<_>>(),
    })
}
