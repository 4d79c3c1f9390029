//! The `position` command.

use dobutsu_solver::{Board, Move, Position};

use dobutsu_solver::notation::text::quote;
use dobutsu_solver::notation::{Notation, Written, read_position};

/// Every position of the game that the words after `position` give, the current one last.
pub fn read(words: &[&str], usual: Board) -> Result<Vec<Position>, String> {
    let mut parts = words.splitn(2, |&word| word == "moves");
    let mut position = match parts.next().unwrap_or_default() {
        ["startpos"] => Position::start(usual),
        start => read_position(&start.join(" "), None).map_err(|error| error.to_string())?,
    };
    let mut history = vec![position];
    for (ply, text) in (1..).zip(parts.next().unwrap_or_default()) {
        let fault = |reason| format!("ply {ply}, {}: {reason}", quote(text));
        let (notation, written) = read_move(text, position.board())
            .ok_or_else(|| fault("it is not a move such as 2c2b or b2b3".into()))?;
        position = match written.choices(&position, None) {
            Ok(choices) => choices[0].after,
            Err(reason) => written
                .declining_promotion(&position)
                .ok_or_else(|| fault(notation.rename_squares(position.board(), &reason)))?,
        };
        history.push(position);
    }
    Ok(history)
}

/// The legal move that the text means, if any.
pub fn legal_move(text: &str, position: &Position) -> Option<Move> {
    let (_, written) = read_move(text, position.board())?;
    Some(written.choices(position, None).ok()?[0].mv)
}

/// No text is a move in both protocols, so either's is taken.
fn read_move(text: &str, board: Board) -> Option<(Notation, Written)> {
    let read = |notation: Notation| Some((notation, notation.read_move(text, board)?));
    read(Notation::Lishogi).or_else(|| read(Notation::FairyFen))
}
