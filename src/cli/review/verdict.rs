//! Says how a game ended and where it was decided.

use dobutsu_solver::Side;

use super::analysis::{Mark, Review};
use dobutsu_solver::game::winner;
use dobutsu_solver::notation::Notation;
use dobutsu_solver::record::{Outcome, Victory};

/// The point after which the result never changed.
pub struct Decision {
    /// 0 is the start.
    pub ply: usize,
    /// `start`, `blunder`, or `ending` if the result is not the one on the board.
    pub by: &'static str,
    pub text: String,
}

pub fn summary(review: &Review) -> String {
    let plies = match review.turns.len() {
        1 => "1 ply".into(),
        count => format!("{count} plies"),
    };
    match review.game.outcome {
        Outcome::Unfinished => {
            let turn = review.game.last_position().turn();
            format!("Unfinished after {plies}. {turn} to move: {}.", review.last_value)
        }
        Outcome::Repetition => format!("Drawn by repetition after {plies}."),
        Outcome::AgreedDraw => format!("Drawn by agreement after {plies}."),
        Outcome::Won(side, how) => {
            let how = match how {
                Victory::Try => "by a try",
                Victory::Capture => "by capturing the lion",
                Victory::Checkmate => "by checkmate",
                Victory::Resign => "by resignation",
                Victory::Timeout => "on time",
                Victory::Forfeit => "by forfeit",
            };
            format!("{side} wins {how} after {plies}.")
        }
    }
}

pub fn decision(review: &Review, notation: Notation) -> Decision {
    let outcome = review.game.outcome;
    let on_board = match review.turns.last() {
        Some(turn) => winner(turn.before.turn(), turn.played.value),
        None => winner(review.game.start.turn(), review.last_value),
    };
    let on_board = on_board.map(|(side, _)| side);
    if outcome != Outcome::Unfinished && outcome.winner() != on_board {
        let (ply, by) = (review.turns.len(), "ending");
        let text = format!("Decided only as it ended: the last position is {}.", state(on_board));
        return Decision { ply, by, text };
    }
    let lead = if outcome == Outcome::Unfinished { "Decided so far" } else { "Decided" };
    let Some(index) = review.turns.iter().rposition(|turn| turn.mark() == Some(Mark::Blunder))
    else {
        let text =
            format!("{lead} from the start: no move changed that it is {}.", state(on_board));
        return Decision { ply: 0, by: "start", text };
    };
    let (ply, turn) = (index + 1, &review.turns[index]);
    let text = format!(
        "{lead} at ply {ply}: {}'s {} turned a {} into a {}. Best was {} ({}).",
        turn.before.turn(),
        notation.mv(&turn.before, turn.played.mv),
        turn.best.value.result(),
        turn.played.value.result(),
        notation.mv(&turn.before, turn.best.mv),
        turn.best.value,
    );
    Decision { ply, by: "blunder", text }
}

fn state(favoured: Option<Side>) -> String {
    favoured.map_or("a draw".into(), |side| format!("a win for {side}"))
}
