//! Shows frames of text: each over the last on a terminal, one after another elsewhere.

use anyhow::Context as _;
use console::{Term, truncate_str};

#[derive(Default)]
pub struct Screen {
    /// The lines of the last frame.
    drawn: usize,
}

impl Screen {
    /// The last frame is printed whole, since nothing has to be drawn over it.
    pub fn show(&mut self, lines: &[String], is_last: bool) -> anyhow::Result<()> {
        let terminal = Term::buffered_stdout();
        let can_redraw = terminal.is_term() && !console::is_dumb();
        let mut frame = lines.to_vec();
        match terminal.size_checked().filter(|_| can_redraw) {
            Some((rows, columns)) => {
                if !is_last {
                    frame = clip(frame, rows.into(), columns.into());
                }
                if self.drawn > 0 {
                    terminal.clear_last_lines(self.drawn)?;
                }
            }
            None if is_last => {}
            None => frame.push(String::new()),
        }
        frame.iter().try_for_each(|line| terminal.write_line(line))?;
        self.drawn = frame.len();
        terminal.flush().context("cannot write the output")
    }
}

/// A line that wraps or scrolls away could not be erased.
fn clip(mut lines: Vec<String>, rows: usize, columns: usize) -> Vec<String> {
    let room = rows.max(2) - 1;
    if lines.len() > room {
        let hidden = lines.drain(room - 1..).count();
        lines.push(format!("... and {hidden} more lines"));
    }
    lines.iter().map(|line| truncate_str(line, columns, "").into_owned()).collect()
}
