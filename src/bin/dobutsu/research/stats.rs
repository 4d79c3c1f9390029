//! `dobutsu stats`.

use serde_json::json;

use crate::common::Context;
use crate::common::output::{columns, disk_size, grouped, print, print_json};

#[derive(clap::Args)]
pub struct Args {
    /// Print result, plies and count for each value, separated by tabs
    #[arg(long, conflicts_with = "json")]
    tsv: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let table = context.table()?;
        let stats = table.stats();
        let start = table.value(&dobutsu_solver::Position::start(table.board()))?;
        if context.json {
            let mut json =
                json!({ "board": table.board(), "start": start, "table_bytes": table.bytes() });
            if let (Some(fields), serde_json::Value::Object(counts)) =
                (json.as_object_mut(), json!(stats))
            {
                fields.extend(counts);
            }
            return print_json(&json);
        }
        print(|out| {
            if self.tsv {
                return stats.counts.iter().try_for_each(|count| {
                    writeln!(out, "{}\t{}", columns(count.value), count.positions)
                });
            }
            writeln!(
                out,
                "Board       {}, {} in {}",
                table.board(),
                disk_size(table.bytes()),
                table.dir().display()
            )?;
            writeln!(out, "Start       {start} for Sente")?;
            writeln!(out, "Longest     {} plies", stats.longest)?;
            writeln!(out, "Placements  {:>17}  with Sente to move", grouped(stats.positions))?;
            for (name, count) in [("won", stats.won), ("lost", stats.lost), ("drawn", stats.drawn)]
            {
                let percent = 100.0 * count as f64 / stats.positions as f64;
                writeln!(out, "  {name:<8}  {:>17}  {percent:5.2}%", grouped(count))?;
            }
            Ok(())
        })
    }
}
