//! The reachable positions of one slice, and their values.

use crate::error::Result;
use crate::index::{Address, Cell, Orders, Slice, Symmetry};
use crate::kernel::Threats;
use crate::rules::{Board, Value};
use crate::table::{Table, blocks_per_bundle};

pub(crate) struct ReachedSlice {
    pub slice: Slice,
    pub(super) board: Board,
    /// A cell for each block and order. With both lions on file b, they hold both mirror images.
    pub(super) cells: Vec<Cell>,
}

impl ReachedSlice {
    /// Whether an address within this slice is reachable.
    pub fn contains(&self, address: &Address) -> bool {
        self.cell(address).contains(address.lane)
    }

    /// The reachable lanes of an address's cell, with only one of each pair of mirror images.
    pub fn merged(&self, address: &Address) -> Cell {
        let lanes = self.cell(address);
        if self.slice.layer.lions.weight() == 2 {
            return lanes;
        }
        let image =
            Symmetry { board: self.board, turn: false, mirror: true }.map_squares(address.occupied);
        if image != address.occupied {
            return if address.occupied < image { lanes } else { Cell::EMPTY };
        }
        Cell::of(|lane| {
            let mirrored = || {
                Address::as_it_stands(&Address { lane, ..*address }.position(self.board).mirrored())
            };
            lanes.contains(lane)
                && mirrored()
                    .is_some_and(|image| (address.order, lane) <= (image.order, image.lane))
        })
    }

    /// Visits the positions that the rules alone decide, mirror images merged, a cell at a time:
    /// its address at lane 0, some lanes, and their value.
    pub fn for_each_immediate(&self, mut visit: impl FnMut(Address, Cell, Value)) {
        let layer = self.slice.layer;
        for occupied in self.slice.occupancies() {
            let threats = (!layer.lions.touch()).then(|| Threats::new(layer.lions, occupied));
            for (number, order) in Orders::of(layer.pieces).list.iter().enumerate() {
                let address = Address { layer, occupied, order: number, lane: 0 };
                let lanes = self.merged(&address);
                match &threats {
                    None => visit(address, lanes, Value::Win(1)),
                    Some(threats) if layer.lions.decide_alone(self.board) => {
                        visit(address, lanes & !threats.lion_is_safe(order), Value::Win(1));
                        visit(address, lanes & threats.lion_is_safe(order), Value::Loss(0));
                    }
                    Some(threats) => {
                        visit(address, lanes & !threats.undecided(order), Value::Win(1))
                    }
                }
            }
        }
    }

    /// Visits the other positions, whose values the table stores, mirror images merged.
    pub fn for_each_stored(
        &self,
        table: &Table,
        mut visit: impl FnMut(Address, Value),
    ) -> Result<()> {
        let Slice { layer, blocks } = &self.slice;
        for chunk in layer.chunks().filter(|_| !layer.lions.decide_alone(self.board)) {
            let (file, sets) = (table.chunk(chunk)?, blocks_per_bundle(chunk.hand));
            for number in blocks.start / sets..blocks.end.div_ceil(sets) {
                let bundle = file.bundle(number)?;
                let mut distances = bundle.distances();
                for (address, stored) in bundle.cells() {
                    let reached = self.merged(&address);
                    for (lane, distance) in stored.lanes().zip(&mut distances) {
                        if reached.contains(lane) {
                            visit(Address { lane, ..address }, Value::decided_at(distance));
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn cell(&self, address: &Address) -> Cell {
        let orders = Orders::of(self.slice.layer.pieces).list.len();
        self.cells[(address.block() - self.slice.blocks.start) as usize * orders + address.order]
    }
}
