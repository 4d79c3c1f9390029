//! A study's result as text.

use std::io::{self, Write};

use dobutsu_solver::study::Example;

pub trait Describe {
    fn describe(&self, out: &mut dyn Write) -> io::Result<()>;
}

/// Lists positions with their values and best moves, unless there are none.
pub fn list(out: &mut dyn Write, heading: &str, examples: &[Example]) -> io::Result<()> {
    if !examples.is_empty() {
        writeln!(out, "\n{heading}, with value and best moves:")?;
    }
    let width = examples.iter().map(|e| e.position.to_string().len()).max().unwrap_or(0);
    examples.iter().try_for_each(|Example { position, value, best_moves, .. }| {
        let moves: Vec<String> = best_moves.iter().map(ToString::to_string).collect();
        writeln!(out, "  {:<width$}  {value:<11}  {}", position.to_string(), moves.join(" "))
    })
}
