//! Splits a stream into positions: one a line, except that Tanaka's take several.

use std::io::{self, Read};

use crate::cli::common::lines::{Line, Lines};
use dobutsu_solver::notation::tanaka;
use dobutsu_solver::notation::text::normalise;

pub const LONGEST_LINE: usize = 1024;

/// Eight ranks, the hands and the side to move.
const MOST_LINES: usize = 10;

pub struct Entries<'a> {
    lines: Lines<'a>,
    /// The line that showed the entry before it to be cut short.
    waiting: Option<Line>,
}

impl<'a> Entries<'a> {
    pub fn new(input: impl Read + 'a) -> Entries<'a> {
        Entries { lines: Lines::new(input, LONGEST_LINE), waiting: None }
    }

    pub fn would_wait(&self) -> bool {
        self.waiting.is_none() && self.lines.would_wait()
    }

    /// The next entry, numbered by its first line, with full-width characters made plain.
    pub fn next_entry(&mut self) -> io::Result<Option<Line>> {
        let Some(mut entry) = self.next_line()? else { return Ok(None) };
        let is_one_rank = |text: &str| tanaka::begins(text) && !text.contains(char::is_numeric);
        let Some(text) = entry.text.as_mut().filter(|text| is_one_rank(text)) else {
            return Ok(Some(entry));
        };
        for _ in 1..MOST_LINES {
            let line = self.next_line()?;
            let next = line.as_ref().and_then(|line| line.text.as_deref());
            let Some(next) = next.filter(|next| tanaka::continues(next) || tanaka::ends(next))
            else {
                self.waiting = line;
                break;
            };
            *text += &format!("\n{next}");
            if tanaka::ends(next) {
                break;
            }
        }
        Ok(Some(entry))
    }

    fn next_line(&mut self) -> io::Result<Option<Line>> {
        if let Some(line) = self.waiting.take() {
            return Ok(Some(line));
        }
        let plain = |text: String| if text.is_ascii() { text } else { normalise(&text).into() };
        Ok(self.lines.next_line()?.map(|line| Line { text: line.text.map(plain), ..line }))
    }
}
