//! Plays a transcript's moves. Where the text allows several readings, legality chooses.

use std::collections::HashMap;

use crate::{Board, Position};

use super::{Game, Outcome, Ply, Transcript};
use crate::notation::text::{normalise, quote};
use crate::notation::{Choice, Notation};

/// The most readings of one record in one notation that are followed at once.
const WIDEST: usize = 32;

/// The last move of one reading of the moves so far.
struct Branch {
    choice: Choice,
    /// Its place among the readings of the ply before.
    parent: usize,
    /// How many drops it has had to assume.
    assumed: usize,
}

struct Failure {
    ply: usize,
    message: String,
}

pub(super) fn game(transcript: Transcript, hint: Option<Notation>) -> Result<Game, String> {
    let start = transcript.start.unwrap_or(Position::start(Board::STANDARD));
    let (notation, choices) = match transcript.moves.is_empty() {
        true => (None, Vec::new()),
        false => {
            choose(&transcript, &start, hint).map(|(notation, line)| (Some(notation), line))?
        }
    };
    let Transcript { moves, claim, players, mut notes, .. } = transcript;
    let mut seen = HashMap::from([(start, 1)]);
    let mut plies = Vec::new();
    for (written, Choice { mv, after, lacks_drop_mark }) in moves.into_iter().zip(choices) {
        if lacks_drop_mark {
            let ply = plies.len() + 1;
            notes.push(format!("Ply {ply} is read as a drop, since only then is the rest legal."));
        }
        let occurrence = *seen.entry(after).and_modify(|count| *count += 1).or_insert(1);
        plies.push(Ply { written, mv, after, occurrence });
    }
    let mut game = Game { notation, players, start, plies, outcome: Outcome::Unfinished, notes };
    let third = game.third_occurrence();
    game.outcome = Outcome::of(&game.last_position(), third.is_some(), claim);
    if let Some(ply) = third.filter(|&ply| ply < game.plies.len()) {
        game.notes.push(format!(
            "A position occurs for the third time at ply {ply}, which draws, but the record plays on."
        ));
    }
    Ok(game)
}

/// The one legal reading among all the notations that the transcript may be in.
fn choose(
    transcript: &Transcript,
    start: &Position,
    hint: Option<Notation>,
) -> Result<(Notation, Vec<Choice>), String> {
    let texts = &transcript.moves;
    let mut legal = Vec::new();
    let mut furthest: Option<Failure> = None;
    for &notation in transcript.notations {
        if notation.read_move(&normalise(&texts[0]), start.board()).is_some() {
            match follow(texts, start, notation) {
                Ok(line) => legal.push((notation, line)),
                Err(failure) if furthest.as_ref().is_some_and(|f| f.ply >= failure.ply) => {}
                Err(failure) => furthest = Some(failure),
            }
        }
    }
    let Some((notation, line)) = legal.first() else {
        return Err(furthest.map_or_else(
            || {
                format!(
                    "ply 1, {}: it is not a move; a record is KIF, PGN, Japanese book notation, or \
                     a list of moves such as 2c2b, b2b3, Cb3xb2 or +B3B2HI",
                    quote(&texts[0])
                )
            },
            |failure| failure.message,
        ));
    };
    let rival = legal.iter().find_map(|(other, its)| Some((other, its, parting(line, its)?)));
    match (rival, legal.iter().position(|&(notation, _)| Some(notation) == hint)) {
        (None, _) => Ok(legal.swap_remove(0)),
        (_, Some(hinted)) => Ok(legal.swap_remove(hinted)),
        (Some((other, its, index)), None) => Err(format!(
            "ply {}, {}: it could mean two things, and the game is legal either way: {} in \
             {notation} notation, or {} in {other} notation; choose with --notation {notation} or \
             --notation {other}",
            index + 1,
            quote(&texts[index]),
            describe(start, line, index),
            describe(start, its, index),
        )),
    }
}

/// The reading in one notation that assumes the fewest unmarked drops.
fn follow(texts: &[String], start: &Position, notation: Notation) -> Result<Vec<Choice>, Failure> {
    let failure = |index: usize, reason: &str| Failure {
        ply: index + 1,
        message: format!("ply {}, {}: {reason}", index + 1, quote(&texts[index])),
    };
    let mut layers: Vec<Vec<Branch>> = Vec::new();
    // If no reading works, the fault worth reporting is that of the strict one.
    let mut strict_failure = None;
    for (index, text) in texts.iter().enumerate() {
        let Some(written) = notation.read_move(&normalise(text), start.board()) else {
            let reason = "it is not a move on this board, written as the moves before it are";
            return Err(failure(index, reason));
        };
        let tips: Vec<_> = layers.last().map_or(vec![(*start, None, 0)], |layer| {
            layer.iter().map(|tip| (tip.choice.after, Some(tip.choice.mv), tip.assumed)).collect()
        });
        let (mut layer, mut objection) = (Vec::new(), None);
        for (parent, (position, last, assumed)) in tips.into_iter().enumerate() {
            match written.choices(&position, last) {
                Ok(choices) => layer.extend(choices.into_iter().map(|choice| Branch {
                    choice,
                    parent,
                    assumed: assumed + usize::from(choice.lacks_drop_mark),
                })),
                Err(reason) => objection = objection.or(Some(reason)),
            }
        }
        layer.sort_by_key(|branch| branch.assumed);
        if layer.first().is_none_or(|branch| branch.assumed > 0) {
            let reason = notation.rename_squares(start.board(), &objection.unwrap_or_default());
            let strict = strict_failure.take().unwrap_or_else(|| failure(index, &reason));
            if layer.is_empty() {
                return Err(strict);
            }
            strict_failure = Some(strict);
        }
        let is_hopeless = layer.get(WIDEST).is_some_and(|cut| cut.assumed == layer[0].assumed);
        layer.truncate(WIDEST);
        layers.push(layer);
        if is_hopeless {
            break;
        }
    }
    let line = trace(&layers, 0);
    let is_tied =
        layers.last().is_some_and(|tips| tips.len() > 1 && tips[0].assumed == tips[1].assumed);
    let rival = if is_tied { trace(&layers, 1) } else { Vec::new() };
    let Some(index) = parting(&line, &rival) else { return Ok(line) };
    let reason = format!(
        "it could mean two things, {} or {}; write which piece moves",
        describe(start, &line, index),
        describe(start, &rival, index)
    );
    Err(Failure { ply: layers.len() + 1, ..failure(index, &reason) })
}

fn trace(layers: &[Vec<Branch>], mut tip: usize) -> Vec<Choice> {
    let mut line = Vec::new();
    for layer in layers.iter().rev() {
        line.push(layer[tip].choice);
        tip = layer[tip].parent;
    }
    line.reverse();
    line
}

/// Where two readings first differ.
fn parting(one: &[Choice], other: &[Choice]) -> Option<usize> {
    one.iter().zip(other).position(|(a, b)| a.mv != b.mv)
}

fn describe(start: &Position, line: &[Choice], index: usize) -> String {
    let before = index.checked_sub(1).map_or(start, |before| &line[before].after);
    Notation::Clausecker.mv(before, line[index].mv)
}
