//! Japanese moves: KIF's, which give the origin, and the books', which describe it.

use super::hint::{Hint, origins};
use super::names::Notation;
use super::written::{Origin, Written};
use crate::{Board, Kind, Move, Position, Rules, Side, Square};

/// The marks before a move, Sente's and Gote's by turns.
pub(crate) const SIDE_MARKS: [char; 6] = ['▲', '△', '☗', '☖', '▼', '▽'];

/// By [`Kind`]. The first name is the one written; a name comes before any that it starts with.
const NAMES: [&[&str]; 5] = [
    &["ひよこ", "ヒヨコ", "ひよ子", "ヒヨ子", "ひよ", "ヒヨ", "雛", "歩兵", "歩", "ひ", "ヒ"],
    &["きりん", "キリン", "麒麟", "麒", "飛車", "飛", "き", "キ"],
    &["ぞう", "ゾウ", "ゾー", "象", "角行", "角", "ぞ", "ゾ"],
    &["にわとり", "ニワトリ", "にわ鳥", "庭鳥", "鶏", "と金", "と", "に", "ニ"],
    &["ライオン", "らいおん", "獅子", "獅", "王将", "玉将", "王", "玉", "ラ", "ら"],
];

pub(crate) fn piece_name(kind: Kind) -> &'static str {
    NAMES[kind as usize][0]
}

/// The piece that the text starts by naming, and the rest of the text.
pub(crate) fn read_piece_name(text: &str) -> Option<(Kind, &str)> {
    Kind::ALL.into_iter().zip(NAMES).find_map(|(kind, names)| {
        names.iter().find_map(|name| Some((kind, text.strip_prefix(name)?)))
    })
}

pub(super) fn spell_kif(position: &Position, mv: Move, kind: Kind) -> String {
    let head = format!("{}{}", Notation::Kif.square(position.board(), mv.to()), piece_name(kind));
    let promotion = if position.promotes(mv) { "成" } else { "" };
    match mv {
        Move::Drop { .. } => format!("{head}打"),
        Move::Step { from, .. } => {
            format!("{head}{promotion}({}{})", 3 - from.file(), from.rank() + 1)
        }
    }
}

pub(super) fn spell_book(
    rules: Rules,
    position: &Position,
    mv: Move,
    kind: Kind,
    notation: Notation,
) -> String {
    let (side, to) = (position.turn(), mv.to());
    let all = origins(rules, position, kind, to);
    let mut text = format!(
        "{}{}{}",
        if side == Side::Sente { '▲' } else { '△' },
        notation.square(position.board(), to),
        piece_name(kind)
    );
    match mv {
        Move::Drop { .. } if !all.is_empty() => text.push('打'),
        Move::Step { from, .. } if all.len() > 1 => {
            let singles_out = |hint: Hint| {
                all.iter().all(|&origin| hint.fits(side, origin, to, &all) == (origin == from))
            };
            let is_apt = |&word: &char| Hint::read(word, notation).is_some_and(singles_out);
            text.extend("上引寄直左右".chars().find(is_apt));
        }
        _ => {}
    }
    if position.promotes(mv) {
        text.push('成');
    }
    text
}

/// Reads a Japanese move, with its full-width digits already made plain.
pub(super) fn read(text: &str, notation: Notation) -> Option<Written> {
    let text: String = text.split_whitespace().collect();
    let mark = SIDE_MARKS.iter().position(|&mark| text.starts_with(mark));
    let side = mark.map(|index| [Side::Sente, Side::Gote][index % 2]);
    let text = text.strip_prefix(SIDE_MARKS).unwrap_or(&text);
    Some(Written { side, ..square_first(text, notation).or_else(|| piece_first(text))? })
}

/// KIF and the books: `2二ひよこ(23)`, `同ぞう左`, `B1ひよこ成`, `丑三きりん打`.
fn square_first(text: &str, notation: Notation) -> Option<Written> {
    let (to, text) = match read_square(text) {
        Some((square, rest)) => (Some(square), rest.strip_prefix('同').unwrap_or(rest)),
        None => (None, text.strip_prefix("同じく").or(text.strip_prefix(['同', '仝']))?),
    };
    let (kind, text) = read_piece_name(text)?;
    let (text, from) = match text.split_once('(') {
        Some(("" | "打", "00)")) => ("打", None),
        Some((words, origin)) => match read_square(origin)? {
            (from, ")") => (words, Some(from)),
            _ => return None,
        },
        None => (text, None),
    };
    let without = |words: &[&str]| words.iter().find_map(|word| text.strip_suffix(word));
    let (text, promotes) = match (without(&["不成"]), without(&["成", "成り", "成る", "ナル"]))
    {
        (Some(rest), _) => (rest, Some(false)),
        (_, Some(rest)) => (rest, Some(true)),
        // KIF always marks a promotion; books may not bother, since it is compulsory.
        _ => (text, from.map(|_| false)),
    };
    let origin = match (text, from) {
        ("打" | "打ち" | "打つ", None) => Origin::Hand,
        (_, from) => {
            let hints =
                text.chars().map(|word| Hint::read(word, notation)).collect::<Option<_>>()?;
            from.map_or(Origin::Described(hints), Origin::Square)
        }
    };
    Some(Written { side: None, kinds: vec![kind], origin, to, promotes })
}

/// Kitao-Kawasaki: `ひよこ-21+`, `ぞう(34)x23`, `きりん*23`, and `ぞうx` onto the last square.
fn piece_first(text: &str) -> Option<Written> {
    let (kind, text) = read_piece_name(text)?;
    let (from, text) = match text.strip_prefix('(').and_then(read_square) {
        Some((from, rest)) => (Some(from), rest.strip_prefix(')')?),
        None => (None, text),
    };
    let (origin, text) = match (text.strip_prefix(['-', 'x', '×']), from) {
        (Some(rest), Some(from)) => (Origin::Square(from), rest),
        (Some(rest), None) => (Origin::Partial { file: None, rank: None }, rest),
        (None, None) => (Origin::Hand, text.strip_prefix('*')?),
        (None, Some(_)) => return None,
    };
    let (to, text) = read_square(text).map_or((None, text), |(to, rest)| (Some(to), rest));
    let promotes = Some(text == "+");
    matches!(text, "" | "+").then(|| Written {
        side: None,
        kinds: vec![kind],
        origin,
        to,
        promotes,
    })
}

/// Reads `2二`, `22`, `丑二` or `B2` from the front of the text.
fn read_square(text: &str) -> Option<(Square, &str)> {
    let mut chars = text.chars();
    let square = Notation::Book.read_square(Board::STANDARD, chars.next()?, chars.next()?)?;
    Some((square, chars.as_str()))
}
