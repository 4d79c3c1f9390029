//! What the page asks beyond the API, so that it need not know the rules. Not a stable interface.

use axum::Router;
use axum::extract::State;
use axum::routing::{get, post};
use dobutsu_solver::{Board, Kind, Piece, Position, Side, Square};
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::api::{Question, reviewed};
use super::failure::Failure;
use super::request::{Answer, Parameters, Upload, answer};
use super::tables::Tables;
use dobutsu_solver::game::{History, Judge, Opponent, Outcome, Victory};
use dobutsu_solver::notation::{Notation, read_position};
use dobutsu_solver::record::{LARGEST, LONGEST};
use dobutsu_solver::report::PositionReport;

pub fn routes() -> Router<Tables> {
    Router::new()
        .route("/setup", get(setup))
        .route("/turn", post(turn))
        .route("/review", post(review))
}

async fn setup(State(tables): State<Tables>) -> Answer {
    answer(move || {
        let describe = |board| {
            // A damaged table has no state. It is still listed, and says what is wrong when used.
            let state = tables.status(Some(board)).ok().map(|status| status.state);
            json!({ "board": board, "state": state })
        };
        let start = |board: Board| (board.to_string(), json!(Position::start(board)));
        let steps = |kind| {
            let piece = Piece { side: Side::Sente, kind };
            (piece.letter().to_string(), json!(directions(piece)))
        };
        Ok(json!({
            "boards": tables.boards().into_iter().map(describe).collect::<Vec<_>>(),
            "usual": tables.usual_board(),
            "starts": Board::all().map(start).collect::<Map<_, _>>(),
            "steps": Kind::ALL.into_iter().map(steps).collect::<Map<_, _>>(),
            "notations": Notation::ALL,
            "largest": LARGEST,
        }))
    })
    .await
}

/// The file and rank, from 0 to 2, of each square that a piece reaches from b2.
fn directions(piece: Piece) -> Vec<[u8; 2]> {
    let centre = Square::new(1, 1).expect("every board has b2");
    let reached = Board::STANDARD.squares().filter(|&to| piece.reaches(centre, to));
    reached.map(|to| [to.file(), to.rank()]).collect()
}

#[derive(Deserialize)]
struct GameSoFar {
    start: String,
    moves: Vec<String>,
    /// Present when the table is to move.
    opponent: Option<Opponent>,
}

/// The probe of a game's last position, how the game has ended, and the opponent's reply.
async fn turn(State(tables): State<Tables>, Upload(body): Upload) -> Answer {
    answer(move || {
        let game: GameSoFar = serde_json::from_slice(&body)
            .map_err(|error| Failure::bad_input(format!("the request is not a game: {error}")))?;
        if game.moves.len() > LONGEST {
            return Err(Failure::bad_input(format!("a game has at most {LONGEST} plies")));
        }
        let start = read_position(&game.start, None)?;
        let table = tables.open(start.board())?;
        let mut history = History::new(table.rules(), start);
        for text in &game.moves {
            history.play(text.parse()?)?;
        }
        let (position, ending) = (history.position(), ending(history.outcome()));
        let mut judge = Judge::new(&table, history)?;
        let reply = game.opponent.map(|it| it.choose(&mut judge)).transpose()?.flatten();
        let mut json = json!(PositionReport::of_probe(
            table.rules(),
            &position,
            &judge.probe()?,
            Notation::default()
        ));
        json["ending"] = json!(ending);
        json["reply"] = json!(reply.map(|mv| mv.to_string()));
        Ok(json)
    })
    .await
}

fn ending(outcome: Outcome) -> Option<Json> {
    let by = match outcome {
        Outcome::Unfinished => return None,
        Outcome::Repetition => "repetition",
        Outcome::Won(_, Victory::Capture) => "capture",
        Outcome::Won(_, Victory::Try) | Outcome::BothTried => "try",
        _ => "no move",
    };
    Some(json!({ "by": by, "winner": outcome.winner().map(|side| side.to_string()) }))
}

/// The API's review, but its positions and played moves are always in our own notation.
async fn review(
    State(tables): State<Tables>,
    Parameters(question): Parameters<Question>,
    Upload(record): Upload,
) -> Answer {
    let hint = question.notation()?;
    answer(move || {
        let reviewed = reviewed(&tables, &record, hint)?;
        let mut review = json!(reviewed.report(hint.unwrap_or_default()));
        let game = reviewed.game;
        review["start"] = json!(game.start);
        for (index, ply) in game.plies.iter().enumerate() {
            review["moves"][index]["move"] = json!(ply.mv.to_string());
            review["moves"][index]["position"] = json!(ply.after);
        }
        Ok(review)
    })
    .await
}
