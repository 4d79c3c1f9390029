//! A rough model of a run's sizes and cost. It feeds plans, progress reports and the choice of when
//! to fold, and never a result.

use super::Phase;
use crate::index::{Hand, Layer, Layout, Orders};
use crate::kernel::{Direction, Kernel, Threats, packed_length};
use crate::rules::Rules;
use crate::scheduler::{Budget, OPEN_FILES_SYNCING};
use crate::storage::{History, OpenFiles, Shelf};
use crate::table::{Ledger, bundle_count};

/// What is known of a game before it is solved.
struct Traits {
    /// Bytes for each position that the rules leave undecided.
    history: f64,
    /// Against the normal game's.
    table: f64,
    /// Shares of the first open set's size.
    last_open: f64,
    two_plies: f64,
    squeezed: f64,
}

/// Fitted to 3x3 to 6x3, and rounded up.
const NORMAL: Traits =
    Traits { history: 1.75, table: 1.0, last_open: 0.36, two_plies: 0.52, squeezed: 0.44 };
/// More than any changed rules that were tried needed.
const CHANGED: Traits =
    Traits { history: 2.2, table: 1.4, last_open: 1.0, two_plies: 1.1, squeezed: 0.7 };
/// The forward pass, which keeps no table.
const FORWARD: Traits =
    Traits { history: 0.0, table: 0.0, last_open: 1.0, two_plies: 0.8, squeezed: 0.6 };

/// The normal game's chunk files, in bytes for each undecided position, from 3x3 on. Distances
/// spread as the board grows; the last two are guesses.
const TABLE_BYTES: [f64; 6] = [0.45, 0.56, 0.63, 0.6, 0.64, 0.68];

/// The plies in which the open set's excess over its last size falls to a third.
const THINNING_PLIES: f64 = 30.0;

// One thread's time with the fastest kernel.
const SECONDS_PER_POSITION: f64 = 45e-9;
const SECONDS_PER_CELL_AND_PLY: f64 = 12e-9;
const FOLD_SECONDS_PER_POSITION: f64 = 7e-9;

const WRITE_BYTES_PER_SECOND: f64 = 0.65e9;
const READ_BYTES_PER_SECOND: f64 = 1.5e9;

/// The share of a solve's time that goes to its last fold.
const WRITING_SHARE: f64 = 0.1;

/// Blocks examined in each layer to estimate how much the rules decide.
const SAMPLED_BLOCKS: u32 = 12;

/// Estimates in bytes, unless they say otherwise.
pub(crate) struct Sizes {
    traits: &'static Traits,
    /// The stored positions that the rules leave undecided: a count.
    undecided: f64,
    /// The same, and all stored positions, with their mirror images.
    weighted: [f64; 2],
    /// The shares of them in the largest lion pair and the largest chunk.
    largest_pair: f64,
    largest_chunk: f64,
    /// What the chunk files take beside their values.
    table_overhead: u64,
    table_values: u64,
    open_overhead: u64,
    ply_overhead: u64,
    /// The open positions before any ply.
    pub first_open: u64,
    /// The largest two plies in a row.
    pub two_plies: u64,
    /// What a spill takes beyond its content while it is replaced.
    pub spill_overlap: u64,
    /// Kept free for folders and small files.
    pub reserve: u64,
}

impl Sizes {
    /// For a disk that gives room in multiples of `unit`.
    pub fn new(layout: &Layout, direction: Direction, unit: u64, questions: usize) -> Sizes {
        let traits = match direction {
            Direction::Forward => &FORWARD,
            Direction::Backward if layout.rules() == Rules::NORMAL => &NORMAL,
            Direction::Backward => &CHANGED,
        };
        let (mut by_chunk, mut first_open) = (vec![0.0; layout.chunk_count()], 0.0);
        layout
            .layers()
            .for_each(|layer| first_open += sample(layout, layer, direction, &mut by_chunk));
        let undecided = by_chunk.iter().sum::<f64>().max(1.0);
        let largest = |sums: &mut dyn Iterator<Item = f64>| sums.fold(0.0, f64::max) / undecided;
        let weights = layout.chunks().map(|chunk| chunk.lions.weight() as f64);
        let pairs: u64 = layout.lion_pairs().iter().map(|lions| lions.weight()).sum();
        let (chunks, pairs_stored) =
            (layout.chunk_count() as u64, layout.lion_pairs().len() as u64);
        let bundles: u64 =
            layout.chunks().map(|chunk| u64::from(bundle_count(layout, chunk.hand))).sum();
        let ply_overhead = History::overhead(layout) + unit;
        Sizes {
            traits,
            undecided,
            weighted: [
                weights.zip(&by_chunk).map(|(a, b)| a * b).sum(),
                (pairs * layout.positions_per_pair()) as f64,
            ],
            largest_pair: largest(&mut by_chunk.chunks(Hand::COUNT).map(|pair| pair.iter().sum())),
            largest_chunk: largest(&mut by_chunk.iter().copied()),
            table_values: (traits.table
                * TABLE_BYTES[usize::from(layout.board().ranks()) - 3]
                * undecided) as u64,
            table_overhead: 48 * bundles + chunks * unit * 3 / 4,
            open_overhead: OpenFiles::overhead(layout) + pairs_stored * unit,
            ply_overhead,
            first_open: first_open as u64,
            two_plies: (traits.two_plies * first_open) as u64 + 2 * ply_overhead,
            spill_overlap: 2 * Shelf::part_size(layout.slice_count())
                + (first_open / pairs_stored as f64) as u64,
            // Up to three ledgers, a marker and a folder are written but not yet counted.
            reserve: 8 * unit + 160 * chunks + 120 * questions as u64,
        }
    }

    /// The finished chunk files.
    pub fn table(&self) -> u64 {
        self.table_values + self.table_overhead
    }

    /// More than the chunk files take with these plies folded in: a code that knows only how
    /// common each distance is, and spends at least a bit on each position.
    pub fn table_at(&self, ledger: &Ledger) -> u64 {
        let Some((by_rules, later)) = ledger.decided.split_first() else { return 0 };
        let all = (self.weighted[1] - *by_rules as f64).max(1.0);
        let open = all - later.iter().sum::<u64>() as f64;
        let shares = later.iter().map(|&count| count as f64).chain([open]).map(|count| count / all);
        let bits: f64 =
            shares.filter(|&share| share > 0.0).map(|share| share * (-share.log2()).max(1.0)).sum();
        // A bundle with a distance above 255 has a second byte for each of its positions.
        let wide = (later.iter().skip(254).sum::<u64>() as f64 * 4000.0 / all).min(1.0);
        let positions = all * self.undecided / self.weighted[0].max(1.0);
        ((bits + wide) * positions / 8.0) as u64 + self.table_overhead
    }

    /// The most that chunk files of this size take while they are replaced and get their parity.
    pub fn during_fold(&self, table: u64) -> u64 {
        table + (table as f64 * self.largest_pair.max(self.largest_chunk) * 1.1) as u64
    }

    /// What open files of this size take beyond that while they are replaced.
    pub fn open_overlap(&self, open: u64) -> u64 {
        let share = (self.largest_pair * (OPEN_FILES_SYNCING + 1) as f64).min(1.0);
        (open as f64 * share) as u64 + self.open_overhead
    }

    /// What the first plies take in the least memory.
    pub fn first_plies(&self) -> u64 {
        self.first_open + self.spill_overlap + self.two_plies
    }

    /// What the smallest fold after ply `folded` adds for a while.
    pub fn least_fold(&self, folded: u16) -> u64 {
        if folded == 0 { self.table() / 2 } else { self.during_fold(self.table()) - self.table() }
    }
}

/// Adds a layer's open positions to its chunks' counts, from a few evenly spaced blocks. Gives the
/// size of their parcels.
fn sample(layout: &Layout, layer: Layer, direction: Direction, by_chunk: &mut [f64]) -> f64 {
    let (blocks, orders) = (layout.blocks(layer.pieces), &Orders::of(layer.pieces).list);
    let chunks: Vec<usize> = layer.chunks().map(|chunk| layout.chunk_number(chunk)).collect();
    let (weight, mut bytes) = (f64::from(blocks) / f64::from(SAMPLED_BLOCKS), 0);
    let numbers =
        (0..SAMPLED_BLOCKS).map(|sample| (2 * sample + 1) * blocks / (2 * SAMPLED_BLOCKS));
    for occupied in numbers.flat_map(|block| layer.occupancies(block..block + 1)) {
        let threats = Threats::new(layout.variant(), layer.lions, occupied);
        for order in orders {
            let open = if direction == Direction::Forward {
                order.valid
            } else {
                threats.undecided(order)
            };
            by_chunk[chunks[order.run]] += weight * f64::from(open.count());
            bytes += packed_length(&open);
        }
    }
    weight * bytes as f64
}

/// A solve in some memory.
pub(crate) struct Model<'a> {
    pub layout: &'a Layout,
    pub sizes: &'a Sizes,
    pub budget: &'a Budget,
    pub kernel: Kernel,
    pub keeps_table: bool,
}

/// What a solve takes within some disk budget.
pub(super) struct Cost {
    pub peak_disk: u64,
    pub written: u64,
    pub seconds: f64,
}

impl Model<'_> {
    /// The least disk budget that works.
    pub fn least_disk(&self) -> u64 {
        let sizes = self.sizes;
        let files = if self.keeps_table {
            // The table, the plies and the spill are never all at their largest together.
            let (table, spill) =
                (sizes.table(), |ply| self.spilled(ply) as u64 + sizes.spill_overlap);
            let early =
                sizes.during_fold(table * 3 / 4).max(table * 3 / 4 + spill(10)) + sizes.two_plies;
            let late =
                sizes.during_fold(table).max(table + table / 16 + spill(60)) + sizes.two_plies / 8;
            early.max(late + 2 * sizes.ply_overhead)
        } else {
            let squeezed = (sizes.traits.squeezed * sizes.first_open as f64) as u64;
            squeezed + sizes.open_overlap(squeezed) + sizes.two_plies
        };
        (files + sizes.reserve).next_multiple_of(1_000_000)
    }

    /// A budget with which no fold comes early, and nothing is squeezed.
    pub fn comfortable_disk(&self) -> u64 {
        let sizes = self.sizes;
        let files = match self.keeps_table {
            true => {
                self.history() as u64
                    + sizes.during_fold(sizes.table()).max(self.spilled(60) as u64)
            }
            false => {
                sizes.first_open + sizes.open_overlap(sizes.first_open) + sizes.two_plies * 5 / 4
            }
        };
        (files + sizes.reserve).next_multiple_of(1_000_000).max(self.least_disk())
    }

    pub(super) fn cost(&self, disk: u64) -> Cost {
        let (sizes, plies) = (self.sizes, expected_plies(self.layout));
        let (history, odd_plies) = (self.history(), (1..=plies).step_by(2));
        let cells = self.layout.lion_pairs().len() as u64
            * Hand::all().map(|hand| self.layout.cells(hand)).sum::<u64>();
        let mut work = SECONDS_PER_POSITION * sizes.undecided
            + SECONDS_PER_CELL_AND_PLY * cells as f64 * f64::from(plies);
        // What is on the disk is written on each odd ply, and read three or four times in two plies.
        let (written, read) = if self.keeps_table {
            let (folds, folded) = self.early_folds(disk);
            let spilled: f64 = odd_plies.map(|ply| self.spilled(ply)).sum();
            work += folds * FOLD_SECONDS_PER_POSITION * sizes.undecided;
            (
                history + sizes.table() as f64 + folded + spilled,
                history + 4.0 * folded + 3.0 * spilled,
            )
        } else {
            let stored: f64 =
                odd_plies.filter(|&ply| self.spilled(ply) > 0.0).map(|ply| self.open(ply)).sum();
            work *= if disk < self.comfortable_disk() { 1.15 } else { 1.0 };
            (history + stored, 2.0 * history + 4.0 * stored)
        };
        let slowness = match self.kernel {
            Kernel::Avx512 => 1.0,
            Kernel::Avx2 => 1.3,
            _ => 3.0,
        };
        let computing = slowness * work / (self.budget.threads as f64).powf(0.8);
        let waiting = written / WRITE_BYTES_PER_SECOND + read / READ_BYTES_PER_SECOND;
        Cost {
            peak_disk: self.comfortable_disk().min(disk),
            written: written as u64,
            // Reading and writing overlap with computing, but not perfectly.
            seconds: computing.max(waiting) + 0.25 * computing.min(waiting),
        }
    }

    /// How many folds come before the last, and the bytes that they write.
    fn early_folds(&self, disk: u64) -> (f64, f64) {
        const STEPS: u32 = 200;
        let (step, mut kept) = (self.history() / f64::from(STEPS), 0.0);
        let (mut folds, mut written) = (0.0, 0.0);
        for done in (1..STEPS).map(|steps| f64::from(steps) / f64::from(STEPS)) {
            // The first plies decide the most for the history that they take.
            let table = self.sizes.table() as f64 * (1.0 - 0.75 * (1.0 - done).powi(2));
            kept += step;
            if kept + step + (self.sizes.during_fold(table as u64) + self.sizes.reserve) as f64
                > disk as f64
            {
                (folds, written, kept) = (folds + 1.0, written + table, 0.0);
            }
        }
        (folds, written)
    }

    fn history(&self) -> f64 {
        let overhead = self.sizes.ply_overhead * u64::from(expected_plies(self.layout));
        self.sizes.traits.history * self.sizes.undecided + overhead as f64
    }

    fn open(&self, ply: u16) -> f64 {
        let last = self.sizes.traits.last_open;
        self.sizes.first_open as f64
            * (last + (1.0 - last) * (-f64::from(ply) / THINNING_PLIES).exp())
    }

    fn spilled(&self, ply: u16) -> f64 {
        (self.open(ply) - self.budget.open as f64).max(0.0)
    }
}

/// The share of a run's time that is behind it, after the ledger's plies and that `share` of the
/// next ply or of the last files.
pub(super) fn share_done(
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
fn expected_plies(layout: &Layout) -> u16 {
    [47, 174, 192, 244, 286, 321][usize::from(layout.board().ranks()) - 3]
}
