//! A strand's rows on the heap.

use std::ops::{Deref, DerefMut};

use super::Rows;
use crate::index::Cell;

/// As `Box<Rows>`, but aligned within a plain allocation. glibc cannot put an aligned block into the
/// gap that another left, so a cache of those would grow without bound.
#[derive(Debug)]
pub(super) struct HeapRows(Box<[u64]>);

const HAS_ROOM: &str = "a cell's worth is spare";

impl HeapRows {
    pub fn empty() -> HeapRows {
        HeapRows(vec![0; (size_of::<Rows>() + size_of::<Cell>()) / size_of::<u64>()].into())
    }
}

impl Deref for HeapRows {
    type Target = Rows;

    #[inline(always)]
    fn deref(&self) -> &Rows {
        bytemuck::pod_align_to(&self.0).1.first_chunk().expect(HAS_ROOM)
    }
}

impl DerefMut for HeapRows {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Rows {
        bytemuck::pod_align_to_mut(&mut self.0).1.first_chunk_mut().expect(HAS_ROOM)
    }
}

impl Clone for HeapRows {
    fn clone(&self) -> HeapRows {
        let mut copy = HeapRows::empty();
        *copy = **self;
        copy
    }
}

impl PartialEq for HeapRows {
    fn eq(&self, other: &HeapRows) -> bool {
        **self == **other
    }
}
