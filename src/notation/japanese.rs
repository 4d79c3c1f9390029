//! Japanese moves: KIF's, which give the origin, and the books', which describe it.

use crate::{Kind, Move, Position, Side, Square};

use super::written::{Origin, Written, origins};
use super::{Notation, read_move};

/// By [`Kind`]. The first name is the one written; a name comes before any that it starts with.
const NAMES: [&[&str]; 5] = [
    &["ひよこ", "ヒヨコ", "雛", "歩兵", "歩", "ひ", "ヒ"],
    &["きりん", "キリン", "麒麟", "飛車", "飛", "き", "キ"],
    &["ぞう", "ゾウ", "象", "角行", "角", "ぞ", "ゾ"],
    &["にわとり", "ニワトリ", "鶏", "と金", "と", "に", "ニ"],
    &["ライオン", "らいおん", "獅子", "王将", "玉将", "王", "玉", "ラ", "ら"],
];

const RANKS: [char; 8] = ['一', '二', '三', '四', '五', '六', '七', '八'];
const FILES: [char; 3] = ['３', '２', '１'];

/// A word that tells two like pieces apart, from the mover's seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hint {
    Forward,
    Back,
    Sideways,
    StraightAhead,
    LeftPiece,
    RightPiece,
    Leftward,
    Rightward,
}

impl Hint {
    fn read(word: char, notation: Notation) -> Option<Hint> {
        Some(match (word, notation) {
            ('上' | '行', _) => Hint::Forward,
            ('引' | '下', _) => Hint::Back,
            ('寄', _) => Hint::Sideways,
            ('直', _) => Hint::StraightAhead,
            ('左', Notation::Mame) => Hint::Leftward,
            ('右', Notation::Mame) => Hint::Rightward,
            ('左', _) => Hint::LeftPiece,
            ('右', _) => Hint::RightPiece,
            _ => return None,
        })
    }

    /// Whether it describes the step from `from`, when like pieces could come from any of `all`.
    pub fn fits(self, side: Side, from: Square, to: Square, all: &[Square]) -> bool {
        let facing = if side == Side::Sente { 1 } else { -1 };
        let right_of = |a: Square, b: Square| (a.file() as i8 - b.file() as i8) * facing;
        let (ahead, right) = ((from.rank() as i8 - to.rank() as i8) * facing, right_of(to, from));
        match self {
            Hint::Forward => ahead > 0,
            Hint::Back => ahead < 0,
            Hint::Sideways => ahead == 0,
            Hint::StraightAhead => ahead > 0 && right == 0,
            Hint::LeftPiece => all.iter().all(|&other| right_of(other, from) >= 0),
            Hint::RightPiece => all.iter().all(|&other| right_of(other, from) <= 0),
            Hint::Leftward => right < 0,
            Hint::Rightward => right > 0,
        }
    }
}

/// The piece that the text starts by naming, and the rest of the text.
pub fn read_piece_name(text: &str) -> Option<(Kind, &str)> {
    Kind::ALL.into_iter().zip(NAMES).find_map(|(kind, names)| {
        names.iter().find_map(|name| Some((kind, text.strip_prefix(name)?)))
    })
}

pub(super) fn kif_square(square: Square) -> String {
    format!("{}{}", FILES[usize::from(square.file())], RANKS[usize::from(square.rank())])
}

pub(super) fn spell_kif(position: &Position, mv: Move, kind: Kind) -> String {
    let head = format!("{}{}", kif_square(mv.to()), NAMES[kind as usize][0]);
    let promotion = if position.promotes(mv) { "成" } else { "" };
    match mv {
        Move::Drop { .. } => format!("{head}打"),
        Move::Step { from, .. } => {
            format!("{head}{promotion}({}{})", 3 - from.file(), from.rank() + 1)
        }
    }
}

pub(super) fn spell_book(position: &Position, mv: Move, kind: Kind, notation: Notation) -> String {
    let (side, to) = (position.turn(), mv.to());
    let all = origins(position, kind, to);
    let mut text = format!(
        "{}{}{}",
        if side == Side::Sente { '▲' } else { '△' },
        notation.square(position.board(), to),
        NAMES[kind as usize][0]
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

/// Reads a move of KIF or of a book, with its full-width digits already made plain.
pub(super) fn read(text: &str, notation: Notation) -> Option<Written> {
    let text: String = text.split_whitespace().collect();
    let (side, text) =
        match (text.strip_prefix(['▲', '☗', '▼']), text.strip_prefix(['△', '☖', '▽'])) {
            (Some(rest), _) => (Some(Side::Sente), rest),
            (_, Some(rest)) => (Some(Side::Gote), rest),
            _ => (None, text.as_str()),
        };
    let (to, text) = match read_square(text) {
        Some((square, rest)) => (Some(square), rest.strip_prefix('同').unwrap_or(rest)),
        None => (None, text.strip_prefix('同')?),
    };
    let (kind, text) = read_piece_name(text)?;
    let (text, from) = match text.split_once('(') {
        Some((words, origin)) => match read_square(origin)? {
            (from, ")") => (words, Some(from)),
            _ => return None,
        },
        None => (text, None),
    };
    let (text, promotes) = match (text.strip_suffix("不成"), text.strip_suffix('成')) {
        (Some(rest), _) => (rest, Some(false)),
        (_, Some(rest)) => (rest, Some(true)),
        // KIF always marks a promotion; books may not bother, since it is compulsory.
        _ => (text, from.map(|_| false)),
    };
    let origin = match (text, from) {
        ("打", None) => Origin::Hand,
        (_, from) => {
            let hints =
                text.chars().map(|word| Hint::read(word, notation)).collect::<Option<_>>()?;
            from.map_or(Origin::Described(hints), Origin::Square)
        }
    };
    Some(Written { side, kinds: vec![kind], origin, to, promotes })
}

/// Reads `2二`, `22` or `B2` from the front of the text.
fn read_square(text: &str) -> Option<(Square, &str)> {
    let mut chars = text.chars();
    let (file, rank) = (chars.next()?, chars.next()?);
    let file =
        read_move::lettered_file(file.to_ascii_lowercase()).or(read_move::numbered_file(file))?;
    let kanji = RANKS.iter().position(|&numeral| numeral == rank).map(|index| index as u8);
    Some((Square::new(file, kanji.or(read_move::numbered_rank(rank))?)?, chars.as_str()))
}
