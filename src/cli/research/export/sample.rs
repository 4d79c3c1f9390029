//! `dobutsu export --sample`: solved positions as CSV or JSON Lines.

use std::io::{self, Write};
use std::path::Path;

use clap::ValueEnum;
use dobutsu_solver::Position;
use dobutsu_solver::study::{SampleRow, Sampler};

use crate::cli::common::Context;
use crate::cli::common::destination::Destination;
use crate::cli::common::output::{grouped, print, print_json, write_json};
use crate::cli::common::resources::Resources;
use crate::cli::research::job;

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

    /// A little over a row's mean length, less its position.
    fn row_bytes(self) -> u64 {
        match self {
            Format::Csv => 28,
            Format::Jsonl => 88,
        }
    }

    fn write(self, out: &mut dyn Write, row: &SampleRow) -> io::Result<()> {
        match self {
            Format::Csv => writeln!(out, "{}", row.to_csv()),
            Format::Jsonl => write_json(out, row),
        }
    }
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
        let table = context.table()?;
        let row_bytes =
            format.row_bytes() + Position::start(table.board()).to_string().len() as u64;
        let (report, is_stdout) = job::run_writing(resources, path, |limits, meter| {
            let mut out = Destination::open(path, size.saturating_mul(row_bytes))?;
            let mut sampler = if reachable {
                Sampler::reachable_within(table, seed, limits, |event| meter.event(event))?
            } else {
                Sampler::placements_within(table, seed, limits)?
            };
            if format == Format::Csv {
                out.write(format!("{}\n", SampleRow::CSV_HEADER).as_bytes())?;
            }
            let mut done = 0;
            while done < size {
                let mut examples = sampler.draw(size - done)?.into_iter();
                done += examples.len() as u64;
                while examples.len() > 0 {
                    let mut text = Vec::new();
                    for example in examples.by_ref().take(ROWS) {
                        format.write(&mut text, &SampleRow::new(example)?)?;
                    }
                    out.write(&text)?;
                }
                // Rows on a terminal are their own progress, and a bar would tear them.
                if done < size && !out.is_terminal() {
                    meter.show(done as f64 / size as f64, "sampling");
                }
            }
            let is_stdout = out.is_stdout();
            out.finish().map(|()| (sampler.report(path), is_stdout))
        })?;
        if is_stdout {
            return Ok(());
        }
        if context.json {
            return print_json(&report);
        }
        print(|out| writeln!(out, "Wrote {} positions to {}.", grouped(size), path.display()))
    }
}
