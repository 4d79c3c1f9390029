//! Reads the history the other way round: for each slice, the parcels of all plies.

use std::ops::Range;

use super::History;
use super::index::Entry;
use crate::error::Result;
use crate::storage::{PAGE, Reader};

/// The memory that gathering may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GatherLimits {
    /// The parcels of a batch, and the page padding around each ply's part. Two are held at once.
    pub batch_bytes: usize,
    /// The slices of a batch.
    pub batch_slices: usize,
    /// The index entries, and the requests made from them.
    pub index_bytes: usize,
}

/// Splits `0..count` into runs whose costs add up to at most `limit`, or that hold a single item.
pub(crate) fn batches(
    count: usize,
    limit: usize,
    cost: impl Fn(usize) -> usize,
) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut total = 0;
    for item in 0..count {
        let cost = cost(item);
        match runs.last_mut() {
            Some(run) if total + cost <= limit => run.end += 1,
            _ => {
                runs.push(item..item + 1);
                total = 0;
            }
        }
        total += cost;
    }
    runs
}

/// A slice's number, and its parcel of each ply from 2 on.
pub(crate) type SliceHistory<'a> = (usize, Vec<&'a [u8]>);

impl History {
    /// Passes the wanted slices to `visit`, in order and in batches.
    pub fn gather(
        &self,
        limits: GatherLimits,
        wanted: impl Fn(usize) -> bool,
        mut visit: impl FnMut(&[SliceHistory]) -> Result<()>,
    ) -> Result<()> {
        // Ply 1 follows from the rules, and has no parcels.
        let plies = 2..=self.ply();
        let padding = 2 * PAGE * plies.len();
        let limit = limits.batch_bytes.saturating_sub(padding);
        let stretch = (limits.index_bytes / (4 * size_of::<Entry>() * plies.len().max(1))).max(1);
        let mut reader = Reader::start(limits.batch_bytes)?;
        for first in (0..self.slices).step_by(stretch) {
            let range = first..self.slices.min(first + stretch);
            let slices: Vec<usize> = range.clone().filter(|&slice| wanted(slice)).collect();
            if slices.is_empty() {
                continue;
            }
            let index: Vec<Vec<Entry>> =
                plies.clone().map(|ply| self.entries(ply, range.clone())).collect::<Result<_>>()?;
            let extents =
                |slice: usize| index.iter().map(move |entries| entries[slice - first].extent);
            let runs = batches(slices.len(), limit, |item| {
                let bytes: usize = extents(slices[item]).map(|extent| extent.length as usize).sum();
                let follows_gap = item > 0 && slices[item - 1] + 1 != slices[item];
                bytes.max(limit / limits.batch_slices).max(1)
                    + if follows_gap { padding } else { 0 }
            });
            let mut feed = reader.feed(runs.iter().map(|run| {
                let wanted = slices[run.clone()].iter().flat_map(|&slice| extents(slice));
                wanted
                    .filter(|extent| extent.length > 0)
                    .map(|extent| self.request(extent))
                    .collect()
            }));
            for run in &runs {
                let fetched = feed.next_batch()?;
                let parcels =
                    |&slice| (slice, extents(slice).map(|e| fetched.get(&self.file, e)).collect());
                visit(&slices[run.clone()].iter().map(parcels).collect::<Vec<_>>())?;
            }
        }
        Ok(())
    }
}
