//! `dobutsu study`.

mod pieces;
mod published;

use std::io::{self, Write};

use clap::Subcommand;
use dobutsu_solver::Board;
use dobutsu_solver::study::{Example, Studies};
use serde::Serialize;

use super::job;
use crate::cli::common::Context;
use crate::cli::common::output::{print, print_json};
use crate::cli::common::resources::Resources;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    study: Study,
}

#[derive(Subcommand)]
enum Study {
    /// Positions that whoever must move loses
    Zugzwang(Options),
    /// Positions that need a chick dropped on the far rank
    ChickDrops(Options),
    /// How many moves positions have
    Branching(Options),
    /// The reachable wins that take longest
    Longest(Options),
    /// Each piece's mobility, and results by who owns which pieces
    Pieces(Options),
}

#[derive(clap::Args)]
struct Options {
    /// The most positions to list [default: 100 for branching and longest, else 10]
    #[arg(long, value_name = "N")]
    examples: Option<usize>,

    #[command(flatten)]
    resources: Resources,
}

/// A study's result, which serialises as its JSON.
trait Report: Serialize {
    fn describe(&self, out: &mut dyn Write) -> io::Result<()>;
}

#[derive(Serialize)]
struct OnBoard<R> {
    board: Board,
    #[serde(flatten)]
    report: R,
}

type Progress<'a> = &'a mut (dyn FnMut(f64) + Send);

impl Args {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        match self.study {
            Study::Zugzwang(options) => options.run(context, 10, |s, p| s.zugzwang(p)),
            Study::ChickDrops(options) => options.run(context, 10, |s, p| s.chick_drops(p)),
            Study::Longest(options) => options.run(context, 100, |s, p| s.longest(p)),
            Study::Branching(options) => {
                options.run(context, 100, |s, p| s.branching(p).map(published::Moves::new))
            }
            Study::Pieces(options) => {
                options.run(context, 10, |s, p| s.pieces(p).map(pieces::Worth::new))
            }
        }
    }
}

impl Options {
    fn run<R: Report>(
        self,
        context: &Context,
        usual_examples: usize,
        study: impl FnOnce(&Studies, Progress) -> dobutsu_solver::Result<R>,
    ) -> anyhow::Result<()> {
        let found = job::run(context, self.resources, |solver, meter| {
            let examples = self.examples.unwrap_or(usual_examples);
            let studies = Studies::new(solver, examples, |event| meter.event(event))?;
            let report = study(&studies, &mut |share| meter.show(share, "studying"))?;
            Ok(OnBoard { board: studies.reachable().table().board(), report })
        })?;
        if context.json { print_json(&found) } else { print(|out| found.report.describe(out)) }
    }
}

/// Lists positions with their values and best moves, unless there are none.
fn list(out: &mut dyn Write, heading: &str, examples: &[Example]) -> io::Result<()> {
    if !examples.is_empty() {
        writeln!(out, "\n{heading}, with value and best moves:")?;
    }
    let width = examples.iter().map(|e| e.position.to_string().len()).max().unwrap_or(0);
    examples.iter().try_for_each(|Example { position, value, best_moves, .. }| {
        let moves: Vec<String> = best_moves.iter().map(ToString::to_string).collect();
        writeln!(out, "  {:<width$}  {value:<11}  {}", position.to_string(), moves.join(" "))
    })
}
