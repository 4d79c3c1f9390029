//! `dobutsu export --sample`: solved positions as CSV or JSON Lines.

use std::io::{self, Write};
use std::path::Path;

use clap::ValueEnum;
use dobutsu_solver::query::{Filter, Part, Query, Split};
use dobutsu_solver::study::{Columns, SampleRow, Sampler};
use dobutsu_solver::{Limits, Position, Table};

use crate::cli::common::Context;
use crate::cli::common::destination::Destination;
use crate::cli::common::output::{grouped, note, print, print_json, write_json};
use crate::cli::common::progress::Meter;
use crate::cli::common::resources::Resources;
use crate::cli::research::filters::Filters;
use crate::cli::research::find::shortfall;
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
    fn row_bytes(self, has_moves: bool) -> u64 {
        match (self, has_moves) {
            (Format::Csv, false) => 28,
            (Format::Csv, true) => 180,
            (Format::Jsonl, false) => 88,
            (Format::Jsonl, true) => 580,
        }
    }

    fn write(self, out: &mut dyn Write, row: &SampleRow) -> io::Result<()> {
        match self {
            Format::Csv => writeln!(out, "{}", row.to_csv()),
            Format::Jsonl => write_json(out, row),
        }
    }
}

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Samples")]
pub struct Options {
    /// The same seed gives the same sample
    #[arg(long, value_name = "S", default_value_t = 0, conflicts_with = "encoding")]
    seed: u64,

    /// The sample's format [default: by the file's extension, or jsonl with --json, or else csv]
    #[arg(long, conflicts_with = "encoding")]
    format: Option<Format>,

    /// Add every move's value, and the moves that keep the result at any distance
    #[arg(long, conflicts_with = "encoding")]
    moves: bool,

    /// Draw no position twice. A split implies it, and so does any filter but --reachable
    #[arg(long, alias = "unique", conflicts_with = "encoding")]
    distinct: bool,

    /// Draw only from the `train` or the `test` set, which share no position or mirror image
    /// whatever the seeds and filters
    #[arg(long, value_name = "SET", conflicts_with = "encoding")]
    split: Option<Part>,

    /// The share of all positions that is held out for the test set; each row then names its set
    /// [default with --split: 0.1]
    #[arg(long, value_name = "SHARE", conflicts_with = "encoding", allow_negative_numbers = true)]
    test_share: Option<f64>,

    #[command(flatten)]
    filters: Filters,
}

impl Options {
    pub fn export(
        self,
        context: &Context,
        resources: Resources,
        size: u64,
        path: &Path,
    ) -> anyhow::Result<()> {
        let usual = if context.json { Format::Jsonl } else { Format::Csv };
        let format = self.format.or_else(|| Format::of(path)).unwrap_or(usual);
        let split = self.test_share.map(Split::new).transpose()?;
        let split = split.or(self.split.map(|_| Split::default()));
        let columns = split.into_iter().fold(Columns::default().moves(self.moves), Columns::split);
        let table = context.table()?;
        let row_bytes =
            format.row_bytes(self.moves) + Position::start(table.board()).to_string().len() as u64;
        let (report, is_stdout) = job::run_writing(resources, path, |limits, meter| {
            let mut out = Destination::open(path, 0)?;
            let make_room = |rows: u64| out.check_room(rows.min(size).saturating_mul(row_bytes));
            let mut sampler = self.sampler(table, split, limits, meter, make_room)?;
            if format == Format::Csv {
                out.write(format!("{}\n", columns.csv_header()).as_bytes())?;
            }
            write_rows(&mut sampler, size, columns, format, &mut out, meter)?;
            let is_stdout = out.is_stdout();
            out.finish().map(|()| (sampler.report(path), is_stdout))
        })?;
        if report.positions < size {
            note(shortfall(report.positions));
        }
        if is_stdout {
            return Ok(());
        }
        if context.json {
            return print_json(&report);
        }
        let written = grouped(report.positions);
        print(|out| writeln!(out, "Wrote {written} positions to {}.", path.display()))
    }

    /// It tells `make_room` the most rows that there can be, as early as it knows.
    fn sampler(
        &self,
        table: Table,
        split: Option<Split>,
        limits: &Limits,
        meter: &mut Meter,
        make_room: impl Fn(u64) -> anyhow::Result<()>,
    ) -> anyhow::Result<Sampler> {
        let (mut filter, reachable) = (self.filters.filter(), self.filters.reachable);
        if !self.distinct && split.is_none() && filter == Filter::new().reachable(reachable) {
            make_room(u64::MAX)?;
            return Ok(match reachable {
                true => Sampler::reachable_within(table, self.seed, limits, |it| meter.event(it))?,
                false => Sampler::placements_within(table, self.seed, limits)?,
            });
        }
        if let Some((split, part)) = split.zip(self.split) {
            filter = filter.part(split, part);
        }
        let query = Query::within(table, &filter, limits, |event| meter.event(event))?;
        let sample = query.sample(self.seed, |share| meter.show(share, "searching"))?;
        make_room(sample.at_most())?;
        Ok(Sampler::of_sample(sample))
    }
}

fn write_rows(
    sampler: &mut Sampler,
    size: u64,
    columns: Columns,
    format: Format,
    out: &mut Destination,
    meter: &mut Meter,
) -> anyhow::Result<()> {
    let mut done = 0;
    while done < size {
        // Rows on a terminal are their own progress, and a bar would tear them.
        let (so_far, is_shown) = (done as f64 / size as f64, !out.is_terminal());
        if is_shown && done > 0 {
            meter.show(so_far, "sampling");
        }
        let rows = sampler.rows(size - done, columns, |share| {
            if is_shown && done == 0 {
                meter.show(share, "searching");
            }
        })?;
        if rows.is_empty() {
            break;
        }
        for rows in rows.chunks(ROWS) {
            let mut text = Vec::new();
            rows.iter().try_for_each(|row| format.write(&mut text, row))?;
            out.write(&text)?;
        }
        done += rows.len() as u64;
    }
    Ok(())
}
