//! Draws reachable positions by their number in the set. Under changed rules so few placements may
//! be reachable that trying random ones would never end.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::random::Random;
use crate::encoding::Encoding;
use crate::error::Result;
use crate::index::Address;
use crate::limits::Workers;
use crate::query::reading::cells_of;
use crate::reach::Reachable;

/// For each slice of the set, the positions in it and in those before it.
pub(super) struct Census(Vec<u64>);

impl Census {
    pub const BYTES_PER_SLICE: u64 = 16;

    pub fn take(reachable: &Reachable, workers: &Workers) -> Result<Census> {
        let slices = reachable.layout.slice_count();
        let counts: Vec<AtomicU64> = (0..slices).map(|_| AtomicU64::new(0)).collect();
        let count = |(): &mut (), number: usize| {
            let reached = reachable.slice(number)?;
            let each = cells_of(&reached.slice).map(|cell| reached.merged(&cell).count());
            counts[number].store(each.sum::<u32>().into(), Relaxed);
            Ok(())
        };
        workers.share(slices, |_| {}, || (), count)?;
        let mut total = 0;
        let running_total = |count: AtomicU64| {
            total += count.into_inner();
            total
        };
        Ok(Census(counts.into_iter().map(running_total).collect()))
    }

    /// The dense codes of so many positions. It reads each slice of the set at most once.
    pub fn draw(
        &self,
        reachable: &Reachable,
        workers: &Workers,
        random: &mut Random,
        wanted: usize,
    ) -> Result<Vec<u64>> {
        let (ends, board) = (&self.0, reachable.table().board());
        let mut drawn: Vec<((u64, bool), usize)> =
            (0..wanted).map(|nth| (random.below(ends[ends.len() - 1]), nth)).collect();
        drawn.sort_unstable();
        let slice_of =
            |((number, _), _): ((u64, bool), usize)| ends.partition_point(|&end| end <= number);
        let by_slice: Vec<_> = drawn.chunk_by(|&a, &b| slice_of(a) == slice_of(b)).collect();
        let parts = workers.share(
            by_slice.len(),
            |_| {},
            Vec::new,
            |codes, task| {
                let slice = slice_of(by_slice[task][0]);
                let reached = reachable.slice(slice)?;
                let mut drawn = by_slice[task].iter().peekable();
                let mut first = slice.checked_sub(1).map_or(0, |before| ends[before]);
                for cell in cells_of(&reached.slice) {
                    let lanes = reached.merged(&cell);
                    let end = first + u64::from(lanes.count());
                    while let Some(&((number, coin), nth)) = drawn.next_if(|next| next.0.0 < end) {
                        let lane =
                            lanes.lanes().nth((number - first) as usize).expect("it is below end");
                        let position = Address { lane, ..cell }.position(board);
                        let image = if coin { position.mirrored() } else { position };
                        codes.push((nth, Encoding::Dense.encode(&image)?));
                    }
                    first = end;
                }
                Ok(())
            },
        )?;
        let mut codes = parts.concat();
        codes.sort_unstable();
        Ok(codes.into_iter().map(|(_, code)| code).collect())
    }
}
