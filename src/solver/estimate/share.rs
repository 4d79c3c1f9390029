//! How far along a run is.

use crate::index::Layout;
use crate::kernel::Direction;
use crate::solver::Phase;
use crate::table::Ledger;

/// The share of a solve's time that goes to its last fold.
const WRITING_SHARE: f64 = 0.1;

/// The share of a run's time that is behind it, after the ledger's plies and that `share` of the
/// next ply or of the last files.
pub(crate) fn share_done(
    layout: &Layout,
    direction: Direction,
    phase: Phase,
    ledger: &Ledger,
    share: f64,
) -> f64 {
    if phase == Phase::Writing {
        return 1.0 - WRITING_SHARE * (1.0 - share);
    }
    // The first plies take about this many times as long as the last.
    const SLOWDOWN: f64 = 10.0;
    let ply = f64::from(ledger.ply()) + share;
    let along = (ply / f64::from(expected_plies(layout))).min(1.0);
    let plies_share = match direction {
        Direction::Backward => ((SLOWDOWN - 1.0) * along).ln_1p() / SLOWDOWN.ln(),
        // The number of plies is not known beforehand, so this only nears the end.
        Direction::Forward => (ply / (3.0 * layout.board().square_count() as f64)).tanh(),
    };
    (1.0 - WRITING_SHARE) * plies_share
}

/// One more than the longest game under the normal rules. The figures for 7x3 and 8x3 are from
/// jh85/smallgames.
pub(super) fn expected_plies(layout: &Layout) -> u16 {
    [47, 174, 192, 244, 286, 321][usize::from(layout.board().ranks()) - 3]
}
