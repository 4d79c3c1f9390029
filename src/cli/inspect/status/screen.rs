//! Shows frames of text: each over the last on a terminal, one after another elsewhere.

use console::{Term, truncate_str};

use crate::cli::common::output::print;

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
        let Some((rows, columns)) = terminal.size_checked().filter(|_| can_redraw) else {
            return print(|out| {
                lines.iter().try_for_each(|line| writeln!(out, "{line}"))?;
                if is_last { Ok(()) } else { writeln!(out) }
            });
        };
        let frame = if is_last { lines.to_vec() } else { clip(lines, rows.into(), columns.into()) };
        if self.drawn > 0 {
            terminal.clear_last_lines(self.drawn)?;
        }
        frame.iter().try_for_each(|line| terminal.write_line(line))?;
        self.drawn = frame.len();
        Ok(terminal.flush()?)
    }
}

/// A line that wraps or scrolls away could not be erased.
fn clip(lines: &[String], rows: usize, columns: usize) -> Vec<String> {
    let room = rows.max(2) - 1;
    let mut lines = lines.to_vec();
    if lines.len() > room {
        let hidden = lines.drain(room - 1..).count();
        lines.push(format!("... and {hidden} more lines"));
    }
    lines.iter().map(|line| truncate_str(line, columns, "").into_owned()).collect()
}
