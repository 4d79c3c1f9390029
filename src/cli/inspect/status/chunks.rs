//! The list of chunks.

use std::iter::once;

use dobutsu_solver::ChunkStatus;

use crate::cli::common::output::disk_size;

const HEADINGS: [&str; 10] =
    ["lions", "hand", "positions", "won", "lost", "open", "waiting", "disk", "ply", "folded"];

/// Digits are not grouped, so that even the largest board's counts fit 80 columns.
pub fn lines(chunks: &[ChunkStatus]) -> Vec<String> {
    let rows: Vec<_> = once(HEADINGS.map(String::from)).chain(chunks.iter().map(cells)).collect();
    let widths: [usize; HEADINGS.len()] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    let is_roomy = widths.iter().map(|width| width + 2).sum::<usize>() <= 80;
    let line = |row: &[String; HEADINGS.len()]| {
        let padded = row.iter().zip(widths).enumerate().map(|(column, (cell, width))| {
            if column < 2 { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
        });
        padded.collect::<Vec<_>>().join(if is_roomy { "  " } else { " " })
    };
    rows.iter().map(line).collect()
}

fn cells(chunk: &ChunkStatus) -> [String; HEADINGS.len()] {
    [
        chunk.lions.clone(),
        chunk.hand.clone(),
        chunk.positions.to_string(),
        chunk.won.to_string(),
        chunk.lost.to_string(),
        chunk.open.to_string(),
        chunk.updates_waiting.to_string(),
        disk_size(chunk.disk_bytes),
        chunk.last_changed_ply.to_string(),
        chunk.folded_ply.to_string(),
    ]
}
