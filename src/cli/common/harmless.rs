//! Keeps names and other text that came from users from acting on a terminal.

use std::borrow::Cow;
use std::io::{self, Write};

use dobutsu_solver::notation::text::is_unprintable;

/// Lines and columns are part of what the commands print.
fn is_harmful(c: char) -> bool {
    is_unprintable(c) && !matches!(c, '\n' | '\t')
}

/// The text with unprintable characters spelled as JSON does, so that JSON keeps its meaning.
pub fn harmless(text: &str) -> Cow<'_, str> {
    if !text.contains(is_harmful) {
        return text.into();
    }
    let spell = |c| if is_harmful(c) { format!("\\u{:04x}", c as u32) } else { c.into() };
    text.chars().map(spell).collect::<String>().into()
}

/// Makes all the text that is written through it [`harmless`].
pub struct Harmless<W>(pub W);

impl<W: Write> Write for Harmless<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for part in bytes.utf8_chunks() {
            self.0.write_all(harmless(part.valid()).as_bytes())?;
            self.0.write_all(part.invalid())?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
