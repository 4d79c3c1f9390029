//! Cuts a ply into loads whose views fit the window.

use std::collections::{HashMap, HashSet};

use super::Shelves;
use crate::index::{Layer, Layout, Orders, Symmetry};
use crate::kernel::{Form, Neighbourhood, ViewShape};

/// When the frontier has more than one cell for so many open ones, checking every open position
/// for a loss is cheaper than first finding the frontier's predecessors.
const OPEN_CELLS_PER_FRONTIER_CELL: u64 = 4;

/// With so many for each, so few open cells are read that they are best left packed until then.
const OPEN_CELLS_TO_PACK: u64 = 12;

/// Which open positions a ply finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    Wins,
    Losses,
    Reached,
}

/// Which shelf a view shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Frontier,
    Open,
}

impl Role {
    /// The share of a layer's cells from which its view is dense. The open positions are mostly
    /// asked for by a few candidates, which only a dense view can answer directly.
    fn dense_from_percent(self) -> u64 {
        match self {
            Role::Frontier => 50,
            Role::Open => 6,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ViewKey {
    pub role: Role,
    pub layer: Layer,
    pub symmetry: Symmetry,
}

/// A view, and the slot in which a pass expects it.
#[derive(Clone, Copy)]
pub(super) struct Need {
    pub key: ViewKey,
    pub shape: ViewShape,
    pub slot: usize,
}

/// One pass over one layer.
pub(super) struct Pass {
    /// An index into the scheduler's layers.
    pub layer: usize,
    pub needs: Vec<Need>,
    pub reads_frontier: bool,
    pub is_first: bool,
    pub is_last: bool,
}

impl Pass {
    /// Whether it starts from a frontier that lies nowhere near.
    pub fn finds_nothing(&self) -> bool {
        self.reads_frontier && self.needs.is_empty()
    }
}

#[derive(Default)]
pub(super) struct Load {
    /// Each view that the passes need, once.
    pub views: Vec<Need>,
    pub passes: Vec<Pass>,
}

/// The loads of a ply, for a window of `capacity` cells. Layers keep their order, so the history
/// is the same for every budget.
pub(super) fn plan(
    layout: &Layout,
    layers: &[(Layer, Neighbourhood)],
    goal: Goal,
    shelves: &Shelves,
    capacity: usize,
    groups_per_load: usize,
) -> Vec<Load> {
    let packs = is_frontier_below(shelves, OPEN_CELLS_TO_PACK);
    let shape = |role, layer: Layer| {
        let (blocks, orders) =
            (layout.blocks(layer.pieces) as usize, Orders::of(layer.pieces).list.len());
        let (shelf, slices) = (shelves.source(role), layout.slices_of(layer));
        let cells: usize = slices.clone().map(|slice| shelf.cells(slice)).sum();
        let form = match role {
            Role::Open if packs => Form::Packed,
            _ if cells as u64 * 100 >= (blocks * orders) as u64 * role.dense_from_percent() => {
                Form::Dense
            }
            _ => Form::Sparse,
        };
        ViewShape {
            blocks,
            orders,
            cells,
            length: slices.map(|slice| shelf.length(slice)).sum(),
            form,
        }
    };
    let shapes: HashMap<Layer, [ViewShape; 2]> = layout
        .layers()
        .map(|layer| (layer, [Role::Frontier, Role::Open].map(|role| shape(role, layer))))
        .collect();
    let narrows = narrows(shelves);

    let mut groups = 0;
    let mut loads = Loads { capacity, ..Loads::default() };
    for (index, (_, neighbourhood)) in layers.iter().enumerate() {
        let needs = |role: Role| -> Vec<Need> {
            let all = neighbourhood.sources().iter().map(|source| Need {
                key: ViewKey { role, layer: source.layer, symmetry: source.symmetry },
                shape: shapes[&source.layer][role as usize],
                slot: source.slot,
            });
            all.filter(|need| need.shape.cells > 0).collect()
        };
        let mut wanted = needs(Role::Frontier);
        let reads_frontier = goal != Goal::Losses || (narrows && room(&wanted) <= capacity);
        if !reads_frontier {
            wanted.clear();
        }
        if goal == Goal::Losses && !(reads_frontier && wanted.is_empty()) {
            wanted.extend(needs(Role::Open));
        }
        let passes =
            crate::storage::batches(wanted.len(), capacity, |need| wanted[need].shape.room());
        let count = passes.len().max(1);
        for pass in 0..count {
            loads.add(Pass {
                layer: index,
                needs: passes.get(pass).map_or(Vec::new(), |needs| wanted[needs.clone()].to_vec()),
                reads_frontier: reads_frontier && (goal != Goal::Losses || pass == 0),
                is_first: pass == 0,
                is_last: pass + 1 == count,
            });
        }
        // Layers with different waiting lions share no source. Ending the load here spares moving
        // views around within the window.
        if layers.get(index + 1).is_some_and(|(_, next)| next.waiter() != neighbourhood.waiter()) {
            groups += 1;
            loads.is_open &= groups % groups_per_load != 0;
        }
    }
    loads.list
}

/// Whether a search for losses starts from the frontier. Without one, as in ply 2, it must check
/// every position.
pub(super) fn narrows(shelves: &Shelves) -> bool {
    is_frontier_below(shelves, OPEN_CELLS_PER_FRONTIER_CELL)
}

/// Whether there is a frontier, with less than one cell for so many open ones.
fn is_frontier_below(shelves: &Shelves, open_cells: u64) -> bool {
    let most = shelves.open.total_cells() / open_cells;
    (1..most).contains(&shelves.frontier.total_cells())
}

fn room<'a>(needs: impl IntoIterator<Item = &'a Need>) -> usize {
    needs.into_iter().map(|need| need.shape.room()).sum()
}

/// Adds each pass to the last load for as long as that fits.
#[derive(Default)]
struct Loads {
    list: Vec<Load>,
    capacity: usize,
    /// The last load's views, and the room they take.
    keys: HashSet<ViewKey>,
    used: usize,
    is_open: bool,
}

impl Loads {
    fn add(&mut self, pass: Pass) {
        let extra = room(pass.needs.iter().filter(|need| !self.keys.contains(&need.key)));
        if !self.is_open || self.used + extra > self.capacity {
            self.list.push(Load::default());
            self.keys.clear();
            self.used = 0;
        }
        // The next pass over a layer reads what this one writes, so must wait for another load.
        self.is_open = pass.is_last;
        let last = self.list.len() - 1;
        for need in pass.needs.iter().filter(|need| self.keys.insert(need.key)) {
            self.list[last].views.push(*need);
            self.used += need.shape.room();
        }
        self.list[last].passes.push(pass);
    }
}
