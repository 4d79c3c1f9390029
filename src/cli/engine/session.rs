//! The engine's state, and its replies to each command.

use std::time::Instant;

use dobutsu_solver::{Board, Position, Result, Table, Value};

use super::protocol::{MOST_LINES, Protocol, letters_in};
use super::{game, lines};
use crate::cli::common::Context;
use crate::cli::lookup::steps;
use dobutsu_solver::notation::Notation;
use dobutsu_solver::notation::text::quote;

pub struct Session<'a> {
    context: &'a Context,
    table: Option<Table>,
    protocol: Protocol,
    /// The drop letters of USI that an option chose.
    chosen_letters: Option<Notation>,
    /// Those that the GUI seems to use.
    seen_letters: Notation,
    line_count: usize,
    /// The game so far, or what was wrong with it. `None` is the start.
    game: Option<Result<Vec<Position>, String>>,
    /// The `bestmove` that waits for `stop` or `ponderhit`.
    held_back: Option<String>,
    replies: Vec<String>,
}

impl<'a> Session<'a> {
    pub fn new(context: &'a Context) -> Session<'a> {
        Session {
            context,
            table: None,
            protocol: Protocol::Usi,
            chosen_letters: None,
            seen_letters: Notation::Lishogi,
            line_count: 1,
            game: None,
            held_back: None,
            replies: Vec::new(),
        }
    }

    /// Opens a table unless one is open, so that a solve may finish while the engine runs.
    pub fn check_table(&mut self) -> Result<()> {
        if self.table.is_none() {
            self.table = Some(self.context.table()?);
        }
        Ok(())
    }

    pub fn take_replies(&mut self) -> Vec<String> {
        std::mem::take(&mut self.replies)
    }

    /// Carries out a command, and says whether to wait for another.
    pub fn obey(&mut self, command: &str) -> bool {
        let words: Vec<&str> = command.split_whitespace().collect();
        let Some((&name, arguments)) = words.split_first() else { return true };
        match name {
            "usi" | "uci" => {
                self.protocol = if name == "usi" { Protocol::Usi } else { Protocol::Uci };
                self.replies.push(self.protocol.greeting());
            }
            "isready" => {
                if let Err(error) = self.check_table() {
                    self.tell(error);
                }
                self.replies.push("readyok".into());
            }
            "setoption" => self.set_option(arguments),
            "usinewgame" | "ucinewgame" => self.game = None,
            "position" => {
                self.seen_letters = letters_in(arguments).unwrap_or(self.seen_letters);
                self.game = Some(game::read(arguments, self.usual_board()));
            }
            "go" => self.go(arguments),
            "stop" | "ponderhit" | "gameover" | "quit" => {
                self.replies.extend(self.held_back.take())
            }
            "debug" | "register" => {}
            _ => self.tell(format_args!("unknown command {}", quote(name))),
        }
        name != "quit"
    }

    /// It can only have been a game, so the one before must not be answered in its place.
    pub fn refuse_long_command(&mut self, limit: usize) -> bool {
        self.game = Some(Err(format!("the command was longer than {limit} bytes")));
        true
    }

    fn tell(&mut self, message: impl ToString) {
        self.replies.push(format!("info string {}", message.to_string().replace('\n', " ")));
    }

    fn usual_board(&self) -> Board {
        let named = self.table.as_ref().filter(|_| self.context.named_dir().is_some());
        named.map(Table::board).or(self.context.board).unwrap_or(Board::STANDARD)
    }

    fn set_option(&mut self, words: &[&str]) {
        let words = words.join(" ").to_lowercase();
        let words = words.strip_prefix("name ").unwrap_or(&words);
        let Some((name, value)) = words.split_once(" value ").or(words.split_once(' ')) else {
            return;
        };
        match (name, value) {
            ("multipv" | "usi_multipv", _) => match value.parse::<usize>() {
                Ok(count) => self.line_count = count.clamp(1, MOST_LINES),
                Err(_) => self.tell(format_args!("MultiPV takes 1 to {MOST_LINES}")),
            },
            ("dropletters", "rbp") => self.chosen_letters = Some(Notation::Lishogi),
            ("dropletters", "gec") => self.chosen_letters = Some(Notation::FairySfen),
            ("dropletters", _) => self.chosen_letters = None,
            // Only a GUI made for Fairy-Stockfish uses this name in USI.
            ("uci_variant", "dobutsu") => self.seen_letters = Notation::FairySfen,
            ("usi_variant", "dobutsu") => {}
            ("uci_variant" | "usi_variant", _) => {
                self.tell(format_args!("this engine plays only dobutsu, not {}", quote(value)));
            }
            _ => {}
        }
    }

    fn go(&mut self, words: &[&str]) {
        self.replies.extend(self.held_back.take());
        // In USI this asks for a mate by checks alone, which is another puzzle.
        if self.protocol == Protocol::Usi && words.contains(&"mate") {
            return self.replies.push("checkmate notimplemented".into());
        }
        let choice = self.analyse(words).unwrap_or_else(|error| {
            self.tell(error);
            self.protocol.no_move(false).into()
        });
        self.held_back = Some(format!("bestmove {choice}"));
        if !words.iter().any(|&word| word == "infinite" || word == "ponder") {
            self.replies.extend(self.held_back.take());
        }
    }

    /// Adds the `info` lines to the replies, and returns what follows `bestmove`.
    fn analyse(&mut self, words: &[&str]) -> anyhow::Result<String> {
        let began = Instant::now();
        let start = || Ok(vec![Position::start(self.usual_board())]);
        let history = self.game.clone().unwrap_or_else(start).map_err(anyhow::Error::msg)?;
        let position = history[history.len() - 1];
        let table = match self.table.take_if(|table| table.board() == position.board()) {
            Some(table) => table,
            None => self.context.table_for(position.board())?,
        };
        let table = self.table.insert(table);
        let listed = words.iter().skip_while(|&&word| word != "searchmoves");
        let only: Vec<_> = listed.filter_map(|text| game::legal_move(text, &position)).collect();
        let lines = lines::best(table, &history, &only, self.line_count)?;
        let notation = match self.protocol {
            Protocol::Usi => self.chosen_letters.unwrap_or(self.seen_letters),
            Protocol::Uci => Notation::FairyFen,
        };
        let mut choice = None;
        for (rank, line) in (1..).zip(&lines) {
            let moves: Vec<String> = steps(&position, line)
                .map(|(before, rated)| notation.mv(before, rated.mv))
                .collect();
            self.replies.push(format!(
                "info depth {depth} seldepth {depth} multipv {rank} score {} nodes {depth} time {} pv {}",
                self.protocol.score(line[0].value),
                began.elapsed().as_millis(),
                moves.join(" "),
                depth = moves.len(),
            ));
            choice.get_or_insert_with(|| moves[..moves.len().min(2)].join(" ponder "));
        }
        if let Some(choice) = choice {
            return Ok(choice);
        }
        let value = table.value(&position)?;
        self.replies.push(format!("info depth 0 score {}", self.protocol.score(value)));
        Ok(self.protocol.no_move(value > Value::Draw).into())
    }
}
