//! A line of the output of `probe -`.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::notation::text::printable;
use crate::rules::Value;

/// The answer to one entry of a list. It prints as three columns, parted by tabs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    /// The position that was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<String>,
    /// The code that was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<u64>,
    /// The text of a line that holds neither.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    /// What was found.
    pub result: Finding,
    /// The distance of a win or a loss.
    pub plies: Option<u16>,
    /// Why the line has no answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// The `result` of an [`Answer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Finding {
    /// The side to move wins.
    Win,
    /// The side to move loses.
    Loss,
    /// Neither side wins.
    Draw,
    /// The code stands for no position.
    Invalid,
    /// The line is blank.
    Blank,
    /// The line could not be answered.
    Error,
}

impl Answer {
    /// The answer to a blank line.
    pub const BLANK: Answer = Answer {
        position: None,
        code: None,
        input: None,
        result: Finding::Blank,
        plies: None,
        error: None,
    };

    /// The answer about a position.
    pub fn of_position(position: String, value: Value) -> Answer {
        Answer { position: Some(position), ..Answer::finding(Some(value)) }
    }

    /// The answer about a code, which has no value if it is invalid.
    pub fn of_code(code: u64, value: Option<Value>) -> Answer {
        Answer { code: Some(code), ..Answer::finding(value) }
    }

    /// The answer to a bad line.
    pub fn of_error(input: String, error: String) -> Answer {
        Answer { input: Some(input), result: Finding::Error, error: Some(error), ..Answer::BLANK }
    }

    /// The value, if one was found.
    pub fn value(&self) -> Option<Value> {
        match self.result {
            Finding::Win => self.plies.map(Value::Win),
            Finding::Loss => self.plies.map(Value::Loss),
            Finding::Draw => Some(Value::Draw),
            Finding::Invalid | Finding::Blank | Finding::Error => None,
        }
    }

    fn finding(value: Option<Value>) -> Answer {
        let result = match value {
            Some(Value::Win(_)) => Finding::Win,
            Some(Value::Loss(_)) => Finding::Loss,
            Some(Value::Draw) => Finding::Draw,
            None => Finding::Invalid,
        };
        Answer { result, plies: value.and_then(Value::plies), ..Answer::BLANK }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.position, self.code, &self.input) {
            (Some(position), ..) => f.write_str(position)?,
            (_, Some(code), _) => write!(f, "{code}")?,
            // The quote keeps a spreadsheet from taking the text for a formula.
            (.., Some(input)) => write!(f, "'{}'", printable(input))?,
            _ => {}
        }
        f.write_str("\t")?;
        self.result.serialize(&mut *f)?;
        match self.plies {
            Some(plies) => write!(f, "\t{plies}"),
            None => f.write_str("\t-"),
        }
    }
}
