//! `dobutsu stats`.

use dobutsu_solver::{Position, Stats};
use serde::Serialize;

use super::job;
use crate::cli::common::Context;
use crate::cli::common::output::{columns, disk_size, grouped, print, print_json};
use crate::cli::common::resources::Resources;

#[derive(clap::Args)]
pub struct Args {
    /// Count only positions that can arise from the start, mirror images merged. The first use
    /// finds them, and keeps them beside the table
    #[arg(long)]
    reachable: bool,

    /// Print result, plies and count for each value, separated by tabs
    #[arg(long, conflicts_with = "json")]
    tsv: bool,

    #[command(flatten)]
    resources: Resources,
}

#[derive(Serialize)]
struct Report {
    board: dobutsu_solver::Board,
    start: dobutsu_solver::Value,
    table_bytes: u64,
    reachable: bool,
    #[serde(flatten)]
    stats: Stats,
}

impl Args {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let table = context.table()?;
        let (board, table_bytes) = (table.board(), table.bytes());
        let start = table.value(&Position::start(board))?;
        let stats = if self.reachable {
            job::run(context, self.resources, |solver, meter| {
                Ok(solver.find_reachable(|event| meter.event(event))?.stats())
            })?
        } else {
            table.stats()
        };
        if context.json {
            let reachable = self.reachable;
            return print_json(&Report { board, start, table_bytes, reachable, stats });
        }
        print(|out| {
            if self.tsv {
                return stats.counts.iter().try_for_each(|count| {
                    writeln!(out, "{}\t{}", columns(count.value), count.positions)
                });
            }
            let (size, dir) = (disk_size(table_bytes), table.dir().display());
            writeln!(out, "Board       {board}, {size} in {dir}")?;
            writeln!(out, "Start       {start} for Sente")?;
            writeln!(out, "Longest     {} plies", stats.longest)?;
            let (name, scope) = if self.reachable {
                ("Reachable", "from the mover's side, mirror images merged")
            } else {
                ("Placements", "with Sente to move")
            };
            writeln!(out, "{name:<10}  {:>17}  {scope}", grouped(stats.positions))?;
            for (name, count) in [("won", stats.won), ("lost", stats.lost), ("drawn", stats.drawn)]
            {
                let percent = 100.0 * count as f64 / stats.positions as f64;
                writeln!(out, "  {name:<8}  {:>17}  {percent:5.2}%", grouped(count))?;
            }
            Ok(())
        })
    }
}
