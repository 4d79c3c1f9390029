//! A *view* is a neighbouring layer unpacked for random access, with a symmetry applied so that
//! it is seen from the side that moves in this ply.
//!
//! A view lives in a run of cells: a head for each block, then the blocks that are not empty.

use bytemuck::{Pod, Zeroable};

use super::block::{Block, ORDER_LIMIT, OrderSet};
use super::edges::{Edge, SOURCE_LIMIT};
use super::parcel::ParcelReader;
use super::reorder::Reorder;
use super::simd::{Job, Simd};
use super::threats::Threats;
use crate::index::{Cell, MAX_ORDERS, Orders, Slice, Symmetry};

/// Finds the cells of one block. Heads stay in the order of the bundles.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
struct Head {
    present: OrderSet,
    /// Where the block starts among the view's cells, if it is not empty.
    start: u64,
    padding: u64,
}

/// A block starts with a byte for each order, the place of its cell among those that follow. The
/// first of them is empty, and stands for all that are absent.
const SLOT_CELLS: usize = MAX_ORDERS.div_ceil(size_of::<Cell>());

/// Spare cells after a view, so that indexing a block by any slot needs no bounds check.
const OVERHANG: usize = SLOT_CELLS + 256;

/// How much a view, or a part of one, holds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ViewShape {
    pub blocks: usize,
    pub cells: usize,
}

impl ViewShape {
    /// The room it takes, counted in cells.
    pub fn room(self) -> usize {
        self.blocks + self.bodies() + OVERHANG
    }

    fn bodies(self) -> usize {
        self.blocks.min(self.cells) * (SLOT_CELLS + 1) + self.cells
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct View<'a> {
    heads: &'a [Head],
    cells: &'a [Cell],
}

impl<'a> View<'a> {
    /// The view that was built in this memory.
    pub fn new(memory: &'a [Cell], shape: ViewShape) -> View<'a> {
        let (heads, cells) = memory.split_at(shape.blocks);
        View { heads: bytemuck::cast_slice(heads), cells }
    }
}

/// The views that a pass reads, by the slot of their source. The others are empty.
#[derive(Clone, Copy, Default)]
pub(crate) struct Views<'a>(pub [View<'a>; SOURCE_LIMIT]);

impl<'a> Views<'a> {
    /// The block at the far end of an edge.
    #[inline(always)]
    pub(super) fn block(&self, edge: Edge) -> ViewBlock<'a> {
        let view = &self.0[usize::from(edge.slot) % SOURCE_LIMIT];
        let head = view.heads.get(edge.block as usize).unwrap_or(ViewBlock::EMPTY.head);
        ViewBlock { head, view_cells: view.cells }
    }
}

#[derive(Clone, Copy)]
pub(super) struct ViewBlock<'a> {
    head: &'a Head,
    view_cells: &'a [Cell],
}

impl<'a> ViewBlock<'a> {
    pub const EMPTY: ViewBlock<'static> = ViewBlock {
        head: &Head { present: OrderSet::EMPTY, start: 0, padding: 0 },
        view_cells: &[],
    };

    #[inline(always)]
    pub fn present(self) -> OrderSet {
        self.head.present
    }

    /// For a block that is not empty: by order, the place of its cell, 0 if absent; and the cells.
    /// Both run on past the block's end.
    #[inline(always)]
    pub fn body(self) -> (&'a [u8; ORDER_LIMIT], &'a [Cell; 256]) {
        let body: &[Cell; OVERHANG] =
            self.view_cells[self.head.start as usize..].first_chunk().expect("see OVERHANG");
        let slots = bytemuck::cast_slice(body).first_chunk();
        slots.zip(body.last_chunk()).expect("see OVERHANG")
    }
}

/// The memory of a view that is still to be filled.
pub(crate) struct ViewPart<'a> {
    heads: &'a mut [Head],
    cells: &'a mut [Cell],
    /// Where `cells` starts among the view's cells.
    offset: usize,
}

impl<'a> ViewPart<'a> {
    pub fn whole(memory: &'a mut [Cell], shape: ViewShape) -> ViewPart<'a> {
        let (heads, cells) = memory.split_at_mut(shape.blocks);
        ViewPart { heads: bytemuck::cast_slice_mut(heads), cells, offset: 0 }
    }

    /// Splits off the memory for the next slice, so that slices can be filled in parallel.
    pub fn take(&mut self, shape: ViewShape) -> ViewPart<'a> {
        let (heads, later_heads) = std::mem::take(&mut self.heads).split_at_mut(shape.blocks);
        let (cells, later_cells) = std::mem::take(&mut self.cells).split_at_mut(shape.bodies());
        let offset = self.offset;
        *self = ViewPart { heads: later_heads, cells: later_cells, offset: offset + cells.len() };
        ViewPart { heads, cells, offset }
    }
}

/// Fills one slice's part of a view.
pub(crate) struct BuildView<'a> {
    pub slice: Slice,
    pub symmetry: Symmetry,
    pub parcel: &'a [u8],
    /// Leaves out the positions in which the lion can be captured, since play ends there.
    pub is_in_play_only: bool,
    pub part: ViewPart<'a>,
}

impl Job for BuildView<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let ViewPart { heads, cells, offset } = self.part;
        let mut reader = ParcelReader::new(self.parcel);
        let mut block = Block::new();
        let mut used = 0;
        for (head, occupied) in heads.iter_mut().zip(self.slice.occupancies()) {
            reader.read(simd, &mut block);
            if self.is_in_play_only && !block.present.is_empty() {
                keep_in_play(simd, &self.slice, occupied, &mut block);
            }
            if block.present.is_empty() {
                head.present = OrderSet::EMPTY;
                continue;
            }
            let reorder = Reorder::new(self.symmetry, occupied);
            let body = &mut cells[used..=used + SLOT_CELLS + block.present.len()];
            body[..=SLOT_CELLS].fill(Cell::EMPTY);
            let (slots, cells) = body.split_at_mut(SLOT_CELLS);
            let slots: &mut [u8] = bytemuck::cast_slice_mut(slots);
            let mut present = OrderSet::EMPTY;
            for (slot, order) in (1..).zip(block.present) {
                let (image, bits) = reorder.apply(simd, order, &block.cells[order]);
                cells[usize::from(slot)] = simd.store(bits);
                slots[image] = slot;
                present.toggle_if(image, true);
            }
            (head.present, head.start) = (present, (offset + used) as u64);
            used += body.len();
        }
    }
}

#[inline(always)]
fn keep_in_play<S: Simd>(simd: S, slice: &Slice, occupied: u32, block: &mut Block) {
    let threats = Threats::new(slice.variant, slice.layer.lions, occupied);
    let orders = Orders::of(slice.layer.pieces);
    for order in block.present {
        let in_play = block.cells[order] & threats.lion_is_safe(&orders.list[order]);
        block.shrink(simd, order, simd.load(&in_play));
    }
}
