//! A *view* is a neighbouring layer unpacked for random access, with a symmetry applied so that
//! it is seen from the side that moves in this ply.
//!
//! A view lives in a run of cells: a head for each block, then the blocks that are not empty, in one
//! of three [`Form`]s.

use bytemuck::{Pod, Zeroable};

use super::block::ORDER_LIMIT;
use super::edges::{Edge, SOURCE_LIMIT};
use crate::index::Cell;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Form {
    /// A cell for every order.
    Dense,
    /// The cells that are not empty, and apart from them a byte for each that names its order.
    #[default]
    Sparse,
    /// For a view of which few cells will be read. A block has two bytes for each order, 0 or where
    /// its *stub* lies: the cell's byte map, the number of its relabelling, and its packed bytes.
    /// This takes a quarter of the room, and leaves the unpacking to the reader.
    Packed,
}

/// Where a block lies among a view's cells or, if it is packed, its bytes.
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
    /// The length of their parcels.
    pub length: usize,
    pub form: Form,
}

impl ViewShape {
    /// The room it takes, counted in cells. The spare ones at the end let any order index a
    /// block without a bounds check.
    pub fn room(self) -> usize {
        self.head_room() + self.byte_room() + self.stored_cells() + ORDER_LIMIT
    }

    fn head_room(self) -> usize {
        (self.blocks * size_of::<Head>()).div_ceil(size_of::<Cell>())
    }

    fn byte_room(self) -> usize {
        self.stored_bytes().div_ceil(size_of::<Cell>())
    }

    fn stored_bytes(self) -> usize {
        match self.form {
            Form::Dense => 0,
            Form::Sparse => self.cells,
            // A stub's bytes are copied as a whole cell, and then trimmed.
            Form::Packed => {
                self.most_blocks() * (2 * self.orders + size_of::<Cell>())
                    + self.cells
                    + self.length
            }
        }
    }

    fn stored_cells(self) -> usize {
        match self.form {
            Form::Dense => self.most_blocks() * self.orders,
            Form::Sparse => self.cells,
            Form::Packed => 0,
        }
    }

    /// The most that are not empty.
    fn most_blocks(self) -> usize {
        self.blocks.min(self.cells)
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct View<'a> {
    heads: &'a [Head],
    /// They run on over the cells.
    bytes: &'a [u8],
    cells: &'a [Cell],
    form: Form,
}

/// The cells of one block of a view.
pub(super) enum ViewBlock<'a> {
    /// By order. They run on past the block's end.
    Dense(&'a [Cell; ORDER_LIMIT]),
    Sparse {
        orders: &'a [u8],
        cells: &'a [Cell],
    },
    /// The block's bytes, and all after them.
    Packed(&'a [u8]),
}

/// A cell of a packed view, and anything after its bytes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Stub {
    pub byte_map: [u8; 4],
    pub relabelling: u8,
    pub bytes: [u8; size_of::<Cell>()],
}

impl Stub {
    pub const EMPTY: Stub = Stub { byte_map: [0; _], relabelling: 0, bytes: [0; _] };

    /// Its length without its packed bytes.
    pub const FRONT: usize = size_of::<Stub>() - size_of::<Cell>();

    /// The two bytes that say where an order's stub lies in a packed block.
    #[inline(always)]
    pub fn pointer(block: &[u8], order: usize) -> &[u8; 2] {
        &block.as_chunks().0[order]
    }

    /// The stub of an order in a packed block, and whether it has one.
    #[inline(always)]
    pub fn find(block: &[u8], order: usize) -> (&Stub, bool) {
        let start = usize::from(u16::from_le_bytes(*Stub::pointer(block, order)));
        (bytemuck::from_bytes(&block[start..][..size_of::<Stub>()]), start != 0)
    }
}

impl<'a> View<'a> {
    /// The view that was built in this memory.
    pub fn new(memory: &'a [Cell], shape: ViewShape) -> View<'a> {
        let (heads, rest) = memory.split_at(shape.head_room());
        let (heads, bytes) = (bytemuck::cast_slice(heads), bytemuck::cast_slice(rest));
        View { heads, bytes, cells: &rest[shape.byte_room()..], form: shape.form }
    }

    /// Where a sparse block's orders start, for fetching them early.
    #[inline(always)]
    pub(super) fn first_byte(&self, head: Head) -> &'a u8 {
        self.bytes.get(head.start as usize).unwrap_or(&0)
    }

    /// A block that is not empty.
    #[inline(always)]
    pub(super) fn block(&self, Head { start, length }: Head) -> ViewBlock<'a> {
        let (start, length) = (start as usize, length as usize);
        match self.form {
            Form::Dense => {
                ViewBlock::Dense(self.cells[start..].first_chunk().expect("see ViewShape::room"))
            }
            Form::Sparse => ViewBlock::Sparse {
                orders: &self.bytes[start..][..length],
                cells: &self.cells[start..][..length],
            },
            Form::Packed => ViewBlock::Packed(&self.bytes[start..]),
        }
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
    pub(super) bytes: &'a mut [u8],
    pub(super) cells: &'a mut [Cell],
    /// What the heads of its blocks count from.
    pub(super) offset: usize,
    pub(super) shape: ViewShape,
}

impl<'a> ViewPart<'a> {
    pub fn whole(memory: &'a mut [Cell], shape: ViewShape) -> ViewPart<'a> {
        let (heads, rest) = memory.split_at_mut(shape.head_room());
        let (bytes, cells) = rest.split_at_mut(shape.byte_room());
        let (heads, bytes) = (bytemuck::cast_slice_mut(heads), bytemuck::cast_slice_mut(bytes));
        ViewPart { heads, bytes, cells, offset: 0, shape }
    }

    /// Splits off the memory for the next slice, so that slices can be filled in parallel.
    pub fn take(&mut self, blocks: usize, cells: usize, length: usize) -> ViewPart<'a> {
        const FITS: &str = "the view's shape is the sum of its slices'";
        let shape = ViewShape { blocks, cells, length, ..self.shape };
        let part = ViewPart {
            heads: self.heads.split_off_mut(..blocks).expect(FITS),
            bytes: self.bytes.split_off_mut(..shape.stored_bytes()).expect(FITS),
            cells: self.cells.split_off_mut(..shape.stored_cells()).expect(FITS),
            offset: self.offset,
            shape,
        };
        self.offset += if shape.form == Form::Packed { part.bytes.len() } else { part.cells.len() };
        part
    }
}
