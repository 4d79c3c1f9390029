//! `dobutsu encodings`.

use dobutsu_solver::study::Ladder;
use dobutsu_solver::{Board, Error, Table, board_in, rules_in};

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
        let rules = context.rules.or(rules_in(&dir)?).unwrap_or_default();
        let table = match Table::open(&dir) {
            Err(error @ (Error::NoTable { .. } | Error::Unfinished { .. })) => {
                let reason = explain(&error.into(), context);
                note(format_args!("the reachable count is left out: {reason}"));
                None
            }
            table => Some(table?),
        };
        let ladder = job::run(self.resources, |limits, meter| {
            let set = table.map(|table| job::reachable(&table, limits, meter)).transpose()?;
            let progress = |share| meter.show(share, "counting positions");
            Ok(Ladder::within(board, rules, set.as_ref(), limits, progress)?)
        })?;
        if context.json {
            return print_json(&ladder);
        }
        print(|out| {
            if !rules.is_normal() {
                writeln!(out, "Under the rules {rules}:")?;
            }
            writeln!(out, "{board:<9}  {:>17}  {:>9}  Removes", "Count", "At 2 bits")?;
            for rung in &ladder.steps {
                let (count, size) = (grouped(rung.count), disk_size(rung.bytes));
                writeln!(out, "{:<9}  {count:>17}  {size:>9}  {}", rung.name, rung.removes)?;
            }
            ladder.table_bytes.map_or(Ok(()), |bytes| {
                writeln!(out, "The table holds their exact distances in {}.", disk_size(bytes))
            })
        })
    }
}
