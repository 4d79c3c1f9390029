//! The naive encoding of 4x3, in which each piece has a digit of its own.

use crate::error::{Error, Result};
use crate::rules::{Board, Kind, Piece, Position, Side, Square};

/// The digits' radices, most significant first: the lions, the giraffes, the elephants, the chicks.
const RADICES: [u64; 8] = [12, 11, 22, 22, 22, 22, 44, 44];

/// The number of codes.
pub const CODES: u64 = 12 * 11 * 22u64.pow(4) * 44u64.pow(2);

/// The position that a code stands for, or `None` if the code puts two pieces on one square.
pub fn decode(code: u64) -> Result<Option<Position>> {
    if code >= CODES {
        return Err(Error::InvalidArgument(format!(
            "naive codes run from 0 to {}, not to {code}",
            CODES - 1
        )));
    }
    let (mut digits, mut rest) = ([0; 8], code);
    for (digit, radix) in digits.iter_mut().zip(RADICES).rev() {
        (*digit, rest) = ((rest % radix) as u8, rest / radix);
    }
    let skipping = |nth: u8, taken: u8| nth + u8::from(nth >= taken);
    let (sente, gote) = (digits[0], skipping(digits[1], digits[0]));
    let free = |nth: u8| Square(skipping(skipping(nth, sente.min(gote)), sente.max(gote)));
    let sides = [Side::Sente, Side::Gote];
    let mut pieces = vec![
        (Some(Square(sente)), Piece { side: Side::Sente, kind: Kind::Lion }),
        (Some(Square(gote)), Piece { side: Side::Gote, kind: Kind::Lion }),
    ];
    for (&digit, kind) in
        digits[2..6].iter().zip([Kind::Giraffe, Kind::Giraffe, Kind::Elephant, Kind::Elephant])
    {
        pieces.push(match digit {
            0..20 => (Some(free(digit % 10)), Piece { side: sides[usize::from(digit / 10)], kind }),
            _ => (None, Piece { side: sides[usize::from(digit - 20)], kind }),
        });
    }
    for &digit in &digits[6..] {
        let side = sides[usize::from(digit / 22)];
        let (square, kind) = match digit % 22 {
            nth @ 0..9 => {
                (Some(Square(if side == Side::Sente { nth + 3 } else { nth })), Kind::Chick)
            }
            nth @ 9..21 => (Some(Square(nth - 9)), Kind::Hen),
            _ => (None, Kind::Chick),
        };
        pieces.push((square, Piece { side, kind }));
    }
    let on_board = pieces.iter().filter_map(|&(square, piece)| Some((square?, piece)));
    let in_hand = pieces.iter().filter(|(square, _)| square.is_none()).map(|&(_, piece)| piece);
    Ok(Position::new(Board::STANDARD, Side::Sente, on_board, in_hand).ok())
}
