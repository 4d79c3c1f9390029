//! A review as text and as JSON.

use std::io::{self, Write};
use std::iter::once;

use dobutsu_solver::{RatedMove, Side};
use serde_json::{Value as Json, json};

use super::analysis::{Mark, Review, Turn};
use super::verdict::{decision, summary};
use crate::cli::lookup::json::rated_move;
use dobutsu_solver::notation::Notation;
use dobutsu_solver::notation::text::padded;

pub fn write(out: &mut dyn Write, review: &Review, notation: Notation) -> io::Result<()> {
    let game = review.game;
    for (side, name) in [Side::Sente, Side::Gote].into_iter().zip(&game.players) {
        name.iter().try_for_each(|name| writeln!(out, "{side}: {name}"))?;
    }
    writeln!(out, "Start: {}\n", notation.position_line(&game.start))?;
    if !review.turns.is_empty() {
        write_moves(out, review, notation)?;
        writeln!(out, "\nFinal: {}", notation.position_line(&game.last_position()))?;
    }
    game.notes.iter().try_for_each(|note| writeln!(out, "{note}"))?;
    writeln!(out, "{}\n{}", summary(review), decision(review, notation).text)
}

fn write_moves(out: &mut dyn Write, review: &Review, notation: Notation) -> io::Result<()> {
    let column = |heading: &str, pick: fn(&Turn) -> RatedMove| {
        let spell = |turn: &Turn| notation.mv(&turn.before, pick(turn).mv);
        let moves = padded(once(heading.into()).chain(review.turns.iter().map(spell)), 0);
        let values = review.turns.iter().map(move |turn| pick(turn).value.to_string());
        let rows = moves.into_iter().zip(once("value".into()).chain(values));
        rows.map(|(mv, value): (_, String)| format!("{mv}  {value:<11}")).collect::<Vec<_>>()
    };
    let (played, best) = (column("played", |turn| turn.played), column("best", |turn| turn.best));
    writeln!(out, " ply  side   {}  {}", played[0], best[0].trim_end())?;
    for (ply, turn) in (1..).zip(&review.turns) {
        let (is, was) = (turn.played.value, turn.best.value);
        let mark = match turn.mark() {
            Some(Mark::Blunder) => format!("?? {} to {}  ", was.result(), is.result()),
            Some(Mark::Slower) => {
                format!("?! {} plies slower  ", is.plies().unwrap_or(0) - was.plies().unwrap_or(0))
            }
            None => String::new(),
        };
        let repetition = match review.game.plies[ply - 1].occurrence {
            ..3 => String::new(),
            count => format!("(occurrence {count})"),
        };
        let side = turn.before.turn();
        let row =
            format!("{ply:>4}  {side:<5}  {}  {}  {mark}{repetition}", played[ply], best[ply]);
        writeln!(out, "{}", row.trim_end())?;
    }
    Ok(())
}

pub fn json(review: &Review, notation: Notation) -> Json {
    let game = review.game;
    let moves = (1..).zip(&review.turns).zip(&game.plies).map(|((number, turn), ply)| {
        let mut json = rated_move(&turn.before, &turn.played, notation);
        json["ply"] = json!(number);
        json["side"] = json!(turn.before.turn().to_string().to_lowercase());
        json["written"] = json!(ply.written);
        json["best"] = rated_move(&turn.before, &turn.best, notation);
        json["mark"] = json!(turn.mark().map(|mark| match mark {
            Mark::Blunder => "blunder",
            Mark::Slower => "slower",
        }));
        json["occurrence"] = json!(ply.occurrence);
        json
    });
    let readable = if notation == Notation::Dobutsu { Notation::Clausecker } else { notation };
    let decision = decision(review, readable);
    json!({
        "format": game.notation.map(|notation| notation.to_string()),
        "board": game.start.board(),
        "sente": game.players[Side::Sente as usize],
        "gote": game.players[Side::Gote as usize],
        "start": notation.position(&game.start),
        "plies": game.plies.len(),
        "final": notation.position(&game.last_position()),
        "result": game.outcome.to_string(),
        "value": review.last_value,
        "summary": summary(review),
        "decided": { "ply": decision.ply, "by": decision.by, "text": decision.text },
        "notes": game.notes,
        "moves": moves.collect::<Vec<_>>(),
    })
}
