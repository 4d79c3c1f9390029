//! Questions about the game on the page. Each brings the whole game, as the server keeps none.

use anyhow::{Result, bail};
use dobutsu_solver::game::{Conventions, History, Judge, Opponent, Outcome};
use dobutsu_solver::notation::{Notation, read_position};
use dobutsu_solver::record::{Game, LONGEST};
use dobutsu_solver::review::Review;
use dobutsu_solver::{Move, Position, Table};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::shown;
use crate::cli::common::exit::BadInput;
use crate::cli::web::tables::Tables;
use crate::cli::web::transport::request::Upload;
use crate::cli::web::transport::workers::Stop;

#[derive(Deserialize)]
struct Sent {
    /// In any notation.
    start: String,
    moves: Vec<Move>,
    /// Present when the table is to move.
    opponent: Option<Opponent>,
    // The rest is what the review said of the record that the game came from, if one did.
    notation: Option<Notation>,
    #[serde(default)]
    conventions: Conventions,
    #[serde(default)]
    players: [Option<String>; 2],
    result: Option<Outcome>,
}

pub struct GameSoFar {
    sent: Sent,
    start: Position,
    history: History,
    table: Table,
}

impl GameSoFar {
    pub fn read(body: &Upload, tables: &Tables) -> Result<GameSoFar> {
        let sent: Sent = serde_json::from_slice(body.bytes())
            .map_err(|error| BadInput(format!("the request is not a game: {error}")))?;
        if sent.moves.len() > LONGEST {
            bail!(BadInput(format!("a game has at most {LONGEST} plies")));
        }
        let start = read_position(&sent.start, None)?;
        let table = tables.open(start.board())?;
        let mut history = History::new(table.rules(), start).under(sent.conventions);
        sent.moves.iter().try_for_each(|&mv| history.play(mv))?;
        Ok(GameSoFar { sent, start, history, table })
    }

    /// The last position's value and moves, how the game has ended, and the opponent's reply.
    pub fn turn(self, stop: Stop) -> Result<Json> {
        let (rules, position) = (self.table.rules(), self.history.position());
        let spelling = shown::spelling(self.sent.notation);
        let mut judge = Judge::new(&self.table, self.history)?.until(stop);
        let probe = judge.probe()?;
        let moves = probe.moves.iter().map(|rated| shown::rated(spelling, rules, &position, rated));
        let reply = self.sent.opponent.map(|opponent| opponent.choose(&mut judge)).transpose()?;
        Ok(json!({
            "position": position,
            "result": probe.value.result(),
            "plies": probe.value.plies(),
            "moves": moves.collect::<Vec<_>>(),
            "ending": shown::ending(judge.history().outcome()),
            "reply": reply,
            "rules": rules,
            "squares": shown::square_names(spelling, position.board()),
        }))
    }

    /// Best play from the last position, and how it ends the game. It may stop at a repetition.
    pub fn line(mut self, stop: Stop) -> Result<Json> {
        let (rules, spelling) = (self.table.rules(), shown::spelling(self.sent.notation));
        let mut moves = Vec::new();
        for rated in Judge::new(&self.table, self.history.clone())?.until(stop).line()?.moves {
            moves.push(shown::rated(spelling, rules, &self.history.position(), &rated));
            self.history.play(rated.mv)?;
        }
        Ok(json!({ "moves": moves, "ending": shown::ending(self.history.outcome()) }))
    }

    pub fn review(self, stop: Stop) -> Result<Review> {
        let mut game = Game::new(self.table.rules(), self.start, &self.sent.moves)?;
        game.conventions = self.history.conventions();
        game.outcome = self.sent.result.unwrap_or(self.history.outcome());
        (game.notation, game.players) = (self.sent.notation, self.sent.players);
        Ok(Review::until(game, &self.table, stop)?)
    }
}
