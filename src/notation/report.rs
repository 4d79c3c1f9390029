//! A rated move as JSON shows it.

use serde::{Deserialize, Serialize};

use super::names::Notation;
use crate::{Position, RatedMove, Rules, Value};

/// A rated move in a notation. Its fields are those of a move in the commands' JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MoveReport {
    /// The move in the notation.
    #[serde(rename = "move")]
    pub mv: String,
    /// The move in [`Notation::Clausecker`], which names the piece.
    pub text: String,
    /// Its value to the side that plays it.
    #[serde(flatten)]
    pub value: Value,
    /// The position after it, in the notation.
    pub position: String,
}

impl Notation {
    /// A rated move of the position `before`, in this notation.
    pub fn report(self, rules: Rules, before: &Position, rated: &RatedMove) -> MoveReport {
        MoveReport {
            mv: self.mv(rules, before, rated.mv),
            text: Notation::Clausecker.mv(rules, before, rated.mv),
            value: rated.value,
            position: self.position(&rated.after),
        }
    }
}
