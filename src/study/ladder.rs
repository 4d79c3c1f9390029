//! The steps from the naive encoding down to what a table stores.

use serde::Serialize;

use crate::encoding::{Crew, Encoding, valid_naive_codes};
use crate::error::Result;
use crate::index::{Address, Layout, Lions, MirrorCell, Orders};
use crate::kernel::Threats;
use crate::reach::Reachable;
use crate::rules::Board;
use crate::solver::Solver;

/// The radices that the original design allows a pair of giraffes, of elephants and of chicks.
const PAIR_RADICES: [u64; 3] = [243, 243, 782];

/// One way to count a board's positions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// `naive`, `valid`, `unordered`, `dense`, `mirrored`, `lions`, `reachable` or `stored`.
    pub name: &'static str,
    /// How many codes or positions it has.
    pub count: u64,
    /// Their size at two bits each.
    pub bytes: u64,
    /// What it leaves out.
    pub removes: &'static str,
}

/// Counts a board's positions in ever tighter ways, within the solver's limits on memory and
/// threads. It needs no table. The first three steps exist only on 4x3, and the reachable one only
/// if that set is given.
pub fn ladder(
    solver: &Solver,
    board: Board,
    reachable: Option<&Reachable>,
    mut progress: impl FnMut(f64) + Send,
) -> Result<Vec<Step>> {
    let layout = Layout::stored(board);
    let crew = Crew::new(solver, &layout, 0)?;
    let parts = crew.share(layout.slice_count(), &mut progress, u64::default, |sum, number| {
        let slice = layout.slice(number);
        for occupied in slice.occupancies() {
            let threats = Threats::new(slice.variant, slice.layer.lions, occupied);
            let orders = Orders::of(slice.layer.pieces).list.iter();
            *sum += orders.map(|order| u64::from(threats.undecided(order).count())).sum::<u64>();
        }
        Ok(())
    })?;

    let mut steps = Vec::new();
    let mut add = |name, count: u64, removes| {
        steps.push(Step { name, count, bytes: count.div_ceil(4), removes })
    };
    let placements = Encoding::Dense.codes(board)?;
    if let Ok(codes) = Encoding::Naive.codes(board) {
        let lions = placements / layout.positions_per_pair();
        add("naive", codes, "nothing: each piece has a digit of its own");
        add("valid", valid_naive_codes(), "codes that put two pieces on one square");
        add(
            "unordered",
            lions * PAIR_RADICES.iter().product::<u64>(),
            "the order of like pieces (a loose bound: unlike pieces may collide)",
        );
        add("dense", placements, "every collision and repeat; it adds chicks on the far rank");
    } else {
        add("dense", placements, "nothing: each placement has one code");
    }
    let merged = (placements + symmetric_placements(board)) / 2;
    add("mirrored", merged, "one of each pair of mirror images");
    add(
        "lions",
        layout.lion_pairs().len() as u64 * layout.positions_per_pair(),
        "lions that touch or stand on a far rank; lions on file b keep both images",
    );
    if let Some(reachable) = reachable {
        let count = reachable.stats().positions;
        add("reachable", count, "from mirrored, what no game reaches; tables keep these too");
    }
    add("stored", parts.iter().sum(), "from lions, wins by capturing the lion or by a safe try");
    Ok(steps)
}

/// The placements that are their own mirror image.
fn symmetric_placements(board: Board) -> u64 {
    // Any two squares of file b give the lions the same count.
    let mut file_b = board.squares().filter(|square| square.file() == 1);
    let lions = file_b.next().zip(file_b.next()).map(|(mover, waiter)| Lions { mover, waiter });
    let layout = Layout::new(board, lions.into_iter());
    let mut count = 0;
    for layer in layout.layers() {
        for occupied in layer.occupancies(0..layout.blocks(layer.pieces)) {
            for (number, order) in Orders::of(layer.pieces).list.iter().enumerate() {
                let cell = Address { layer, occupied, order: number, lane: 0 };
                let image = MirrorCell::of(&cell);
                if image.address.occupied != occupied {
                    break;
                }
                if image.address == cell {
                    count += order.valid.lanes().filter(|&lane| image.lane(lane) == lane).count();
                }
            }
        }
    }
    count as u64 * u64::from(board.ranks() * (board.ranks() - 1))
}
