//! The JSON of `solve`.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::rules::{Board, Position, Rules, Value};
use crate::solver::Summary;

/// What a solve found, and what it cost. Counts are of placements with Sente to move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SolveReport {
    /// The board.
    pub board: Board,
    /// The rules.
    #[serde(default)]
    pub rules: Rules,
    /// The directory, with any bytes that are not Unicode replaced.
    pub dir: String,
    /// The start.
    pub position: Position,
    /// Its value.
    #[serde(flatten)]
    pub value: Value,
    /// All placements.
    pub positions: u64,
    /// Those that are won.
    pub won: u64,
    /// Those that are lost.
    pub lost: u64,
    /// Those that are drawn.
    pub drawn: u64,
    /// The longest distance.
    pub longest: u16,
    /// Whether the table was finished before this run.
    pub already_solved: bool,
    /// The ply that an earlier run had reached.
    pub resumed_from_ply: Option<u16>,
    /// This run's time.
    pub seconds: f64,
    /// The threads that computed.
    pub threads: usize,
    /// The kernel's name, which may be one that the reader's processor lacks.
    pub kernel: String,
    /// The budget in bytes.
    pub memory_budget: u64,
    /// The peak resident size in bytes.
    pub peak_memory: u64,
    /// What this run read.
    pub bytes_read: u64,
    /// What this run wrote.
    pub bytes_written: u64,
    /// The size of the finished table.
    pub table_bytes: u64,
}

impl SolveReport {
    /// The report of a solve in this directory.
    pub fn new(summary: &Summary, dir: &Path) -> SolveReport {
        SolveReport {
            board: summary.board,
            rules: summary.rules,
            dir: dir.to_string_lossy().into(),
            position: Position::start(summary.board),
            value: summary.start,
            positions: summary.stats.positions,
            won: summary.stats.won,
            lost: summary.stats.lost,
            drawn: summary.stats.drawn,
            longest: summary.stats.longest,
            already_solved: summary.already_solved,
            resumed_from_ply: summary.resumed_from,
            seconds: summary.elapsed.as_secs_f64(),
            threads: summary.threads,
            kernel: summary.kernel.to_string(),
            memory_budget: summary.memory_budget,
            peak_memory: summary.peak_memory,
            bytes_read: summary.bytes_read,
            bytes_written: summary.bytes_written,
            table_bytes: summary.table_bytes,
        }
    }
}
