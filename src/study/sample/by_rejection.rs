//! Draws reachable positions by trying random placements. That suits the normal rules, under which
//! many of them can arise, and needs no pass over the set.

use super::random::Random;
use crate::encoding::dense;
use crate::error::Result;
use crate::index::Address;
use crate::limits::Workers;
use crate::reach::Reachable;

/// The placements to try at a time for each reachable position that is wanted.
pub(super) const CANDIDATES_EACH: usize = 8;

/// The dense codes of roughly the `wanted` number. It reads each slice of the set at most once.
pub(super) fn draw(
    reachable: &Reachable,
    workers: &Workers,
    random: &mut Random,
    wanted: usize,
) -> Result<Vec<u64>> {
    let (layout, board) = (&reachable.layout, reachable.table().board());
    let candidates = (0..CANDIDATES_EACH * wanted).map(|_| random.below(dense::codes(board)));
    let locate = |((code, coin), number): ((u64, bool), u32)| {
        let position = dense::decode(board, code);
        // A position with two images has two codes, so each gets half the chance.
        let address = Address::of(&position).filter(|_| coin || position == position.mirrored())?;
        let can_arise = layout.contains(address.layer.lions);
        can_arise.then(|| (layout.slice_holding(&address) as u32, number, code))
    };
    let mut located: Vec<(u32, u32, u64)> = candidates.zip(0..).filter_map(locate).collect();
    located.sort_unstable();
    let by_slice: Vec<_> = located.chunk_by(|a, b| a.0 == b.0).collect();
    let parts = workers.share(
        by_slice.len(),
        |_| {},
        Vec::new,
        |kept, task| {
            let slice = reachable.slice(by_slice[task][0].0 as usize)?;
            for &(_, number, code) in by_slice[task] {
                let address = Address::of(&dense::decode(board, code));
                kept.extend(
                    address.filter(|address| slice.contains(address)).map(|_| (number, code)),
                );
            }
            Ok(())
        },
    )?;
    let mut kept: Vec<(u32, u64)> = parts.concat();
    kept.sort_unstable();
    Ok(kept.into_iter().map(|(_, code)| code).collect())
}
