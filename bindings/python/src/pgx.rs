//! The boards and the actions of pgx's `animal_shogi`, which are seen from the mover's side.

use dobutsu_solver::{Board, Error, Kind, Move, Piece, Result, Rules, Side, Square};
use pyo3::prelude::*;

use crate::errors::{InputError, OrRaise};
use crate::job::Job;
use crate::position::Position;
use crate::table::Table;
use crate::values::{self, Arrays};

const SQUARES: usize = 12;
const ACTIONS: usize = 132;
/// A board and both hands, a byte for each number.
const STATE: usize = SQUARES + 6;

/// In pgx's order. The first three are those of a hand.
const KINDS: [Kind; 5] = [Kind::Chick, Kind::Elephant, Kind::Giraffe, Kind::Lion, Kind::Hen];
/// The change of file and of rank in each direction.
const DIRECTIONS: [(i8, i8); 8] =
    [(1, -1), (1, 0), (1, 1), (0, -1), (0, 1), (-1, -1), (-1, 0), (-1, 1)];

/// pgx counts down each file, starting from the mover's right.
fn square(number: usize) -> Square {
    Square::new(2 - (number / 4) as u8, (number % 4) as u8).expect("it is one of the twelve")
}

/// The position with the mover as Sente.
fn position(state: &[u8; STATE]) -> Result<dobutsu_solver::Position> {
    let side = |is_own| if is_own { Side::Sente } else { Side::Gote };
    let (mut on_board, mut in_hand) = (Vec::new(), Vec::new());
    for (number, &code) in state[..SQUARES].iter().enumerate() {
        match code.cast_signed() {
            -1 => {}
            0..10 => {
                let piece = Piece { side: side(code < 5), kind: KINDS[usize::from(code % 5)] };
                on_board.push((square(number), piece));
            }
            code => return Err(Error::InvalidPosition(format!("{code} is not a piece of pgx"))),
        }
    }
    for (number, &count) in state[SQUARES..].iter().enumerate() {
        let piece = Piece { side: side(number < 3), kind: KINDS[number % 3] };
        in_hand.extend(std::iter::repeat_n(piece, count.into()));
    }
    dobutsu_solver::Position::new(Board::STANDARD, Side::Sente, on_board, in_hand)
}

/// An action as a move of this side's, unless it leaves the board.
fn move_of(action: usize, side: Side) -> Option<Move> {
    let (group, at) = (action / SQUARES, action % SQUARES);
    // A half turn reverses both the squares and the directions.
    let (at, sign) = if side == Side::Sente { (at, 1) } else { (SQUARES - 1 - at, -1) };
    let from = square(at);
    let Some(&(files, ranks)) = DIRECTIONS.get(group) else {
        return Some(Move::Drop { kind: *KINDS[..3].get(group - DIRECTIONS.len())?, to: from });
    };
    let file = from.file().checked_add_signed(sign * files)?;
    let rank = from.rank().checked_add_signed(sign * ranks).filter(|&rank| rank < 4)?;
    Some(Move::Step { from, to: Square::new(file, rank)? })
}

fn check_is_standard(board: Board, rules: Rules) -> PyResult<()> {
    if board != Board::STANDARD || !rules.is_normal() {
        let found = format!("pgx plays 4x3 under the normal rules, not {board} under {rules}");
        return Err(InputError::new_err(found));
    }
    Ok(())
}

/// For each state, its value and then, if `with_actions`, that of the position after each action.
/// pgx ends a game at an illegal action and may leave any board, so a bad one that has ended is
/// invalid and no error.
#[pyfunction]
pub fn pgx_values<'py>(
    py: Python<'py>,
    table: &Table,
    states: &[u8],
    ended: &[u8],
    with_actions: bool,
    job: &Job,
) -> PyResult<Arrays<'py>> {
    let (table, rules) = (&table.0, Rules::NORMAL);
    check_is_standard(table.board(), table.rules())?;
    let read = |(index, (state, &ended))| match position(state) {
        Err(_) if ended != 0 => Ok(None),
        position => position.map(Some).or_raise_at(index),
    };
    let states = states.as_chunks().0.iter().zip(ended).enumerate();
    let positions: Vec<_> = states.map(read).collect::<PyResult<_>>()?;
    let moves: Vec<_> = (0..ACTIONS).map(|action| move_of(action, Side::Sente)).collect();
    let each = if with_actions { 1 + ACTIONS } else { 1 };
    // Most actions are illegal, and `play` would word a reason for each.
    let legal: Vec<Vec<Move>> = (positions.iter())
        .map(|it| it.filter(|_| with_actions).map_or(Vec::new(), |it| rules.moves(&it)))
        .collect();
    let position_at = |nth: usize| match (positions[nth / each], (nth % each).checked_sub(1)) {
        (Some(position), Some(action)) => {
            let mv = moves[action].filter(|mv| legal[nth / each].contains(mv));
            mv.map(|mv| rules.play(&position, mv)).transpose()
        }
        (position, _) => Ok(position),
    };
    values::look_up(py, table, positions.len() * each, position_at, job)
}

/// The position of one state, as the first player sees it.
#[pyfunction]
pub fn pgx_position(state: [u8; STATE], second_to_move: bool, index: usize) -> PyResult<Position> {
    let position = position(&state).or_raise_at(index)?;
    let position = if second_to_move { position.turned() } else { position };
    Ok(Position { position, rules: Rules::NORMAL })
}

/// The move that an action makes in a position.
#[pyfunction]
pub fn pgx_move(position: &Position, action: i64) -> PyResult<String> {
    let Position { position, rules } = *position;
    check_is_standard(position.board(), rules)?;
    let number = usize::try_from(action).ok().filter(|&action| action < ACTIONS);
    let number = number.ok_or_else(|| {
        InputError::new_err(format!("actions run from 0 to {}, not to {action}", ACTIONS - 1))
    })?;
    let mv = move_of(number, position.turn())
        .ok_or_else(|| InputError::new_err(format!("action {action} leaves the board")))?;
    rules.play(&position, mv).or_raise()?;
    Ok(mv.to_string())
}

/// The action that makes a move in a position.
#[pyfunction]
pub fn pgx_action(position: &Position, text: &str) -> PyResult<usize> {
    check_is_standard(position.position.board(), position.rules)?;
    let (mv, side) = (position.read_move(text, None).or_raise()?, position.position.turn());
    let action = (0..ACTIONS).find(|&action| move_of(action, side) == Some(mv));
    Ok(action.expect("every legal move is a drop or a step to a neighbour"))
}
