//! Arguments that name a file, standard input or the text itself.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Context as _;
use dobutsu_solver::Position;
use dobutsu_solver::batch::read_only_position;
use dobutsu_solver::notation::{Notation, read_position, text};

use crate::cli::common::exit::BadInput;

const LARGEST_POSITION_FILE: usize = 4096;

/// The position that an argument spells out, or that is in the file it names (`-`: standard input).
pub fn load_position(argument: &str, hint: Option<Notation>) -> anyhow::Result<Position> {
    let path = Path::new(argument);
    match read_position(argument, hint) {
        Ok(position) => return Ok(position),
        Err(_) if argument == "-" || path.exists() => {}
        // Tanaka's text may begin with `-`, so the parser of arguments lets such words through.
        Err(_) if argument.starts_with("--") && !argument.contains('/') => {
            return Err(BadInput(format!("unknown option {argument}; see --help")).into());
        }
        Err(_) if has_file_extension(path) => {
            return Err(BadInput(format!("there is no file {}", text::quote(argument))).into());
        }
        Err(_) => return Ok(read_only_position(argument, hint)?),
    }
    let bytes = read_input(path, LARGEST_POSITION_FILE)?;
    if bytes.len() > LARGEST_POSITION_FILE {
        return Err(BadInput(format!(
            "{argument} has over {LARGEST_POSITION_FILE} bytes, too many for one position; \
             `probe -` reads many, and `review` reads a game"
        ))
        .into());
    }
    let source = if argument == "-" { "standard input" } else { argument };
    read_only_position(&text::decode(&bytes), hint).with_context(|| source.to_owned())
}

/// The bytes of a file (`-`: standard input), cut off one byte past the limit.
pub fn read_input(path: &Path, limit: usize) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match open_input(path)?.take(limit as u64 + 1).read_to_end(&mut bytes) {
        Ok(_) => Ok(bytes),
        Err(cause) if path == Path::new("-") => Err(cause).context("cannot read the input"),
        Err(cause) => Err(unreadable(path, cause).into()),
    }
}

/// A file (`-`: standard input).
pub fn open_input(path: &Path) -> Result<Box<dyn Read>, BadInput> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin().lock()));
    }
    Ok(Box::new(File::open(path).map_err(|cause| unreadable(path, cause))?))
}

fn unreadable(path: &Path, cause: io::Error) -> BadInput {
    BadInput(format!("cannot read {}: {cause}", path.display()))
}

fn has_file_extension(path: &Path) -> bool {
    let extension = path.extension().map_or(&[][..], |extension| extension.as_encoded_bytes());
    !extension.is_empty() && extension.iter().all(u8::is_ascii_alphabetic)
}
