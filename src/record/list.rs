//! Records in Latin letters: PGN, and the move lists of USI, UCI, Tanaka and clausecker.

use super::claim::Claim;
use super::tags::{self, Tags};
use super::transcript::{Transcript, has_ranks};
use crate::game::Victory;
use crate::notation::Notation::{self, Clausecker, Dobutsu, FairyFen, Lishogi, San, Tanaka};
use crate::notation::{is_position_string, read_position, tanaka};

/// The deepest nesting of variations.
const DEEPEST: usize = 64;

struct Reader<'a> {
    rest: &'a str,
    hint: Option<Notation>,
    transcript: Transcript,
    tags: Tags,
    /// How many variations are open.
    depth: usize,
    has_ended: bool,
}

pub(super) fn read(text: &str, hint: Option<Notation>) -> Result<Transcript, String> {
    let notations = &[Lishogi, FairyFen, Dobutsu, Clausecker, San, Tanaka];
    let transcript = Transcript { notations, ..Transcript::default() };
    let mut reader =
        Reader { rest: text, hint, transcript, tags: Tags::default(), depth: 0, has_ended: false };
    while !reader.rest.is_empty() {
        reader.advance()?;
    }
    let Reader { mut transcript, tags, depth, .. } = reader;
    if depth > 0 {
        return Err("a variation lacks its closing `)`".into());
    }
    if !tags.any && transcript.start.is_none() && transcript.moves.is_empty() {
        return Err("the record is empty; give a game or a position".into());
    }
    if tags.any {
        transcript.notations = &[San, FairyFen];
    }
    transcript.claim = transcript.claim.map(|claim| tags.refine(claim));
    Ok(transcript)
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ','
}

impl<'a> Reader<'a> {
    /// Takes the next comment, bracket, tag or word.
    fn advance(&mut self) -> Result<(), String> {
        self.rest = self.rest.trim_start_matches(is_separator);
        let Some(first) = self.rest.chars().next() else { return Ok(()) };
        match first {
            '{' => {
                let closed = self.rest.split_once('}');
                self.rest = closed.ok_or("a comment lacks its closing `}`")?.1;
            }
            '%' if self.rest.starts_with("%TORYO") => {
                self.take_line();
                self.end(Some(Claim::MoverLost(Victory::Resign)));
            }
            ';' | '#' | '\'' | '%' => _ = self.take_line(),
            '(' if self.depth == DEEPEST => {
                return Err(format!("variations are nested over the limit of {DEEPEST} deep"));
            }
            '(' => (self.depth, self.rest) = (self.depth + 1, &self.rest[1..]),
            ')' => {
                self.depth = self.depth.checked_sub(1).ok_or("a `)` closes no variation")?;
                self.rest = &self.rest[1..];
            }
            _ if self.depth > 0 => _ = self.take_word(),
            '[' if self.has_begun() => self.stop_at_next_game(),
            '[' if tags::begins(self.rest) => {
                self.rest = self.tags.read(self.rest, &mut self.transcript)?;
            }
            _ if !self.has_begun() && tanaka::begins(self.rest) => self.tanaka_position()?,
            _ => self.word()?,
        }
        Ok(())
    }

    fn word(&mut self) -> Result<(), String> {
        let from_word = self.rest;
        let word = self.take_word();
        let is_position = has_ranks(word)
            || matches!(word, "startpos" | "sfen" | "fen")
            || (word.len() <= 2 && is_position_string(from_word.get(..4).unwrap_or_default()));
        match word {
            "position" | "new" if self.has_begun() => self.stop_at_next_game(),
            "position" => self.transcript.notations = &[Lishogi, FairyFen],
            "new" | "force" => self.transcript.notations = &[Clausecker, Dobutsu],
            "moves" | "setup" | "quit" | "exit" => {}
            "go" => _ = self.take_line(),
            "*" => self.end(None),
            "resign" | "resigns" => self.end(Some(Claim::MoverLost(Victory::Resign))),
            _ if tags::score(word).is_some() => self.end(tags::score(word)),
            _ if is_position && (self.has_begun() || self.transcript.start.is_some()) => {
                self.stop_at_next_game();
            }
            _ if is_position => {
                self.rest = from_word;
                self.position()?;
            }
            _ => self.move_text(word)?,
        }
        Ok(())
    }

    fn move_text(&mut self, word: &str) -> Result<(), String> {
        let unnumbered = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_numbered = unnumbered.is_empty() || unnumbered.starts_with('.');
        let word = if is_numbered { unnumbered.trim_start_matches('.') } else { word };
        let mut text = word.trim_end_matches(['!', '?']).to_owned();
        if text.is_empty() || text.starts_with('$') {
            return Ok(());
        }
        if self.has_ended {
            self.stop_at_next_game();
            return Ok(());
        }
        // clausecker pads a drop to the width of a step: `C  *c1`.
        if text.len() == 1 && self.rest.trim_start().starts_with('*') {
            self.rest = self.rest.trim_start();
            text += self.take_word();
        }
        self.transcript.push(text)
    }

    /// Reads a position, which runs to the word `moves` or the end of its line.
    fn position(&mut self) -> Result<(), String> {
        let from_position = self.rest;
        let word = self.take_word();
        let start = read_position(word, self.hint).or_else(|_| {
            let line = from_position.lines().next().unwrap_or_default();
            let text = line.split("moves").next().unwrap_or_default();
            self.rest = &from_position[text.len()..];
            read_position(text, self.hint)
        });
        self.transcript.start = Some(start.map_err(|error| error.to_string())?);
        Ok(())
    }

    fn tanaka_position(&mut self) -> Result<(), String> {
        let from_position = self.rest;
        while !self.rest.is_empty() && !self.take_line().trim().ends_with(['+', '-']) {}
        let text = &from_position[..from_position.len() - self.rest.len()];
        let start = read_position(text, None).map_err(|error| error.to_string())?;
        match self.transcript.start {
            None => self.transcript.start = Some(start),
            Some(_) => self.stop_at_next_game(),
        }
        Ok(())
    }

    fn has_begun(&self) -> bool {
        self.has_ended || !self.transcript.moves.is_empty()
    }

    fn end(&mut self, claim: Option<Claim>) {
        self.transcript.claim = claim.or(self.transcript.claim);
        self.has_ended = true;
    }

    fn stop_at_next_game(&mut self) {
        self.transcript.note_more_games();
        self.rest = "";
    }

    fn take_line(&mut self) -> &'a str {
        let line;
        (line, self.rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
        line
    }

    /// Takes at least one character, unless the text has run out.
    fn take_word(&mut self) -> &'a str {
        let ends_word = |&(_, c): &(usize, char)| is_separator(c) || "{}();$".contains(c);
        let end = self.rest.char_indices().skip(1).find(ends_word);
        let word;
        (word, self.rest) = self.rest.split_at(end.map_or(self.rest.len(), |(at, _)| at));
        word
    }
}
