//! Figures computed from a finished table and its reachable positions.
//!
//! The studies follow Tanaka's definitions. His *non-terminal* positions are the reachable ones in
//! which the mover cannot capture the lion and the other side has not made its try.
//!
//! ```no_run
//! use dobutsu_solver::Solver;
//! use dobutsu_solver::study::Studies;
//!
//! let studies = Studies::new(&Solver::new("tables/4x3").memory(256 << 20), 10, |_| {})?;
//! assert_eq!(studies.zugzwang(|_| {})?.positions, 21_839);
//! # Ok::<(), dobutsu_solver::Error>(())
//! ```

mod branching;
mod chick_drops;
mod examples;
mod ladder;
mod longest;
mod pieces;
mod sample;
mod tally;
mod zugzwang;

pub use branching::{Branching, MoveCount};
pub use chick_drops::ChickDrops;
pub use examples::Example;
pub use ladder::{Step, ladder};
pub use longest::Longest;
pub use pieces::{Balance, Holding, Material, Pieces};
pub use sample::Sampler;
pub use tally::Tally;
pub use zugzwang::Zugzwang;

use self::examples::Examples;
use crate::encoding::Crew;
use crate::error::{Error, Result};
use crate::index::{Address, Lions};
use crate::reach::{Reachable, ReachedSlice};
use crate::rules::Value;
use crate::solver::{Event, Solver};
use crate::table::{Lookup, Table};

/// A board's reachable positions, ready to be studied.
///
/// Each study reads them all once, and tells its `progress` the share that is done, from 0 to 1.
pub struct Studies {
    reachable: Reachable,
    crew: Crew,
    examples: usize,
}

impl Studies {
    /// Opens the table in the solver's directory, and first [finds](Solver::find_reachable) its
    /// reachable positions if need be. Each study keeps to the solver's limits on memory and
    /// threads, and lists at most `examples` positions.
    pub fn new(
        solver: &Solver,
        examples: usize,
        observer: impl FnMut(Event) + Send,
    ) -> Result<Studies> {
        let buffers = (examples as u64).saturating_mul(Examples::BYTES_EACH).min(u64::MAX / 2);
        let (reachable, crew) = reach(solver, buffers, observer)?;
        Ok(Studies { reachable, crew, examples })
    }

    /// The positions that are studied.
    pub fn reachable(&self) -> &Reachable {
        &self.reachable
    }

    fn table(&self) -> &Table {
        self.reachable.table()
    }

    fn lookup(&self) -> Lookup<'_> {
        Lookup::new(self.table(), self.crew.cached_bundles)
    }

    /// Shares out the slices that hold non-terminal positions, and gives each thread's final state.
    fn for_each_slice<S: Send>(
        &self,
        mut progress: impl FnMut(f64) + Send,
        start: impl Fn() -> S + Sync,
        visit: impl Fn(&mut S, &ReachedSlice) -> Result<()> + Sync,
    ) -> Result<Vec<S>> {
        let (stored, reached) = (&self.table().layout, &self.reachable.layout);
        let is_stored = |lions: &&Lions| stored.contains(**lions);
        let placements = reached.lion_pairs().iter().enumerate();
        let numbers: Vec<usize> =
            placements.filter(|(_, lions)| is_stored(lions)).map(|(number, _)| number).collect();
        let each = reached.slices_per_pair();
        self.crew.share(numbers.len() * each, &mut progress, start, |state, task| {
            visit(state, &self.reachable.slice(numbers[task / each] * each + task % each)?)
        })
    }

    /// Shares out the reachable positions that the rules alone do not decide.
    fn for_each_stored<S: Send>(
        &self,
        progress: impl FnMut(f64) + Send,
        start: impl Fn() -> S + Sync,
        visit: impl Fn(&mut S, Address, Value) -> Result<()> + Sync,
    ) -> Result<Vec<S>> {
        self.for_each_slice(progress, start, |state, slice| {
            let mut failure = None;
            slice.for_each_stored(self.table(), |address, value| {
                if failure.is_none()
                    && let Err(error) = visit(state, address, value)
                {
                    failure = Some(error);
                }
            })?;
            failure.map_or(Ok(()), Err)
        })
    }
}

/// The reachable positions and a crew to read them. A budget that is too small for either is
/// refused before any work, naming the least that does for both.
fn reach(
    solver: &Solver,
    buffers: u64,
    observer: impl FnMut(Event) + Send,
) -> Result<(Reachable, Crew)> {
    match Crew::new(solver, &solver.table()?.layout, buffers) {
        Ok(crew) => Ok((solver.find_reachable(observer)?, crew)),
        Err(Error::BudgetTooSmall { given, mut least }) => {
            if let Err(Error::BudgetTooSmall { least: to_find, .. }) =
                solver.clone().memory(0).find_reachable(|_| {})
            {
                least = least.max(to_find);
            }
            Err(Error::BudgetTooSmall { given, least })
        }
        Err(error) => Err(error),
    }
}
