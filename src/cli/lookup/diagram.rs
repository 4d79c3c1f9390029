//! Draws a position as text.

use std::io::{self, Write};

use dobutsu_solver::{Kind, Piece, Position, Side, Square};

use dobutsu_solver::notation::Notation;

/// The coordinates and the letters are those of the notation.
pub fn draw(out: &mut dyn Write, position: &Position, notation: Notation) -> io::Result<()> {
    let last_rank = position.board().ranks() - 1;
    let label = |square: Square, index| {
        let name = match notation {
            // Plain digits, as in KIF's origins, keep the columns straight.
            Notation::Kif => format!("{}{}", 3 - square.file(), square.rank() + 1),
            _ => notation.square(position.board(), square),
        };
        name.chars().nth(index).unwrap_or(' ')
    };
    write!(out, "   ")?;
    position
        .board()
        .squares()
        .take(3)
        .try_for_each(|square| write!(out, " {}", label(square, 0)))?;
    writeln!(out, "\n  +-------+")?;
    for square in position.board().squares() {
        if square.file() == 0 {
            write!(out, "{} |", label(square, 1))?;
        }
        write!(out, " {}", position.piece_at(square).map_or('.', |piece| notation.letter(piece)))?;
        match (square.file(), square.rank()) {
            (2, 0) => writeln!(out, " |  {}", hand(position, Side::Gote, notation))?,
            (2, rank) if rank == last_rank => {
                writeln!(out, " |  {}", hand(position, Side::Sente, notation))?
            }
            (2, _) => writeln!(out, " |")?,
            _ => {}
        }
    }
    writeln!(out, "  +-------+")
}

fn hand(position: &Position, side: Side, notation: Notation) -> String {
    let letters = |kind| {
        notation
            .letter(Piece { side, kind })
            .to_string()
            .repeat(position.in_hand(side, kind).into())
    };
    let held: String = Kind::IN_HAND.into_iter().map(letters).collect();
    format!("{side}'s hand: {}", if held.is_empty() { "-" } else { &held })
}
