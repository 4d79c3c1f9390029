//! `dobutsu encodings`.

use dobutsu_solver::study::ladder;
use dobutsu_solver::{Board, Error, Table, board_in};
use serde_json::json;

use super::job;
use crate::cli::common::Context;
use crate::cli::common::advice::explain;
use crate::cli::common::output::{disk_size, grouped, note, print, print_json};
use crate::cli::common::resources::Resources;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    resources: Resources,
}

impl Args {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let dir = context.dir()?;
        let board = context.board.or(board_in(&dir)?).unwrap_or(Board::STANDARD);
        let table = match Table::open(&dir) {
            Err(error @ (Error::NoTable { .. } | Error::Unfinished { .. })) => {
                let reason = explain(&error.into(), context);
                note(format_args!("the reachable count is left out: {reason}"));
                None
            }
            table => Some(table?),
        };
        let steps = job::run(context, self.resources, |solver, meter| {
            let reachable = table.as_ref().map(|_| solver.find_reachable(|e| meter.event(e)));
            let progress = |share| meter.show(share, "counting positions");
            Ok(ladder(solver, board, reachable.transpose()?.as_ref(), progress)?)
        })?;
        let table_bytes = table.map(|table| table.bytes());
        if context.json {
            let json = json!({ "board": board, "steps": steps, "table_bytes": table_bytes });
            return print_json(&json);
        }
        print(|out| {
            writeln!(out, "{board:<9}  {:>17}  {:>9}  Removes", "Count", "At 2 bits")?;
            for step in &steps {
                let (count, size) = (grouped(step.count), disk_size(step.bytes));
                writeln!(out, "{:<9}  {count:>17}  {size:>9}  {}", step.name, step.removes)?;
            }
            table_bytes.map_or(Ok(()), |bytes| {
                writeln!(out, "The table holds their exact distances in {}.", disk_size(bytes))
            })
        })
    }
}
