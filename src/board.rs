//! The size of a board. Errors name it, so it lies below them; `rules` has its geometry.

use std::fmt;

/// A board of three files and three to eight ranks, written `4x3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Board {
    pub(crate) ranks: u8,
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}x3", self.ranks))
    }
}
