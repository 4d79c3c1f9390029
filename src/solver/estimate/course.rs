//! How the solve of each board goes, under the normal rules.

use crate::index::Layout;

#[derive(Clone, Copy, Debug)]
pub(super) struct Course {
    /// One more than the longest game.
    pub plies: u16,
    /// Three quarters of the finding is done by this ply.
    pub busy_plies: f64,
    /// The share of the first open set's size that is left after the last ply. It grows with the
    /// draws, and is rounded up for the boards that have few.
    pub last_open: f64,
    /// The chunk files' bytes for each position that the rules leave undecided.
    pub table_bytes: f64,
}

/// From 3x3 on. The busy plies were measured on 4x3, 5x3, 7x3 and 8x3. The table's bytes on 8x3
/// are a guess, since its solve kept no table.
const COURSES: [Course; 6] = [
    Course { plies: 47, busy_plies: 15.0, last_open: 0.36, table_bytes: 0.32 },
    Course { plies: 174, busy_plies: 50.0, last_open: 0.36, table_bytes: 0.405 },
    Course { plies: 192, busy_plies: 64.0, last_open: 0.36, table_bytes: 0.45 },
    Course { plies: 244, busy_plies: 70.0, last_open: 0.36, table_bytes: 0.44 },
    Course { plies: 286, busy_plies: 76.0, last_open: 0.46, table_bytes: 0.43 },
    Course { plies: 321, busy_plies: 84.0, last_open: 0.46, table_bytes: 0.44 },
];

impl Course {
    pub fn of(layout: &Layout) -> Course {
        COURSES[usize::from(layout.board().ranks()) - 3]
    }
}
