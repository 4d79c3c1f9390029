//! Keeps names and other text that came from users from acting on a terminal.

use std::borrow::Cow;
use std::io::{self, Write};

/// Whether a character commands a terminal, or reorders the text around it.
pub fn is_harmful(c: char) -> bool {
    let reorders = matches!(
        c,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    reorders || c.is_control() && !matches!(c, '\n' | '\t')
}

/// The text with such characters spelled as JSON spells them, so that JSON keeps its meaning.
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
