//! Finds a strand's open positions.

use super::transpose::lanes_by_cell;
use super::{LANES, STRAND_CELLS, Strand, bytewise, grade};
use crate::index::Cell;
use crate::kernel::simd::{Job, Simd};

/// For each cell, gives the stored lanes that no ply up to `last` decided.
pub(crate) struct OpenAfter<'a> {
    pub strand: &'a Strand,
    pub last: u16,
}

impl Job for OpenAfter<'_> {
    type Output = [Cell; STRAND_CELLS];

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        // Distances grow towards the draw from both sides.
        let decided = |plies: u16| (plies / 2).min(grade::FAR / 2) as u8;
        let (least, most) = (1 + decided(self.last), !decided(self.last.saturating_sub(1)));
        let mut cells = [0; LANES];
        for (cells, row) in cells.iter_mut().zip(self.strand.rows.iter()) {
            let open = bytewise(row, row, |grade, _| (least <= grade && grade <= most).into());
            *cells = simd.nonzero_bytes(simd.load(&open));
        }
        for &([lane, cell], distance) in &self.strand.far {
            cells[usize::from(lane)] |= u32::from(distance > self.last) << cell;
        }
        lanes_by_cell(&cells)
    }
}
