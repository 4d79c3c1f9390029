//! `Position`.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use dobutsu_solver::encoding::Encoding;
use dobutsu_solver::notation::text::quote;
use dobutsu_solver::notation::{Notation, read_position};
use dobutsu_solver::record::Record;
use dobutsu_solver::{Error, Kind, Move, Piece, Result, Rules, Side, diagram};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::errors::{InputError, OrRaise, number, parse};

/// The pieces, the hands and the side to move, from a text in any notation.
///
/// It never changes. Its moves follow `rules`, which play no part in comparing or hashing it.
/// `notation` counts only where the text could mean two things.
#[pyclass(frozen, module = "dobutsu_solver")]
#[derive(Clone, Copy)]
pub struct Position {
    pub position: dobutsu_solver::Position,
    pub rules: Rules,
}

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (text, rules=None, *, notation=None))]
    fn new(text: &str, rules: Option<&str>, notation: Option<&str>) -> PyResult<Position> {
        Position::under(rules, read_position(text, parse(notation)?).or_raise()?)
    }

    /// Where a game on this board starts.
    #[staticmethod]
    #[pyo3(signature = (board="4x3", rules=None))]
    fn start(board: &str, rules: Option<&str>) -> PyResult<Position> {
        Position::under(rules, dobutsu_solver::Position::start(board.parse().or_raise()?))
    }

    /// The position that a code stands for, with Sente to move.
    #[staticmethod]
    #[pyo3(signature = (code, board="4x3", rules=None, *, encoding="dense"))]
    fn decode(code: i128, board: &str, rules: Option<&str>, encoding: &str) -> PyResult<Position> {
        let (board, code) = (board.parse().or_raise()?, number("a code", Some(code))?.unwrap_or(0));
        let position = encoding_named(encoding)?.decode(board, code).or_raise()?;
        let invalid = || InputError::new_err(format!("code {code} puts two pieces on one square"));
        Position::under(rules, position.ok_or_else(invalid)?)
    }

    /// Its code. With Gote to move, that is the code of `turned()`.
    #[pyo3(signature = (encoding="dense"))]
    fn encode(&self, encoding: &str) -> PyResult<u64> {
        encoding_named(encoding)?.encode(&self.position).or_raise()
    }

    /// Its text in a notation, such as `lishogi` or `fairy-fen`.
    fn format(&self, notation: &str) -> PyResult<String> {
        Ok(notation.parse::<Notation>().or_raise()?.position(&self.position))
    }

    /// Its board, such as `4x3`.
    #[getter]
    fn board(&self) -> String {
        self.position.board().to_string()
    }

    /// The rules that its moves follow.
    #[getter]
    fn rules(&self) -> String {
        self.rules.to_string()
    }

    /// The side to move: `sente` or `gote`.
    #[getter]
    fn turn(&self) -> &'static str {
        name(self.position.turn())
    }

    /// The side that has captured the lion or made its try, if any.
    #[getter]
    fn winner(&self) -> Option<&'static str> {
        self.rules.ending(&self.position).map(|ending| name(ending.winner()))
    }

    /// The letter on each occupied square, such as `{"b4": "L"}`. Upper case is Sente's.
    #[getter]
    fn pieces(&self) -> BTreeMap<String, char> {
        self.position.pieces().map(|(at, piece)| (at.to_string(), piece.letter())).collect()
    }

    /// The letters of the pieces in both hands, such as `"CCg"`.
    #[getter]
    fn hands(&self) -> String {
        let held = |(side, kind)| {
            let count = self.position.in_hand(side, kind).into();
            std::iter::repeat_n(Piece { side, kind }.letter(), count)
        };
        let kinds = Kind::IN_HAND.into_iter();
        kinds.flat_map(|kind| [(Side::Sente, kind), (Side::Gote, kind)]).flat_map(held).collect()
    }

    /// Every legal move, such as `b3b2` or `C*a1`. Leaving the lion attacked is legal.
    #[pyo3(signature = (notation=None))]
    fn legal_moves(&self, notation: Option<&str>) -> PyResult<Vec<String>> {
        let notation: Option<Notation> = parse(notation)?;
        let spell = |mv: Move| match notation {
            Some(notation) => notation.mv(self.rules, &self.position, mv),
            None => mv.to_string(),
        };
        Ok(self.rules.moves(&self.position).into_iter().map(spell).collect())
    }

    /// The position after a move in any notation.
    #[pyo3(signature = (r#move, *, notation=None))]
    fn play(&self, r#move: &str, notation: Option<&str>) -> PyResult<Position> {
        let mv = self.read_move(r#move, parse(notation)?).or_raise()?;
        Ok(Position { position: self.rules.play(&self.position, mv).or_raise()?, ..*self })
    }

    /// Its reflection left to right, which has the same value.
    fn mirrored(&self) -> Position {
        Position { position: self.position.mirrored(), ..*self }
    }

    /// The position given a half turn with the sides exchanged, which has the same value.
    fn turned(&self) -> Position {
        Position { position: self.position.turned(), ..*self }
    }

    /// A diagram in SVG.
    fn svg(&self) -> String {
        diagram::svg(self.rules, &self.position, Notation::Dobutsu)
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }

    fn __str__(&self) -> String {
        self.position.to_string()
    }

    fn __repr__(&self) -> String {
        match self.rules.is_normal() {
            true => format!("Position('{}')", self.position),
            false => format!("Position('{}', rules='{}')", self.position, self.rules),
        }
    }

    fn __eq__(&self, other: &Position) -> bool {
        self.position == other.position
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.position.hash(&mut hasher);
        hasher.finish()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String, String)) {
        (py.get_type::<Position>(), (self.__str__(), self.rules()))
    }
}

impl Position {
    fn under(rules: Option<&str>, position: dobutsu_solver::Position) -> PyResult<Position> {
        Ok(Position { position, rules: parse(rules)?.unwrap_or_default() })
    }

    /// A legal move. Without a hint, `b3b2` has its usual meaning, and is read the quick way.
    pub fn read_move(&self, text: &str, hint: Option<Notation>) -> Result<Move> {
        if let (Ok(mv), None) = (text.parse(), hint) {
            let illegal = |reason| Error::IllegalMove(format!("{mv} is illegal: {reason}"));
            return self.rules.play(&self.position, mv).map(|_| mv).map_err(illegal);
        }
        match &Record::of_moves(&self.position, text, hint)?.replay(self.rules)?.plies[..] {
            [ply] => Ok(ply.mv),
            _ => Err(Error::IllegalMove(format!("{} is not one move", quote(text)))),
        }
    }
}

fn name(side: Side) -> &'static str {
    if side == Side::Sente { "sente" } else { "gote" }
}

/// A `Position`, or its text.
pub fn read_item(item: &Bound<PyAny>, hint: Option<Notation>) -> Result<dobutsu_solver::Position> {
    if let Ok(position) = item.cast::<Position>() {
        return Ok(position.get().position);
    }
    let text = item.extract::<&str>().map_err(|_| {
        let shown = quote(&format!("{item:?}"));
        Error::InvalidPosition(format!("expected a Position or its text, not {shown}"))
    })?;
    read_position(text, hint)
}

pub fn encoding_named(name: &str) -> PyResult<Encoding> {
    let is_named = |encoding: &Encoding| encoding.name().eq_ignore_ascii_case(name);
    [Encoding::Dense, Encoding::Naive].into_iter().find(is_named).ok_or_else(|| {
        InputError::new_err(format!("{} is not an encoding; use dense or naive", quote(name)))
    })
}
