//! A sampled position as a line of a file.

use serde::{Deserialize, Serialize};

use crate::encoding::Encoding;
use crate::error::Result;
use crate::study::examples::Example;

/// One row of `dobutsu export --sample`. It serialises as a line of JSON Lines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SampleRow {
    /// The position and its solution.
    #[serde(flatten)]
    pub example: Example,
    /// Its dense code.
    pub dense: u64,
}

impl SampleRow {
    /// Names the fields of [`SampleRow::to_csv`].
    pub const CSV_HEADER: &str = "position,dense,result,plies,best_moves";

    /// Adds its code to a position, unless a lion was captured.
    pub fn new(example: Example) -> Result<SampleRow> {
        Ok(SampleRow { dense: Encoding::Dense.encode(&example.position)?, example })
    }

    /// The row as CSV, without a line end. No field holds a comma or a quote, so none is quoted.
    pub fn to_csv(&self) -> String {
        let Example { position, value, best_moves } = &self.example;
        let plies = value.plies().map(|plies| plies.to_string()).unwrap_or_default();
        let moves: Vec<String> = best_moves.iter().map(ToString::to_string).collect();
        format!("{position},{},{},{plies},{}", self.dense, value.result(), moves.join(" "))
    }
}
