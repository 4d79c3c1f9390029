//! How a game ended: by the rules, or else as its record says.

use std::fmt;

use crate::{Ending, Position, Side};

use crate::game::is_exposed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Unfinished,
    Repetition,
    AgreedDraw,
    Won(Side, Victory),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Victory {
    Try,
    Capture,
    /// Under rules that forbid leaving the lion attacked, or with no move at all.
    Checkmate,
    Resign,
    Timeout,
    Forfeit,
}

/// What a record says of its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Claim {
    Draw,
    Repetition,
    MoverLost(Victory),
    MoverWon(Victory),
    /// A bare score, which is a resignation unless the board shows a mate.
    Score(Side),
    Won(Side, Victory),
}

impl Outcome {
    /// A win outranks a third occurrence, since some sites play on to the fourth.
    pub(super) fn of(last: &Position, has_repeated: bool, claim: Option<Claim>) -> Outcome {
        let (mover, waiter) = (last.turn(), last.turn().opponent());
        let moves = last.moves();
        let is_mate = moves.iter().all(|&mv| last.play(mv).is_ok_and(|after| is_exposed(&after)));
        match (last.ending(), claim) {
            (Some(Ending::Capture(side)), _) => Outcome::Won(side, Victory::Capture),
            (Some(Ending::Try(side)), _) => Outcome::Won(side, Victory::Try),
            _ if moves.is_empty() => Outcome::Won(waiter, Victory::Checkmate),
            (_, Some(Claim::Score(side))) if is_mate && side == waiter => {
                Outcome::Won(side, Victory::Checkmate)
            }
            (_, Some(Claim::Score(side))) => Outcome::Won(side, Victory::Resign),
            (_, Some(Claim::Won(side, how))) => Outcome::Won(side, how),
            (_, Some(Claim::MoverLost(how))) if is_mate || how != Victory::Checkmate => {
                Outcome::Won(waiter, how)
            }
            (_, Some(Claim::MoverWon(how))) => Outcome::Won(mover, how),
            _ if has_repeated => Outcome::Repetition,
            (_, Some(Claim::Repetition)) => Outcome::Repetition,
            (_, Some(Claim::Draw)) => Outcome::AgreedDraw,
            _ => Outcome::Unfinished,
        }
    }

    pub fn winner(self) -> Option<Side> {
        match self {
            Outcome::Won(side, _) => Some(side),
            _ => None,
        }
    }
}

/// As in the JSON: `none`, `draw:repetition`, `sente:try`.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (side, how) = match *self {
            Outcome::Unfinished => return f.write_str("none"),
            Outcome::Repetition => return f.write_str("draw:repetition"),
            Outcome::AgreedDraw => return f.write_str("draw:agreed"),
            Outcome::Won(side, how) => (side.to_string().to_lowercase(), how),
        };
        let how = match how {
            Victory::Try => "try",
            Victory::Capture => "capture",
            Victory::Checkmate => "checkmate",
            Victory::Resign => "resign",
            Victory::Timeout => "timeout",
            Victory::Forfeit => "forfeit",
        };
        write!(f, "{side}:{how}")
    }
}
