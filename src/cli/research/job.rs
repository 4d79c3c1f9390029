//! What the long commands share: limits, progress and stopping on a signal.

use dobutsu_solver::{Error, Solver};

use crate::cli::common::Context;
use crate::cli::common::output::note;
use crate::cli::common::progress::Meter;
use crate::cli::common::resources::Resources;
use crate::cli::common::signals::Interrupt;

/// A solver that names the directory and the limits.
pub fn solver(context: &Context, resources: Resources) -> anyhow::Result<Solver> {
    Ok(Solver::new(context.dir()?).within(resources.limits()))
}

/// Runs `work` with such a solver. A signal cancels it, so that it can remove its partial files.
pub fn run<T>(
    context: &Context,
    resources: Resources,
    work: impl FnOnce(&Solver, &mut Meter) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let interrupt = Interrupt::catch()?;
    let solver = solver(context, resources)?.cancel_on(interrupt.flag());
    let outcome = work(&solver, &mut Meter::new());
    outcome.map_err(|error| match error.downcast_ref() {
        Some(Error::Cancelled) => {
            note("stopped; the same command starts again");
            interrupt.status().into()
        }
        _ => error,
    })
}
