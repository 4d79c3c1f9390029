//! Every kernel against the plain rules, on sampled blocks of every board.

use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use proptest::prelude::*;

use super::edges::Source;
use super::*;
use crate::index::tests::{any_address, seeded};
use crate::index::{Address, Cell, Layout, Orders, Slice};
use crate::rules::Board;

type Positions = HashSet<Address>;

/// Every position of an address's block.
pub(crate) fn block_of(address: Address) -> impl Iterator<Item = Address> {
    let orders = Orders::of(address.layer.pieces).list.iter().enumerate();
    orders.flat_map(move |(order, cell)| {
        cell.valid.lanes().map(move |lane| Address { order, lane, ..address })
    })
}

/// By the plain rules, where a position's moves lead, within the stored lion pairs.
fn successors(board: Board, address: Address) -> Vec<Address> {
    let position = address.position(board);
    let after =
        position.moves().into_iter().filter_map(|mv| Address::of(&position.play(mv).unwrap()));
    after.filter(|after| !after.layer.lions.decide_alone(board)).collect()
}

/// Picks about one position in `odds`, the same each time it is asked.
fn is_picked(address: &Address, odds: u64) -> bool {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(address) % odds == 0
}

fn parcel_of(kernel: Kernel, slice: &Slice, positions: &[Address]) -> (Vec<u8>, u32) {
    let mut outs = [(); 2].map(|()| vec![0; parcel_room(largest_parcel())]);
    let [found_out, open_out] = &mut outs;
    let [written, _] =
        kernel.run(Seed { slice: slice.clone(), starts: positions, found_out, open_out });
    (outs[0][..written.length].to_vec(), written.cells)
}

/// The positions in a parcel.
pub(crate) fn positions_in(kernel: Kernel, slice: &Slice, parcel: &[u8]) -> Positions {
    let orders = &Orders::of(slice.layer.pieces).list;
    let mut absent = kernel.run(Complement { slice: slice.clone(), parcel }).into_iter();
    let mut positions = Positions::new();
    for occupied in slice.occupancies() {
        for (order, absent) in absent.by_ref().take(orders.len()).enumerate() {
            let lanes = (orders[order].valid & !absent).lanes();
            positions.extend(lanes.map(|lane| Address {
                layer: slice.layer,
                occupied,
                order,
                lane,
            }));
        }
    }
    positions
}

/// The memory and shape of a source's view, holding those of the positions that lie in it.
fn view_of(
    kernel: Kernel,
    layout: &Layout,
    source: &Source,
    positions: &[Address],
) -> (Vec<Cell>, ViewShape) {
    let within: Vec<Address> =
        positions.iter().copied().filter(|address| address.layer == source.layer).collect();
    let used: BTreeSet<usize> =
        within.iter().map(|address| layout.slice_holding(address)).collect();
    let parcel = |number| match used.contains(&number) {
        true => parcel_of(kernel, &layout.slice(number), &within),
        false => (Vec::new(), 0),
    };
    let parcels: Vec<_> = layout.slices_of(source.layer).map(parcel).collect();
    let cells = parcels.iter().map(|&(_, cells)| cells as usize).sum();
    let shape = ViewShape { blocks: layout.blocks(source.layer.pieces) as usize, cells };
    let mut memory = vec![Cell::EMPTY; shape.room()];
    let mut view = ViewPart::whole(&mut memory, shape);
    for (number, (parcel, cells)) in layout.slices_of(source.layer).zip(&parcels) {
        let slice = layout.slice(number);
        let part = view.take(ViewShape { blocks: slice.blocks.len(), cells: *cells as usize });
        kernel.run(BuildView { slice, symmetry: source.symmetry, parcel, part });
    }
    (memory, shape)
}

/// What one pass finds among `open`, which lie in one slice, and what it leaves open.
/// `others` are the frontier for wins, and the open positions for losses.
fn sweep(
    kernel: Kernel,
    layout: &Layout,
    goal: Goal,
    open: &[Address],
    others: &[Address],
) -> [Positions; 2] {
    let slice = layout.slice(layout.slice_holding(&open[0]));
    let neighbourhood = Neighbourhood::of_successors(layout.board(), slice.layer);
    let built: Vec<_> = neighbourhood
        .sources()
        .iter()
        .map(|source| view_of(kernel, layout, source, others))
        .collect();
    let mut views = Views::default();
    for (source, (memory, shape)) in neighbourhood.sources().iter().zip(&built) {
        views.0[source.slot] = View::new(memory, *shape);
    }
    let pass = Pass {
        board: layout.board(),
        goal,
        neighbourhood: &neighbourhood,
        frontier: (goal == Goal::Wins).then_some(views),
        open: views,
        is_first: true,
        is_last: true,
    };
    let (open, _) = parcel_of(kernel, &slice, open);
    let mut outs = [(); 2].map(|()| vec![0; parcel_room(open.len())]);
    let [found_out, open_out] = &mut outs;
    let job = Sweep {
        pass: &pass,
        slice: slice.clone(),
        open: &open,
        stale: &[],
        carried: &[],
        found_out,
        open_out,
    };
    let written = kernel.run(job);
    [0, 1].map(|which| positions_in(kernel, &slice, &outs[which][..written[which].length]))
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_ply_follows_the_plain_moves((board, address) in any_address(), odds in 2..40u64) {
        let layout = Layout::stored(board);
        let open: Vec<Address> = block_of(address).filter(|other| *other == address || !is_picked(other, 41)).collect();
        let all_after: Positions = open.iter().flat_map(|&before| successors(board, before)).collect();
        let others: Vec<Address> = all_after.into_iter().filter(|after| is_picked(after, odds)).collect();
        let (with_move, without): (Positions, Positions) = open.iter().copied().partition(|&before| {
            successors(board, before).iter().any(|after| is_picked(after, odds))
        });
        for kernel in Kernel::available() {
            let [wins, still_open] = sweep(kernel, &layout, Goal::Wins, &open, &others);
            prop_assert!(wins == with_move && still_open == without, "wins differ with {kernel}");
            let [losses, _] = sweep(kernel, &layout, Goal::Losses, &open, &others);
            prop_assert!(losses == without, "losses differ with {kernel}");
        }
    }

    #[test]
    fn ply_1_leaves_open_what_the_plain_rules_do((board, address) in any_address()) {
        let slice = Slice { layer: address.layer, blocks: address.block()..address.block() + 1 };
        let undecided: Positions = block_of(address).filter(|at| at.position(board).immediate_value().is_none()).collect();
        for kernel in Kernel::available() {
            let mut out = vec![0; parcel_room(largest_parcel())];
            let written = kernel.run(Reopen { slice: slice.clone(), history: &[], out: &mut out });
            prop_assert!(positions_in(kernel, &slice, &out[..written.length]) == undecided, "{kernel}");
        }
    }

    #[test]
    fn any_bytes_read_as_some_parcel((_, address) in any_address(), bytes: Vec<u8>) {
        let slice = Slice { layer: address.layer, blocks: address.block()..address.block() + 1 };
        let portable = positions_in(Kernel::Portable, &slice, &bytes);
        prop_assert!(positions_in(Kernel::fastest(), &slice, &bytes) == portable);
    }
}
