//! Lion pairs, and the symmetries that relate them.

use std::fmt;

use crate::rules::{Board, Kind, Piece, Side, Square, squares_in};

/// Where the two lions stand, with the mover playing up the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Lions {
    pub mover: Square,
    pub waiter: Square,
}

impl Lions {
    /// One of each pair of mirror images. Those that share a waiting lion come together, because
    /// a ply never moves it.
    pub fn canonical(board: Board) -> impl Iterator<Item = Lions> {
        let with_waiter = move |waiter| board.squares().map(move |mover| Lions { mover, waiter });
        board.squares().flat_map(with_waiter).filter(|l| l.mover != l.waiter && !l.needs_mirror())
    }

    /// Whether the rules decide every position here: the lions touch, or one is on its far rank.
    pub fn decide_alone(self, board: Board) -> bool {
        self.touch()
            || self.mover.rank() == board.far_rank(Side::Sente)
            || self.waiter.rank() == board.far_rank(Side::Gote)
    }

    pub fn touch(self) -> bool {
        Piece { side: Side::Sente, kind: Kind::Lion }.reaches(self.mover, self.waiter)
    }

    /// Whether it is the mirror image that is kept.
    pub fn needs_mirror(self) -> bool {
        (self.waiter.file(), self.mover.file()) > (1, 1)
    }

    /// How many placements this one stands for. With both lions on file b it is its own mirror
    /// image, and holds both images of each position.
    pub fn weight(self) -> u64 {
        if self.mover.file() == 1 && self.waiter.file() == 1 { 1 } else { 2 }
    }

    /// The canonical image of this placement, after a half turn if `turn`, and the way there.
    pub fn image(self, board: Board, turn: bool) -> (Lions, Symmetry) {
        let mirror = Symmetry { board, turn, mirror: false }.map_lions(self).needs_mirror();
        let symmetry = Symmetry { board, turn, mirror };
        (symmetry.map_lions(self), symmetry)
    }

    pub fn mask(self) -> u32 {
        self.mover.bit() | self.waiter.bit()
    }

    /// Renumbers a set of squares so that the lions' squares are skipped.
    #[inline(always)]
    pub fn squeeze(self, squares: u32) -> u32 {
        let skip = |set: u32, lion: Square| set & (lion.bit() - 1) | (set >> 1) & !(lion.bit() - 1);
        skip(skip(squares, self.mover.max(self.waiter)), self.mover.min(self.waiter))
    }

    /// The inverse of [`Lions::squeeze`].
    #[inline(always)]
    pub fn spread(self, set: u32) -> u32 {
        let open = |set: u32, lion: Square| set & (lion.bit() - 1) | (set & !(lion.bit() - 1)) << 1;
        open(open(set, self.mover.min(self.waiter)), self.mover.max(self.waiter))
    }
}

impl fmt::Display for Lions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.mover, self.waiter)
    }
}

/// A map of the board that keeps values. Each is its own inverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Symmetry {
    pub board: Board,
    /// A half turn, which also exchanges the mover and the waiting side.
    pub turn: bool,
    pub mirror: bool,
}

impl Symmetry {
    pub fn map(self, square: Square) -> Square {
        let square = if self.turn { self.board.flip(square) } else { square };
        if self.mirror { square.mirrored() } else { square }
    }

    pub fn map_squares(self, squares: u32) -> u32 {
        squares_in(squares).fold(0, |image, square| image | self.map(square).bit())
    }

    pub fn map_lions(self, lions: Lions) -> Lions {
        let (mover, waiter) = (self.map(lions.mover), self.map(lions.waiter));
        if self.turn { Lions { mover: waiter, waiter: mover } } else { Lions { mover, waiter } }
    }
}
