//! `dobutsu stats`.

use dobutsu_solver::study::Overview;

use super::job;
use crate::cli::common::Context;
use crate::cli::common::output::{columns, disk_size, grouped, print, print_json, under};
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

impl Args {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let table = context.table()?;
        let overview = if self.reachable {
            let set =
                job::run(self.resources, |limits, meter| job::reachable(&table, limits, meter))?;
            Overview::of_reachable(&set)?
        } else {
            Overview::of_placements(&table)?
        };
        if context.json {
            return print_json(&overview);
        }
        let Overview { board, rules, start, table_bytes, stats, .. } = overview;
        print(|out| {
            if self.tsv {
                return stats.counts.iter().try_for_each(|count| {
                    writeln!(out, "{}\t{}", columns(count.value), count.positions)
                });
            }
            let (size, dir) = (disk_size(table_bytes), table.dir().display());
            writeln!(out, "Board       {board}{}, {size} in {dir}", under(rules))?;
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
                let share = percent(count, stats.positions);
                writeln!(out, "  {name:<8}  {:>17}  {share:>6}", grouped(count))?;
            }
            Ok(())
        })
    }
}

/// `1.09%`.
pub fn percent(part: u64, whole: u64) -> String {
    format!("{:.2}%", 100.0 * part as f64 / whole as f64)
}
