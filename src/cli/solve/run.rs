//! `dobutsu solve`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use dobutsu_solver::report::SolveReport;
use dobutsu_solver::{Error, Kernel, Position, Status, Summary};

use crate::cli::common::Context;
use crate::cli::common::advice::Place;
use crate::cli::common::exit::BadInput;
use crate::cli::common::output::{
    disk_size, grouped, memory_size, note, print, print_json, time_span, under,
};
use crate::cli::common::progress::Meter;
use crate::cli::common::resources::Resources;
use crate::cli::common::signals::Interrupt;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    resources: Resources,

    /// How much work a power cut may cost; 0s makes every ply durable
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = humantime::parse_duration)]
    checkpoint_every: Duration,

    /// Keep the solver's files out of the page cache
    #[arg(long)]
    uncached: bool,

    /// The instructions to use: portable, avx2, avx512 or neon [default: the best that the processor has]
    #[arg(long, value_name = "NAME")]
    kernel: Option<Kernel>,

    /// Delete the directory's table or unfinished run, and start again
    #[arg(long)]
    restart: bool,

    /// Start even if the disk looks too small
    #[arg(long)]
    ignore_disk_space: bool,
}

impl Args {
    pub fn run(self, context: &Context, arguments: &[OsString]) -> anyhow::Result<()> {
        let (dir, solver) = super::solver(context, self.resources)?;
        // A restart may delete all that says which solve this is.
        let place = Place::new(context, &dir, None);
        let interrupt = Interrupt::catch()?;
        let solver = solver
            .kernel(self.kernel.unwrap_or_else(Kernel::fastest))
            .checkpoint_every(self.checkpoint_every)
            .uncached(self.uncached)
            .restart(self.restart)
            .check_disk_space(!self.ignore_disk_space)
            .cancel_on(interrupt.flag());
        let mut meter = Meter::new();
        let outcome = solver.run(|event| meter.event(event));
        drop(meter);
        match outcome {
            Ok(summary) if context.json => print_json(&SolveReport::new(&summary, &dir)),
            Ok(summary) => print(|out| describe(out, &summary, &dir)),
            Err(Error::Cancelled) => {
                let reached = Status::read(&dir).map(|status| format!(" after ply {}", status.ply));
                note(format_args!(
                    "stopped{}; to resume, run {}",
                    reached.unwrap_or_default(),
                    place.resuming(arguments)
                ));
                Err(interrupt.status().into())
            }
            Err(error @ Error::DiskTooSmall { .. }) => {
                Err(BadInput(format!("{error}, or pass --ignore-disk-space")).into())
            }
            Err(error @ Error::Io { .. }) => Err(anyhow::anyhow!(
                "{error}\nonce that is mended, {} resumes where it stopped",
                place.resuming(arguments)
            )),
            Err(error) => Err(error.into()),
        }
    }
}

fn describe(out: &mut dyn Write, summary: &Summary, dir: &Path) -> io::Result<()> {
    let Summary { board, start, stats, .. } = summary;
    let state = if summary.already_solved {
        "is already solved, so there is nothing to do"
    } else {
        "is solved"
    };
    writeln!(out, "{board}{} {state}.", under(summary.rules))?;
    writeln!(out, "Start        {}: {start} for Sente", Position::start(*board))?;
    writeln!(out, "Placements   {}, longest {} plies", grouped(stats.positions), stats.longest)?;
    let (won, lost, drawn) = (grouped(stats.won), grouped(stats.lost), grouped(stats.drawn));
    writeln!(out, "             {won} won, {lost} lost, {drawn} drawn")?;
    writeln!(out, "Table        {} in {}", disk_size(summary.table_bytes), dir.display())?;
    if summary.already_solved {
        return Ok(());
    }
    let time = time_span(summary.elapsed.as_secs_f64());
    let resumed =
        summary.resumed_from.map(|ply| format!(", resumed from ply {ply}")).unwrap_or_default();
    let threads =
        format!("{} thread{}", summary.threads, if summary.threads == 1 { "" } else { "s" });
    writeln!(out, "Time         {time} ({threads}, {} kernel{resumed})", summary.kernel)?;
    writeln!(
        out,
        "Peak memory  {} of {}",
        memory_size(summary.peak_memory),
        memory_size(summary.memory_budget)
    )?;
    writeln!(
        out,
        "Disk         {} read, {} written",
        disk_size(summary.bytes_read),
        disk_size(summary.bytes_written)
    )
}
