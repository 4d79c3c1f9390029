//! What the page must know before it can show a position.

use dobutsu_solver::notation::Notation;
use dobutsu_solver::record::LARGEST;
use dobutsu_solver::{Board, Kind, Piece, Position, Rules, Side, Square};
use serde_json::{Map, Value as Json, json};

use crate::cli::web::tables::Tables;

pub fn describe(tables: &Tables) -> Json {
    let held = |board| {
        // A damaged table has no state. It is still listed, and says what is wrong when used.
        let state = tables.status(Some(board)).ok().map(|status| status.state);
        json!({ "board": board, "state": state, "solve": tables.solve_command(board).ok() })
    };
    let start = |board: Board| (board.to_string(), json!(Position::start(board)));
    let rules = tables.rules();
    let steps = |kind| {
        let piece = Piece { side: Side::Sente, kind };
        (piece.letter().to_string(), json!(directions(rules, piece)))
    };
    json!({
        "boards": tables.boards().into_iter().map(held).collect::<Vec<_>>(),
        "usual": tables.usual_board(),
        "starts": Board::all().map(start).collect::<Map<_, _>>(),
        "rules": {
            "name": rules,
            "is_normal": rules.is_normal(),
            "steps": Kind::ALL.into_iter().map(steps).collect::<Map<_, _>>(),
        },
        "notations": Notation::ALL,
        "largest": LARGEST,
    })
}

/// The file and rank, from 0 to 2, of each square that a piece reaches from b2.
fn directions(rules: Rules, piece: Piece) -> Vec<[u8; 2]> {
    let centre = Square::new(1, 1).expect("every board has b2");
    let reached = Board::STANDARD.squares().filter(|&to| rules.reaches(piece, centre, to));
    reached.map(|to| [to.file(), to.rank()]).collect()
}
