//! `dobutsu plan`.

use std::io::{self, Write};

use dobutsu_solver::Plan;

use crate::cli::common::Context;
use crate::cli::common::output::{disk_size, grouped, memory_size, print, print_json, time_span};
use crate::cli::common::resources::Resources;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    resources: Resources,
}

impl Args {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let (_, solver) = super::solver(context, self.resources)?;
        let plan = solver.plan()?;
        if context.json { print_json(&plan) } else { print(|out| describe(out, &plan)) }
    }
}

fn describe(out: &mut dyn Write, plan: &Plan) -> io::Result<()> {
    writeln!(out, "Board               {}", plan.board)?;
    writeln!(out, "Rules               {}", plan.rules)?;
    writeln!(out, "Positions           {} with Sente to move", grouped(plan.positions))?;
    writeln!(
        out,
        "Chunks              {}, holding {} positions",
        grouped(plan.chunks),
        grouped(plan.stored_positions)
    )?;
    writeln!(out, "Least memory        {}", memory_size(plan.least_memory))?;
    writeln!(out, "Comfortable memory  {}", memory_size(plan.comfortable_memory))?;
    writeln!(
        out,
        "Estimates for --memory {} and --threads {}:",
        memory_size(plan.memory).replace(' ', ""),
        plan.threads
    )?;
    writeln!(out, "  Peak disk         about {}", disk_size(plan.estimated_peak_disk))?;
    writeln!(out, "  Finished table    about {}", disk_size(plan.estimated_table_bytes))?;
    writeln!(out, "  Bytes written     about {}", disk_size(plan.estimated_bytes_written))?;
    writeln!(
        out,
        "  Time              about {} on a recent processor and an SSD",
        time_span(plan.estimated_seconds)
    )?;
    if !plan.rules.is_normal() {
        writeln!(out, "The estimates come from the normal game; changed rules can be far off.")?;
    }
    if plan.fits_disk {
        Ok(())
    } else {
        writeln!(out, "The disk is too small for this, so `solve` would refuse it.")
    }
}
