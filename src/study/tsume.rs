//! Counts the reachable tsume by length, on the solver's scheduler and kernel.

use std::collections::BinaryHeap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::StudyReport;
use crate::encoding::{Encoding, dense};
use crate::error::{Error, Result};
use crate::index::{Address, Cell, Layout, Orders};
use crate::kernel::{Direction, Kernel, Threats, Unpack};
use crate::limits::{Limits, Needs, with_threads};
use crate::reach::{Reachable, least_memory};
use crate::rules::{Move, Position};
use crate::scheduler::{Budget, Scheduler};
use crate::solver::{Event, Settings, Solver};
use crate::storage::{Directory, Disk, History, Job, Run};
use crate::table::Table;
use crate::tsume::Solution;

/// For each length. Searching so many takes minutes.
const MOST_EXAMPLES: usize = 10_000;

/// More than the examples take for each one that is asked for, over all lengths.
const BYTES_PER_EXAMPLE: u64 = 8 << 10;

/// The reachable positions in which the side to move has a [tsume](crate::tsume), mirror images
/// merged. Those in which it can capture the lion are left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TsumeCounts {
    /// How many there are.
    pub positions: u64,
    /// The greatest length, or 0 if there is none.
    pub longest: u16,
    /// Each odd length up to that.
    pub counts: Vec<TsumeCount>,
}

/// The tsume of one length.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TsumeCount {
    /// The plies, as players count them.
    pub length: u16,
    /// How many positions have it.
    pub positions: u64,
    /// A fixed scattering of them, each confirmed by a plain search.
    pub examples: Vec<TsumeExample>,
}

/// A tsume with Sente to move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TsumeExample {
    /// The position.
    pub position: Position,
    /// The quickest attack against the longest defence.
    pub solution: Vec<Move>,
}

/// A table's reachable positions, ready for their tsume to be counted.
pub struct TsumeCounter {
    reachable: Reachable,
    budget: Budget,
    examples: usize,
    limits: Limits,
}

impl TsumeCounter {
    /// First [finds](Solver::find_reachable) the table's reachable positions, if need be. Each length
    /// lists at most `examples` positions, which may be up to 10,000.
    pub fn within(
        table: Table,
        examples: usize,
        limits: &Limits,
        observer: impl FnMut(Event) + Send,
    ) -> Result<TsumeCounter> {
        if examples > MOST_EXAMPLES {
            return Err(Error::InvalidArgument(format!(
                "at most {MOST_EXAMPLES} examples of each length can be searched, not {examples}"
            )));
        }
        let layout = &table.layout;
        let extra = Needs { least: 0, fixed: 0, per_thread: 0 }.and_reachable(layout, 0).fixed;
        let extra = extra + examples as u64 * BYTES_PER_EXAMPLE;
        let needs = Budget::needs(layout, extra);
        let allowed =
            limits.allow(Needs { least: needs.least.max(least_memory(&table)?), ..needs })?;
        let budget = Budget::new(layout, extra, allowed);
        let reachable = Solver::new(table.dir()).within(limits.clone()).find_reachable(observer)?;
        Ok(TsumeCounter { reachable, budget, examples, limits: limits.clone() })
    }

    /// Counts them, with working files in the system's temporary directory. `progress` is told the
    /// length in work and the share of it that is done, first for the counts and then for the examples.
    pub fn count(
        &self,
        mut progress: impl FnMut(u16, f64) + Send,
    ) -> Result<StudyReport<TsumeCounts>> {
        let TsumeCounter { ref reachable, budget, examples, ref limits } = *self;
        let table = reachable.table();
        let mut watch = |length, share| {
            progress(length, share);
            if limits.cancel_flag().load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
        };
        let found =
            with_threads(budget.threads, || sweep(reachable, budget, examples, &mut watch))?;
        let mut counts = Vec::new();
        for (length, found) in (1..).step_by(2).zip(found) {
            let (drawn, mut examples) = (found.examples.into_sorted_vec(), Vec::new());
            for &(_, code) in &drawn {
                watch(length, examples.len() as f64 / drawn.len() as f64)?;
                examples.push(confirm(table, dense::decode(table.board(), code), length)?);
            }
            counts.push(TsumeCount { length, positions: found.positions, examples });
        }
        let found = TsumeCounts {
            positions: counts.iter().map(|count| count.positions).sum(),
            longest: counts.last().map_or(0, |count| count.length),
            counts,
        };
        Ok(StudyReport { board: table.board(), rules: table.rules(), found })
    }
}

/// The reachable tsume of one length.
#[derive(Default)]
struct Found {
    positions: u64,
    /// The lowest lots, each with its position's dense code.
    examples: BinaryHeap<(u64, u64)>,
}

/// What each length has, up to the last that has any.
fn sweep(
    reachable: &Reachable,
    budget: Budget,
    examples: usize,
    watch: &mut (dyn FnMut(u16, f64) -> Result<()> + Send),
) -> Result<Vec<Found>> {
    let layout = &reachable.table().layout;
    let scratch = tempfile::Builder::new().prefix("dobutsu-tsume-").tempdir();
    let scratch = scratch.map_err(Error::io("make a folder in", &std::env::temp_dir()))?;
    let mut run = Run::new(&Directory::new(Disk::real(false), scratch.path()), Job::Solve);
    run.mark(layout.variant(), &Settings::default())?;
    let mut scheduler =
        Scheduler::new(&run, layout, Kernel::fastest(), budget, Direction::Backward)?;
    let (mut history, mut lengths) = (History::new(&run, layout, 0), Vec::new());
    for length in (1..u16::MAX).step_by(2) {
        // Tries alone may lead on from length 1.
        if !scheduler.next_tsume(&mut history, &mut |share| watch(length, share))? && length > 1 {
            break;
        }
        let counter = Length { reachable, layout, length, examples, found: Mutex::default() };
        scheduler.visit_frontier(|parcels| {
            parcels.par_iter().try_for_each(|&(slice, parcel)| counter.add(slice, parcel))
        })?;
        lengths.push(counter.found.into_inner().unwrap_or_else(PoisonError::into_inner));
    }
    lengths.truncate(lengths.iter().rposition(|it| it.positions > 0).map_or(0, |last| last + 1));
    Ok(lengths)
}

struct Length<'a> {
    reachable: &'a Reachable,
    layout: &'a Layout,
    length: u16,
    examples: usize,
    found: Mutex<Found>,
}

impl Length<'_> {
    fn add(&self, number: usize, parcel: &[u8]) -> Result<()> {
        if parcel.is_empty() && self.length > 1 {
            return Ok(());
        }
        let slice = self.layout.slice(number);
        let (layer, orders) = (slice.layer, &Orders::of(slice.layer.pieces).list);
        let not_won =
            Kernel::fastest().run(Unpack { slice: slice.clone(), parcel }).into_complement();
        let place = number - self.layout.slices_of(layer).start;
        let reached = self.reachable.slice(self.reachable.layout.slices_of(layer).start + place)?;
        let (mut positions, mut bar) = (0, u64::MAX);
        for (occupied, cells) in slice.occupancies().zip(not_won.chunks(orders.len())) {
            let threats = Threats::new(slice.variant, layer.lions, occupied);
            for (nth, (order, &not_won)) in orders.iter().zip(cells).enumerate() {
                let tries = match self.length {
                    1 => threats.lion_is_safe(order) & !threats.undecided(order),
                    _ => Cell::EMPTY,
                };
                let cell = Address { layer, occupied, order: nth, lane: 0 };
                let lanes = (!not_won | tries) & reached.merged(&cell);
                positions += u64::from(lanes.count());
                for lane in lanes.lanes() {
                    let name = [number as u32, occupied, (nth as u32) << 8 | u32::from(lane)];
                    let lot = xxh3_64(name.map(u32::to_le_bytes).as_flattened());
                    if lot < bar {
                        bar = self.offer(lot, Address { lane, ..cell })?;
                    }
                }
            }
        }
        self.found.lock().unwrap_or_else(PoisonError::into_inner).positions += positions;
        Ok(())
    }

    /// Gives the lot that a later example must be below.
    fn offer(&self, lot: u64, address: Address) -> Result<u64> {
        let code = Encoding::Dense.encode(&address.position(self.layout.board()))?;
        let kept = &mut self.found.lock().unwrap_or_else(PoisonError::into_inner).examples;
        kept.push((lot, code));
        let dropped = (kept.len() > self.examples).then(|| kept.pop()).flatten();
        Ok(dropped.map_or(u64::MAX, |(lot, _)| lot))
    }
}

fn confirm(table: &Table, position: Position, length: u16) -> Result<TsumeExample> {
    match Solution::within(table.rules(), &position, length)? {
        Some(found) if found.moves.len() == usize::from(length) => {
            Ok(TsumeExample { position, solution: found.moves })
        }
        _ => Err(Error::Inconsistent(format!(
            "a plain search does not give {position} a tsume of length {length}"
        ))),
    }
}
