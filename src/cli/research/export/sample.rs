//! `dobutsu export --sample`: solved positions as CSV or JSON Lines.

use std::io::{self, Write};
use std::path::Path;

use clap::ValueEnum;
use dobutsu_solver::Position;
use dobutsu_solver::encoding::Encoding;
use dobutsu_solver::study::{Example, Sampler};
use serde::Serialize;
use serde_json::json;

use super::{Destination, run_job};
use crate::cli::common::Context;
use crate::cli::common::output::{grouped, print, print_json, write_json};
use crate::cli::common::resources::Resources;

/// Rows are written this many at a time.
const ROWS: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Comma-separated values under a header
    Csv,
    /// JSON Lines: an object on each line
    #[value(alias = "json", alias = "ndjson")]
    Jsonl,
}

impl Format {
    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Option<Format> {
        Format::from_str(path.extension()?.to_str()?, true).ok()
    }

    fn header(self) -> &'static str {
        match self {
            Format::Csv => "position,dense,result,plies,best_moves\n",
            Format::Jsonl => "",
        }
    }

    /// A little over a row's mean length, less its position.
    fn row_bytes(self) -> u64 {
        match self {
            Format::Csv => 28,
            Format::Jsonl => 88,
        }
    }

    /// No field holds a comma, a quote or a line break, so CSV needs no quoting.
    fn write(self, out: &mut dyn Write, row: &Row) -> io::Result<()> {
        if self == Format::Jsonl {
            return write_json(out, row);
        }
        let Example { position, value, best_moves, .. } = row.example;
        let plies = value.plies().map(|plies| plies.to_string()).unwrap_or_default();
        let moves: Vec<String> = best_moves.iter().map(ToString::to_string).collect();
        writeln!(out, "{position},{},{},{plies},{}", row.dense, value.result(), moves.join(" "))
    }
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    example: &'a Example,
    dense: u64,
}

pub struct Sample {
    pub size: u64,
    pub seed: u64,
    pub reachable: bool,
    pub format: Format,
}

impl Sample {
    pub fn export(
        self,
        context: &Context,
        resources: Resources,
        path: &Path,
    ) -> anyhow::Result<()> {
        let Sample { size, seed, reachable, format } = self;
        let board = context.table()?.board();
        let row_bytes = format.row_bytes() + Position::start(board).to_string().len() as u64;
        let is_stdout = run_job(context, resources, path, |solver, meter| {
            let mut out = Destination::open(path, size.saturating_mul(row_bytes))?;
            let mut sampler = if reachable {
                Sampler::of_reachable(solver, seed, |event| meter.event(event))?
            } else {
                Sampler::of_placements(solver, seed)?
            };
            out.write(format.header().as_bytes())?;
            let mut done = 0;
            while done < size {
                let examples = sampler.draw(size - done)?;
                for examples in examples.chunks(ROWS) {
                    let mut text = Vec::new();
                    for example in examples {
                        let dense = Encoding::Dense.encode(&example.position)?;
                        format.write(&mut text, &Row { example, dense })?;
                    }
                    out.write(&text)?;
                }
                done += examples.len() as u64;
                // Rows on a terminal are their own progress, and a bar would tear them.
                if done < size && !out.is_terminal() {
                    meter.show(done as f64 / size as f64, "sampling");
                }
            }
            let is_stdout = out.is_stdout();
            out.finish().map(|()| is_stdout)
        })?;
        if is_stdout {
            return Ok(());
        }
        if context.json {
            return print_json(&json!({
                "board": board,
                "positions": size,
                "seed": seed,
                "reachable": reachable,
                "output": path.to_string_lossy(),
            }));
        }
        print(|out| writeln!(out, "Wrote {} positions to {}.", grouped(size), path.display()))
    }
}
