//! SFEN and FEN. They share a board field, but `b` is Sente in the first and Gote in the second.

use std::iter::repeat_n;

use crate::{Board, Kind, Move, Piece, Position, Side, Square};

use super::Notation;
use super::text::quote;

const EXAMPLES: &str = "write S/gle/-c-/-C-/ELG/-, an SFEN such as `rkb/1p1/1P1/BKR b - 1`, a FEN \
                        such as `gle/1c1/1C1/ELG[] w - - 0 1`, or Tanaka's position file";

/// The order in which hands are written.
const HAND_ORDER: [Kind; 3] = [Kind::Giraffe, Kind::Elephant, Kind::Chick];

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Sfen,
    Fen,
}

/// A piece's letter in upper case, with `+` before a hen's.
pub(super) fn letter(kind: Kind, notation: Notation) -> &'static str {
    match notation {
        Notation::Lishogi | Notation::Kif => ["P", "R", "B", "+P", "K"][kind as usize],
        _ => ["C", "G", "E", "+C", "L"][kind as usize],
    }
}

/// The kind of an upper-case letter of lishogi's or Fairy-Stockfish's.
pub(super) fn kind(letter: char) -> Option<Kind> {
    match letter {
        'C' | 'P' => Some(Kind::Chick),
        'G' | 'R' => Some(Kind::Giraffe),
        'E' | 'B' => Some(Kind::Elephant),
        'H' => Some(Kind::Hen),
        'L' | 'K' => Some(Kind::Lion),
        _ => None,
    }
}

pub(super) fn write_sfen(position: &Position, notation: Notation) -> String {
    let mut hands = String::new();
    for side in [Side::Sente, Side::Gote] {
        for kind in HAND_ORDER {
            let letter = cased(Piece { side, kind }, notation);
            match position.in_hand(side, kind) {
                0 => {}
                1 => hands += &letter,
                count => hands += &format!("{count}{letter}"),
            }
        }
    }
    let turn = if position.turn() == Side::Sente { 'b' } else { 'w' };
    let hands = if hands.is_empty() { "-" } else { &hands };
    format!("{} {turn} {hands} 1", write_ranks(position, notation))
}

pub(super) fn write_fen(position: &Position) -> String {
    let mut hands = String::new();
    for side in [Side::Sente, Side::Gote] {
        let letter = |kind| cased(Piece { side, kind }, Notation::FairyFen);
        if position.lion(side.opponent()).is_none() {
            hands += &letter(Kind::Lion);
        }
        hands.extend(
            HAND_ORDER.map(|kind| letter(kind).repeat(position.in_hand(side, kind).into())),
        );
    }
    let turn = if position.turn() == Side::Sente { 'w' } else { 'b' };
    format!("{}[{hands}] {turn} - - 0 1", write_ranks(position, Notation::FairyFen))
}

fn cased(piece: Piece, notation: Notation) -> String {
    let letter = letter(piece.kind, notation);
    if piece.side == Side::Sente { letter.to_owned() } else { letter.to_ascii_lowercase() }
}

fn write_ranks(position: &Position, notation: Notation) -> String {
    let mut text = String::new();
    for square in position.board().squares() {
        if square.file() == 0 && square.rank() > 0 {
            text.push('/');
        }
        text += &position.piece_at(square).map_or("1".into(), |piece| cased(piece, notation));
    }
    text.replace("111", "3").replace("11", "2")
}

/// Reads either dialect, after any of the words that the engine protocols put before it.
pub(super) fn read(text: &str, hint: Option<Notation>) -> Result<Position, String> {
    // The addresses of analysis boards have underscores for spaces.
    let words: Vec<&str> =
        text.split(|c: char| c.is_whitespace() || c == '_').filter(|w| !w.is_empty()).collect();
    let words = words.strip_prefix(&["position"]).unwrap_or(&words);
    let words = words.strip_suffix(&["moves"]).unwrap_or(words);
    if words.contains(&"moves") {
        return Err("it has moves, so it is a game; give it to `dobutsu review`".into());
    }
    let (keyword, fields) = match words {
        ["startpos"] => return Ok(Position::start(Board::STANDARD)),
        [word, rest @ ..] if word.eq_ignore_ascii_case("sfen") => (Some(Dialect::Sfen), rest),
        [word, rest @ ..] if word.eq_ignore_ascii_case("fen") => (Some(Dialect::Fen), rest),
        _ => (None, words),
    };
    let [placement, turn @ ("b" | "w"), tail @ ..] = fields else {
        return Err(match fields.first() {
            Some(first) if first.matches('/').count() >= 2 => {
                format!("the side to move is missing; {EXAMPLES}")
            }
            _ => EXAMPLES.into(),
        });
    };
    let is_number = |field: &str| field.bytes().all(|byte| byte.is_ascii_digit());
    if let Some(stray) = tail.iter().skip(1).find(|&&field| field != "-" && !is_number(field)) {
        return Err(format!("{} is not a move number", quote(stray)));
    }
    if tail.len() > 4 {
        return Err("it has too many fields; a FEN has six and an SFEN four".into());
    }
    let third = tail.first().copied().filter(|field| !is_number(field));
    let has_sfen_tail =
        third.is_some() && tail.len() <= 2 && tail[1..].iter().all(|n| is_number(n));
    let (ranks, attached) = split_hands(placement, has_sfen_tail && keyword != Some(Dialect::Fen))?;
    let separate = third.filter(|&hands| hands != "-");
    let (board, on_board) = read_ranks(ranks)?;
    let mut in_hand = read_hands(attached.unwrap_or_default())?;
    in_hand.extend(read_hands(separate.unwrap_or_default())?);
    let as_read_in = |dialect| {
        let is_sente = (*turn == "b") == (dialect == Dialect::Sfen);
        build(board, if is_sente { Side::Sente } else { Side::Gote }, &on_board, &in_hand)
    };

    let shows_fen = attached.is_some() || (!tail.is_empty() && !has_sfen_tail);
    let shows_sfen =
        ranks.contains(['K', 'k']) || separate.is_some() || (has_sfen_tail && attached.is_none());
    let shown =
        (shows_fen != shows_sfen).then_some(if shows_fen { Dialect::Fen } else { Dialect::Sfen });
    let hinted = hint.and_then(|notation| match notation {
        Notation::Lishogi | Notation::Kif | Notation::FairySfen => Some(Dialect::Sfen),
        Notation::FairyFen | Notation::San => Some(Dialect::Fen),
        _ => None,
    });
    match keyword.or(shown).or(hinted) {
        Some(dialect) => as_read_in(dialect),
        None => Err(format!(
            "it could mean two things: {} to move as SFEN, or {} to move as FEN; put `sfen` or \
             `fen` before it, or use --notation fairy-sfen or --notation fairy-fen",
            as_read_in(Dialect::Sfen)?.turn(),
            as_read_in(Dialect::Fen)?.turn(),
        )),
    }
}

/// Parts the ranks from a FEN's hands, which are in brackets or look like one more rank.
fn split_hands(placement: &str, has_sfen_tail: bool) -> Result<(&str, Option<&str>), String> {
    if let Some((ranks, hands)) = placement.split_once('[') {
        return Ok((ranks, Some(hands.strip_suffix(']').ok_or("the hands lack their `]`")?)));
    }
    let fields = placement.split('/').count();
    Ok(match placement.rsplit_once('/') {
        Some((ranks, last)) if fields >= 5 && last.chars().all(|c| "CGEcge-".contains(c)) => {
            // Three letters also make a rank, as they do in the SFEN of a taller board.
            let is_rank = last.len() == 3 && (fields > 5 || has_sfen_tail);
            if is_rank { (placement, None) } else { (ranks, Some(last)) }
        }
        _ => (placement, None),
    })
}

fn read_ranks(text: &str) -> Result<(Board, Vec<(Square, Piece)>), String> {
    let count = text.split('/').count();
    let board = Board::all()
        .find(|board| usize::from(board.ranks()) == count)
        .ok_or_else(|| format!("a board has 3 to 8 ranks, not {count}; {EXAMPLES}"))?;
    let mut cells = Vec::new();
    for (number, rank) in (1..).zip(text.split('/')) {
        let before = cells.len();
        // `~` marks a promoted piece in some variants' FEN, and adds nothing here.
        let mut letters = rank.chars().filter(|&c| c != '~');
        while let Some(letter) = letters.next() {
            match letter {
                '1'..='9' => cells.extend(repeat_n(None, letter as usize - '0' as usize)),
                '+' => match letters.next().map(read_piece).transpose()? {
                    Some(Piece { side, kind: Kind::Chick }) => {
                        cells.push(Some(Piece { side, kind: Kind::Hen }));
                    }
                    _ => return Err("`+` goes only before a chick, to make it a hen".into()),
                },
                _ => cells.push(Some(read_piece(letter)?)),
            }
        }
        let width = cells.len() - before;
        if width != 3 {
            return Err(format!("rank {number} from the top has {width} squares, not 3"));
        }
    }
    let placed = board.squares().zip(cells).filter_map(|(square, cell)| Some((square, cell?)));
    Ok((board, placed.collect()))
}

fn read_hands(text: &str) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::new();
    let mut count = None;
    for letter in text.chars().filter(|&letter| letter != '-') {
        match (letter.to_digit(10), count.take()) {
            (Some(digit), None) => count = Some(digit as usize),
            (Some(_), Some(_)) => return Err("a hand holds at most 2 of a kind".into()),
            (None, count) => pieces.extend(repeat_n(read_piece(letter)?, count.unwrap_or(1))),
        }
    }
    count.map_or(Ok(pieces), |_| Err("a count in the hands goes before its piece, as in 2P".into()))
}

fn read_piece(letter: char) -> Result<Piece, String> {
    let side = if letter.is_ascii_uppercase() { Side::Sente } else { Side::Gote };
    kind(letter.to_ascii_uppercase()).map(|kind| Piece { side, kind }).ok_or_else(|| {
        format!(
            "{letter:?} is not a piece here; use K R B P or L G E C, and digits for empty squares"
        )
    })
}

fn build(
    board: Board,
    turn: Side,
    on_board: &[(Square, Piece)],
    in_hand: &[Piece],
) -> Result<Position, String> {
    after_capture(board, turn.opponent(), on_board, in_hand).map_or_else(
        || {
            Position::new(board, turn, on_board.iter().copied(), in_hand.iter().copied())
                .map_err(|error| error.to_string())
        },
        Ok,
    )
}

/// The position in which `winner` holds the other lion. The library gets to one only by playing the
/// capture, so this takes back any step that could have made it.
fn after_capture(
    board: Board,
    winner: Side,
    on_board: &[(Square, Piece)],
    in_hand: &[Piece],
) -> Option<Position> {
    let mut in_hand = in_hand.to_vec();
    in_hand.remove(in_hand.iter().position(|&p| p == Piece { side: winner, kind: Kind::Lion })?);
    let victim = Piece { side: winner.opponent(), kind: Kind::Lion };
    let take_back = |(to, piece): (Square, Piece), from: Square, was: Kind| {
        let others = on_board.iter().copied().filter(|&(square, _)| square != to);
        let pieces = others.chain([(from, Piece { kind: was, ..piece }), (to, victim)]);
        let before = Position::new(board, winner, pieces, in_hand.iter().copied()).ok()?;
        before.play(Move::Step { from, to }).ok().filter(|after| after.piece_at(to) == Some(piece))
    };
    on_board.iter().find_map(|&placed| {
        let kinds = [placed.1.kind, placed.1.kind.unpromoted()];
        board.squares().find_map(|from| kinds.iter().find_map(|&was| take_back(placed, from, was)))
    })
}
