//! A *view* is a neighbouring layer unpacked for random access, with a symmetry applied so that
//! it is seen from the side that moves in this ply.
//!
//! A view lives in a run of cells: a head for each block, then the blocks that are not empty. In a
//! *dense* view each of those has a cell for every order. A *sparse* view has only the cells that
//! are not empty, and before them a byte for each that names its order.

use bytemuck::{Pod, Zeroable};

use super::block::ORDER_LIMIT;
use super::edges::{Edge, SOURCE_LIMIT};
use crate::index::Cell;

/// Where a block lies among a view's cells.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Head {
    pub start: u32,
    pub length: u32,
}

/// How much a view, or a part of one, holds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ViewShape {
    pub blocks: usize,
    /// The orders of a block.
    pub orders: usize,
    /// The cells that are not empty.
    pub cells: usize,
    pub is_dense: bool,
}

impl ViewShape {
    /// The room it takes, counted in cells. The spare ones at the end let any order index a dense
    /// block without a bounds check.
    pub fn room(self) -> usize {
        self.head_room() + self.order_room() + self.stored_cells() + ORDER_LIMIT
    }

    fn head_room(self) -> usize {
        (self.blocks * size_of::<Head>()).div_ceil(size_of::<Cell>())
    }

    fn order_room(self) -> usize {
        self.named_orders().div_ceil(size_of::<Cell>())
    }

    fn named_orders(self) -> usize {
        if self.is_dense { 0 } else { self.cells }
    }

    fn stored_cells(self) -> usize {
        if self.is_dense { self.blocks.min(self.cells) * self.orders } else { self.cells }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct View<'a> {
    heads: &'a [Head],
    /// Empty in a dense view.
    orders: &'a [u8],
    cells: &'a [Cell],
}

/// The cells of one block of a view.
pub(super) enum ViewBlock<'a> {
    /// By order. They run on past the block's end.
    Dense(&'a [Cell; ORDER_LIMIT]),
    Sparse {
        orders: &'a [u8],
        cells: &'a [Cell],
    },
}

impl<'a> View<'a> {
    /// The view that was built in this memory.
    pub fn new(memory: &'a [Cell], shape: ViewShape) -> View<'a> {
        let (heads, rest) = memory.split_at(shape.head_room());
        let (orders, cells) = rest.split_at(shape.order_room());
        View { heads: bytemuck::cast_slice(heads), orders: bytemuck::cast_slice(orders), cells }
    }

    /// A block that is not empty.
    #[inline(always)]
    pub(super) fn block(&self, Head { start, length }: Head) -> ViewBlock<'a> {
        let (start, length) = (start as usize, length as usize);
        let cells = &self.cells[start..];
        if self.orders.is_empty() {
            return ViewBlock::Dense(cells.first_chunk().expect("see ViewShape::room"));
        }
        ViewBlock::Sparse { orders: &self.orders[start..][..length], cells: &cells[..length] }
    }
}

/// The views that a pass reads, by the slot of their source. The others are empty.
#[derive(Clone, Copy, Default)]
pub(crate) struct Views<'a>(pub [View<'a>; SOURCE_LIMIT]);

impl<'a> Views<'a> {
    /// The view at the far end of an edge.
    #[inline(always)]
    pub(super) fn of(&self, edge: Edge) -> &View<'a> {
        &self.0[usize::from(edge.slot) % SOURCE_LIMIT]
    }

    #[inline(always)]
    pub(super) fn head(&self, edge: Edge) -> Head {
        self.of(edge).heads.get(edge.block as usize).copied().unwrap_or_default()
    }
}

/// The memory of a view that is still to be filled.
#[derive(Default)]
pub(crate) struct ViewPart<'a> {
    pub(super) heads: &'a mut [Head],
    pub(super) orders: &'a mut [u8],
    pub(super) cells: &'a mut [Cell],
    /// Where `cells` starts among the view's cells.
    pub(super) offset: usize,
    pub(super) shape: ViewShape,
}

impl<'a> ViewPart<'a> {
    pub fn whole(memory: &'a mut [Cell], shape: ViewShape) -> ViewPart<'a> {
        let (heads, rest) = memory.split_at_mut(shape.head_room());
        let (orders, cells) = rest.split_at_mut(shape.order_room());
        let (heads, orders) = (bytemuck::cast_slice_mut(heads), bytemuck::cast_slice_mut(orders));
        ViewPart { heads, orders, cells, offset: 0, shape }
    }

    /// Splits off the memory for the next slice, so that slices can be filled in parallel.
    pub fn take(&mut self, blocks: usize, cells: usize) -> ViewPart<'a> {
        const FITS: &str = "the view's shape is the sum of its slices'";
        let shape = ViewShape { blocks, cells, ..self.shape };
        let part = ViewPart {
            heads: self.heads.split_off_mut(..blocks).expect(FITS),
            orders: self.orders.split_off_mut(..shape.named_orders()).expect(FITS),
            cells: self.cells.split_off_mut(..shape.stored_cells()).expect(FITS),
            offset: self.offset,
            shape,
        };
        self.offset += part.cells.len();
        part
    }
}
