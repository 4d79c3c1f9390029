//! Answers as the page shows them: it works in our own notation, but spells as the record does.

use dobutsu_solver::game::{Outcome, Victory};
use dobutsu_solver::notation::{MoveReport, Notation};
use dobutsu_solver::review::{Report, Review};
use dobutsu_solver::{Board, Position, RatedMove, Rules};
use serde_json::{Value as Json, json};

/// The notation to spell moves in, for a record written in this one. Ours names no pieces.
pub fn spelling(written_in: Option<Notation>) -> Notation {
    written_in.filter(|&notation| notation != Notation::Dobutsu).unwrap_or(Notation::Clausecker)
}

pub fn rated(spelling: Notation, rules: Rules, before: &Position, rated: &RatedMove) -> MoveReport {
    let mut report = Notation::Dobutsu.report(rules, before, rated);
    report.text = spelling.mv(rules, before, rated.mv);
    report
}

pub fn review(review: &Review) -> Report {
    let (rules, spelling) = (review.game.rules, spelling(review.game.notation));
    let mut report = review.report(Notation::Dobutsu);
    for (ply, verdict) in report.moves.iter_mut().zip(&review.verdicts) {
        ply.played.text = spelling.mv(rules, &verdict.before, verdict.played.mv);
        ply.best.text = spelling.mv(rules, &verdict.before, verdict.best.mv);
    }
    report.decided = review.decision(spelling);
    report
}

/// The name of each square, by its name in our notation.
pub fn square_names(spelling: Notation, board: Board) -> Json {
    board.squares().map(|square| (square.to_string(), spelling.square(board, square))).collect()
}

pub fn ending(outcome: Outcome) -> Option<Json> {
    let by = match outcome {
        Outcome::Unfinished => return None,
        Outcome::Repetition => "repetition",
        Outcome::BothTried => "both tries",
        Outcome::Won(_, Victory::Capture) => "capture",
        Outcome::Won(_, Victory::Try) => "try",
        _ => "no move",
    };
    Some(json!({ "by": by, "winner": outcome.winner().map(|side| side.to_string()) }))
}
