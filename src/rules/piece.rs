//! Sides and pieces.

use std::fmt;

/// A player. Sente moves first, and up the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Side {
    /// The first player, written in upper case.
    Sente,
    /// The second player, written in lower case.
    Gote,
}

impl Side {
    /// The other player.
    pub fn opponent(self) -> Side {
        match self {
            Side::Sente => Side::Gote,
            Side::Gote => Side::Sente,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Side::Sente => "Sente",
            Side::Gote => "Gote",
        })
    }
}

/// A kind of piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    /// Steps forward, and becomes a hen on moving to the far rank.
    Chick,
    /// Steps straight.
    Giraffe,
    /// Steps diagonally.
    Elephant,
    /// Steps any way but diagonally back.
    Hen,
    /// Steps any way.
    Lion,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Kind; 5] = [Kind::Chick, Kind::Giraffe, Kind::Elephant, Kind::Hen, Kind::Lion];

    /// The kinds that a hand can hold.
    pub const IN_HAND: [Kind; 3] = [Kind::Chick, Kind::Giraffe, Kind::Elephant];

    /// What the piece is once captured: a hen is a chick again.
    pub fn unpromoted(self) -> Kind {
        if self == Kind::Hen { Kind::Chick } else { self }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["chick", "giraffe", "elephant", "hen", "lion"][*self as usize])
    }
}

/// A piece and its owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// The owner.
    pub side: Side,
    /// What it is.
    pub kind: Kind,
}

const LETTERS: [char; 5] = ['C', 'G', 'E', 'R', 'L'];

impl Piece {
    /// The letter in a position string: `C`, `G`, `E`, `R` (hen) or `L`, in lower case for Gote.
    pub fn letter(self) -> char {
        let letter = LETTERS[self.kind as usize];
        if self.side == Side::Sente { letter } else { letter.to_ascii_lowercase() }
    }

    /// The piece that [`Piece::letter`] writes so.
    pub fn from_letter(letter: char) -> Option<Piece> {
        let kind = Kind::ALL[LETTERS.iter().position(|&l| l == letter.to_ascii_uppercase())?];
        let side = if letter.is_ascii_uppercase() { Side::Sente } else { Side::Gote };
        Some(Piece { side, kind })
    }
}
