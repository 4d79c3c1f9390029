//! A *view* is a neighbouring layer unpacked for random access, with a symmetry applied so that
//! it is seen from the side that moves in this ply.
//!
//! A view lives in a run of cells: a head for each block, then the cells that are not empty.

use bytemuck::{Pod, Zeroable};

use super::block::{Block, OrderSet};
use super::edges::{Edge, SOURCE_LIMIT};
use super::record::RecordReader;
use super::reorder::Reorder;
use super::simd::{Job, Simd};
use crate::index::{Cell, Slice, Symmetry};

const SLOTS: usize = 108;

/// Finds the cells of one block. Heads stay in the order of the stored blocks.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Head {
    pub present: OrderSet,
    /// Where the block's cells start. The first is empty, and stands for all that are absent.
    first: u32,
    /// By order, how far past `first` its cell is.
    slots: [u8; SLOTS],
}

const CELLS_PER_HEAD: usize = size_of::<Head>() / size_of::<Cell>();

/// How much a view, or a part of one, holds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ViewShape {
    pub blocks: usize,
    pub cells: usize,
}

impl ViewShape {
    /// The room it takes, counted in cells.
    pub fn room(self) -> usize {
        self.blocks * (CELLS_PER_HEAD + 1) + self.cells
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
        let (heads, cells) = memory.split_at(shape.blocks * CELLS_PER_HEAD);
        View { heads: bytemuck::cast_slice(heads), cells }
    }
}

/// The views that a pass reads, by [`Source::slot`](super::Source). The others are empty.
#[derive(Clone, Copy, Default)]
pub(crate) struct Views<'a>(pub [View<'a>; SOURCE_LIMIT]);

impl<'a> Views<'a> {
    /// The block at the far end of an edge, unless it is empty.
    #[inline(always)]
    pub(super) fn block(&self, edge: Edge) -> Option<ViewBlock<'a>> {
        let view = &self.0[usize::from(edge.slot) % SOURCE_LIMIT];
        let head = view.heads.get(edge.rank as usize).filter(|head| !head.present.is_empty())?;
        Some(ViewBlock { head, cells: &view.cells[head.first as usize..] })
    }
}

pub(super) struct ViewBlock<'a> {
    pub head: &'a Head,
    cells: &'a [Cell],
}

impl ViewBlock<'_> {
    #[inline(always)]
    pub fn cell(&self, order: usize) -> &Cell {
        &self.cells[usize::from(self.head.slots[order])]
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
        let (heads, cells) = memory.split_at_mut(shape.blocks * CELLS_PER_HEAD);
        ViewPart { heads: bytemuck::cast_slice_mut(heads), cells, offset: 0 }
    }

    /// Splits off the memory for the next slice, so that slices can be filled in parallel.
    pub fn take(&mut self, shape: ViewShape) -> ViewPart<'a> {
        let (heads, later_heads) = std::mem::take(&mut self.heads).split_at_mut(shape.blocks);
        let (cells, later_cells) =
            std::mem::take(&mut self.cells).split_at_mut(shape.blocks + shape.cells);
        let offset = self.offset;
        *self = ViewPart { heads: later_heads, cells: later_cells, offset: offset + cells.len() };
        ViewPart { heads, cells, offset }
    }
}

/// Fills one slice's part of a view.
pub(crate) struct BuildView<'a> {
    pub slice: Slice,
    pub symmetry: Symmetry,
    pub record: &'a [u8],
    pub part: ViewPart<'a>,
}

impl Job for BuildView<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let ViewPart { heads, cells, offset } = self.part;
        let mut reader = RecordReader::new(self.record);
        let mut block = Block::new();
        let mut used = 0;
        for (head, occupied) in heads.iter_mut().zip(self.slice.occupancies()) {
            reader.read(simd, &mut block);
            if block.present.is_empty() {
                head.present = OrderSet::EMPTY;
                continue;
            }
            let reorder = Reorder::new(self.symmetry, occupied);
            let cells = &mut cells[used..=used + block.present.len()];
            let mut present = OrderSet::EMPTY;
            head.slots = [0; SLOTS];
            cells[0] = Cell::EMPTY;
            for (slot, order) in (1..).zip(block.present) {
                let (image, bits) = reorder.apply(simd, order, &block.cells[order]);
                cells[usize::from(slot)] = simd.store(bits);
                head.slots[image] = slot;
                present.toggle_if(image, true);
            }
            (head.present, head.first) = (present, (offset + used) as u32);
            used += cells.len();
        }
    }
}
