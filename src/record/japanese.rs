//! Japanese records: KIF and book notation, which may share headers and a diagram.

use crate::{Board, Piece, Position, Side};

use super::claim::Claim;
use super::tags;
use super::transcript::{Transcript, has_ranks};
use crate::game::Victory;
use crate::notation::text::quote;
use crate::notation::{Notation, SIDE_MARKS, read_piece_name, read_position};

/// What `手合割` may say. lishogi's analysis board writes 平手, the label of ordinary shogi.
const GAME_LABELS: [&str; 5] = ["どうぶつ", "動物", "dobutsu", "doubutsu", "平手"];

/// The words that end a main line, and what each claims.
const ENDINGS: [(&str, Option<Claim>); 13] = [
    ("投了", Some(Claim::MoverLost(Victory::Resign))),
    ("詰み", Some(Claim::MoverLost(Victory::Checkmate))),
    ("切れ負け", Some(Claim::MoverLost(Victory::Timeout))),
    ("時間切れ", Some(Claim::MoverLost(Victory::Timeout))),
    ("Time-up", Some(Claim::MoverLost(Victory::Timeout))),
    ("反則負け", Some(Claim::MoverLost(Victory::Forfeit))),
    ("反則勝ち", Some(Claim::MoverWon(Victory::Forfeit))),
    ("千日手", Some(Claim::Repetition)),
    ("持将棋", Some(Claim::Draw)),
    ("引き分け", Some(Claim::Draw)),
    ("中断", None),
    ("入玉勝ち", None),
    ("トライ", None),
];

/// Longer than any move, however it is spaced.
const LONGEST_MOVE: usize = 64;

/// Whether KIF's lines or a Japanese move come before anything of PGN's.
pub(super) fn is_japanese(text: &str) -> bool {
    let lines = text.lines().map(str::trim).filter(|line| !line.starts_with([';', '#', '\'']));
    lines.take_while(|line| !tags::begins(line)).any(|line| {
        let line = line.split('{').next().unwrap_or_default();
        ["手合割", "手数-", "先手", "後手"].iter().any(|key| line.starts_with(key))
            || line.contains(SIDE_MARKS)
            || line.split_whitespace().any(is_move)
    })
}

fn is_move(text: &str) -> bool {
    text.len() <= LONGEST_MOVE && Notation::Book.read_move(text, Board::STANDARD).is_some()
}

#[derive(Default)]
struct Reader {
    transcript: Transcript,
    label: Option<String>,
    /// The diagram's cells, row by row.
    cells: Vec<Option<Piece>>,
    in_hand: Vec<Piece>,
    gote_starts: bool,
    last_number: Option<usize>,
    has_ended: bool,
}

pub(super) fn read(text: &str, hint: Option<Notation>) -> Result<Transcript, String> {
    let mut reader = Reader::default();
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split('*').next().unwrap_or_default().trim();
        // Variations follow the whole of the main line.
        if line.starts_with("変化") {
            break;
        }
        let has_begun = reader.has_ended || !reader.transcript.moves.is_empty();
        if has_begun && (line.starts_with("手合割") || line.starts_with("手数-")) {
            reader.transcript.note_more_games();
            break;
        }
        if !line.is_empty() && !line.starts_with(['#', '&']) {
            reader.line(line, hint).map_err(|reason| format!("line {number}: {reason}"))?;
        }
    }
    reader.finish()
}

impl Reader {
    fn line(&mut self, line: &str, hint: Option<Notation>) -> Result<(), String> {
        let has_moves = is_numbered(line) || words(line).next().is_some_and(starts_move);
        if line.starts_with("まで") {
            self.closing_remark(line);
        } else if has_moves {
            self.moves(line)?;
        } else if let Some(row) = line.strip_prefix('|') {
            self.diagram_row(row)?;
        } else if let Some((key, value)) = line.split_once(':') {
            self.header(key.trim(), value.trim())?;
        } else if matches!(line, "後手番" | "上手番") {
            self.gote_starts = true;
        } else if !self.transcript.moves.is_empty() || words(line).any(is_move) {
            self.moves(line)?;
        } else if has_ranks(line) {
            self.transcript.start = Some(read_position(line, hint).map_err(|e| e.to_string())?);
        }
        // What is left is a title, a diagram's frame, or the heading of the moves.
        Ok(())
    }

    fn header(&mut self, key: &str, value: &str) -> Result<(), String> {
        let side = |name| match name {
            "先手" | "下手" => Some(Side::Sente),
            "後手" | "上手" => Some(Side::Gote),
            _ => None,
        };
        let holder = key.strip_suffix("の持駒").or(key.strip_suffix("の持ち駒"));
        if self.has_ended {
            return Ok(());
        } else if let Some(side) = side(key) {
            self.transcript.name(side, value);
        } else if let Some(side) = holder.and_then(side) {
            self.hand(side, value)?;
        } else if key == "手合割" {
            self.label = Some(value.to_lowercase()).filter(|label| !label.is_empty());
        }
        Ok(())
    }

    fn hand(&mut self, side: Side, text: &str) -> Result<(), String> {
        let mut rest = if text == "なし" { "" } else { text };
        while !rest.is_empty() {
            let (kind, tail) = read_piece_name(rest)
                .ok_or_else(|| format!("{} is not a hand such as きりん二 ぞう", quote(text)))?;
            let pair = tail.strip_prefix(['二', '2']);
            self.in_hand.extend(vec![Piece { side, kind }; if pair.is_some() { 2 } else { 1 }]);
            rest = pair.unwrap_or(tail).trim_start_matches(['一', '1', ' ', '\t', '、']);
        }
        Ok(())
    }

    fn diagram_row(&mut self, row: &str) -> Result<(), String> {
        let row = row.split('|').next().unwrap_or_default();
        let fault = || format!("{} is not a row of three Dobutsu Shogi squares", quote(row));
        let mut rest = row.trim_start();
        for _ in 0..3 {
            let (side, name) =
                rest.strip_prefix('v').map_or((Side::Sente, rest), |n| (Side::Gote, n));
            let (cell, tail) = match name.strip_prefix(['・', '.']) {
                Some(tail) => (None, tail),
                None => read_piece_name(name)
                    .map(|(kind, tail)| (Some(Piece { side, kind }), tail))
                    .ok_or_else(fault)?,
            };
            self.cells.push(cell);
            rest = tail.trim_start();
        }
        if rest.is_empty() { Ok(()) } else { Err(fault()) }
    }

    /// Such as `まで21手で先手の勝ち`.
    fn closing_remark(&mut self, line: &str) {
        let scores = [("先手の勝ち", Side::Sente), ("後手の勝ち", Side::Gote)];
        let winner = scores.into_iter().find(|(words, _)| line.contains(words));
        let ending = ENDINGS.iter().find(|(word, _)| line.contains(word)).and_then(|found| found.1);
        let claim = ending.or(winner.map(|(_, side)| Claim::Score(side)));
        self.transcript.claim = self.transcript.claim.or(claim);
        self.has_ended = true;
    }

    fn moves(&mut self, line: &str) -> Result<(), String> {
        let mut texts: Vec<String> = Vec::new();
        let mut numbers = Vec::new();
        for word in words(without_times(line).trim_end_matches('+')) {
            if self.has_ended {
                break;
            }
            let unmarked = word.trim_start_matches(SIDE_MARKS);
            // A move may have spaces in it, as after 同.
            let continues = |last: &&mut String| {
                unmarked == word
                    && last.len() <= LONGEST_MOVE
                    && (!is_move(last) || is_move(&format!("{last}{word}")))
            };
            if let Some(&(_, claim)) = ENDINGS.iter().find(|(ending, _)| unmarked == *ending) {
                (self.transcript.claim, self.has_ended) = (claim, true);
            } else if let Some(last) = texts.last_mut().filter(continues) {
                *last += &format!(" {word}");
            } else if let Ok(number) = word.trim_end_matches('.').parse::<usize>() {
                numbers.push(number);
            } else {
                texts.push(word.to_owned());
            }
        }
        // Two lines lost from a KIF could leave a legal game that was never played.
        let number = numbers.first().copied().filter(|_| (numbers.len(), texts.len()) == (1, 1));
        if let (Some(last), Some(number)) = (self.last_number, number)
            && last.checked_add(1) != Some(number)
        {
            return Err(format!("ply {number} follows ply {last}; a line is missing or repeated"));
        }
        self.last_number = number;
        texts.into_iter().try_for_each(|text| self.transcript.push(text))
    }

    fn finish(self) -> Result<Transcript, String> {
        let Reader { mut transcript, label, cells, in_hand, gote_starts, .. } = self;
        let turn = if gote_starts { Side::Gote } else { Side::Sente };
        let is_ordinary = |text: &String| text.contains(['歩', '金', '銀', '飛']) && !is_move(text);
        if !cells.is_empty() {
            let board = Board::all().find(|board| board.squares().count() == cells.len());
            let board = board.ok_or("the diagram must have 3 to 8 rows")?;
            let placed = board.squares().zip(cells).filter_map(|(at, cell)| Some((at, cell?)));
            let start = Position::new(board, turn, placed, in_hand);
            transcript.start = Some(start.map_err(|error| format!("the diagram: {error}"))?);
        } else if let Some(label) =
            label.as_ref().filter(|l| !GAME_LABELS.iter().any(|g| l.starts_with(g)))
        {
            return Err(format!(
                "手合割 is {}; only Dobutsu Shogi with all eight pieces is solved",
                quote(label)
            ));
        } else if transcript.moves.first().is_some_and(is_ordinary) {
            return Err("this is a game of ordinary shogi, not Dobutsu Shogi".into());
        } else if transcript.start.is_none() && label.is_none() && transcript.moves.is_empty() {
            return Err("the record has no moves and no diagram".into());
        } else if gote_starts {
            transcript.start.get_or_insert(Position::start(Board::STANDARD).with_turn(turn));
        }
        // Only records with lettered squares may come from mame's program.
        let is_lettered = |text: &String| text.contains(|c: char| c.is_ascii_alphabetic());
        transcript.notations = match transcript.moves.iter().any(is_lettered) {
            true => &[Notation::Book, Notation::Mame],
            false => &[Notation::Kif],
        };
        Ok(transcript)
    }
}

/// Gives moves back the full-width files and spaces of the record, so that they can be found in it.
pub(super) fn restore_widths(moves: &mut [String], typed: &str) {
    for (plain, wide) in [("1", "１"), ("2", "２"), ("3", "３"), ("同 ", "同\u{3000}")] {
        if typed.contains(wide) {
            let starts_so =
                |text: &&mut String| text.trim_start_matches(SIDE_MARKS).starts_with(plain);
            moves
                .iter_mut()
                .filter(starts_so)
                .for_each(|text| *text = text.replacen(plain, wide, 1));
        }
    }
}

fn starts_move(word: &str) -> bool {
    let is_marked = word.strip_prefix(SIDE_MARKS).is_some_and(|rest| {
        rest.is_empty() || rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '同')
    });
    is_marked || is_move(word)
}

/// Whether it starts with a ply's number. The files above a diagram, `3 2 1`, do not count.
fn is_numbered(line: &str) -> bool {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.len() < line.len()
        && rest.trim_start_matches('.').starts_with(char::is_whitespace)
        && rest.contains(char::is_alphabetic)
}

/// The line up to `(00:05/00:00:05)`.
fn without_times(line: &str) -> &str {
    let bracket = line.split_once(':').and_then(|(before, _)| before.rfind('('));
    bracket.map_or(line, |at| &line[..at])
}

/// Splits at spaces and commas, and before each side's mark.
fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || ",、。".contains(c)).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let next_mark = rest.char_indices().skip(1).find(|(_, c)| SIDE_MARKS.contains(c));
            let word;
            (word, rest) = rest.split_at(next_mark.map_or(rest.len(), |(at, _)| at));
            Some(word.trim_end_matches(['!', '?'])).filter(|_| !word.is_empty())
        })
    })
}
