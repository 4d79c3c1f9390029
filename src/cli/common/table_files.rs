//! Tells a table's own files from the user's.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use dobutsu_solver::{Error, Table, board_in};

use super::exit::BadInput;

const FOLDERS: [&str; 2] = ["chunks", "work"];
const LOCK: &str = "dobutsu.lock";
const MANIFEST: &str = "table.dbs";
const PARITY: &str = "parity.dbs";
const RESULT: &str = "result.dbs";
const REACHABLE: &str = "reachable.dbs";
const SIGNATURE: [u8; 7] = *b"DOBUTSU";

/// The directory of the table that one of its files belongs to.
pub fn directory_of(file: &Path) -> Option<&Path> {
    let name = file.file_name()?.to_string_lossy();
    let is_marker =
        ["solve-", "reach-", "restart-", "repair-"].iter().any(|it| name.starts_with(it));
    if is_marker || is_named(file, &[MANIFEST, PARITY, RESULT, REACHABLE]) {
        return file.parent();
    }
    folders_above(file).next()?.parent()
}

/// A run keeps its files in a folder of its own within `work`.
fn folders_above(path: &Path) -> impl Iterator<Item = &Path> {
    path.ancestors().take(3).filter(|entry| is_named(entry, &FOLDERS))
}

/// Whether `verify --repair` can rebuild these files of a directory: the parity stands in for the
/// manifest and for one chunk file, and is itself made from all of them.
pub fn are_repairable(dir: &Path, files: &[&Path]) -> bool {
    let count = |name| files.iter().filter(|file| is_named(file, &[name])).count();
    let is_finished = !matches!(Table::open(dir), Err(Error::Unfinished { .. }));
    let has_parity = dir.join(PARITY).exists() && count(PARITY) == 0;
    is_finished
        && if has_parity {
            files.len() - count(MANIFEST) <= 1
        } else {
            files.len() == 1 && count(PARITY) == 1
        }
}

pub fn is_reachable_set(file: &Path) -> bool {
    is_named(file, &[REACHABLE])
}

/// Refuses an output that would replace or get in the way of a file of any table or solve.
pub fn check_outside(output: &Path) -> Result<(), BadInput> {
    // Both count, because `work` may be a link that leads out of its directory.
    let as_written = std::path::absolute(output).ok();
    let mut ways = as_written.into_iter().chain(resolved(output));
    if ways.any(|path| is_reserved(&path)) || is_signed(output) {
        let name = output.display();
        return Err(BadInput(format!("{name} is among a table's own files; write somewhere else")));
    }
    Ok(())
}

fn resolved(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let in_parent = || Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?));
    fs::canonicalize(&path).ok().or_else(in_parent)
}

fn is_reserved(path: &Path) -> bool {
    let in_a_table = |entry: &Path| {
        entry.parent().is_some_and(|dir| {
            [LOCK, MANIFEST].iter().any(|name| dir.join(name).exists())
                || matches!(board_in(dir), Ok(Some(_)))
        })
    };
    let is_own_file = is_named(path, &[LOCK]) || has_own_extension(path);
    is_own_file && in_a_table(path) || folders_above(path).any(in_a_table)
}

/// Finds a working file that is reached by the path of the disk that `work` is linked to.
fn is_signed(path: &Path) -> bool {
    let mut start = [0; SIGNATURE.len()];
    has_own_extension(path)
        && path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == SIGNATURE
}

fn has_own_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("dbs"))
}

/// Many file systems ignore letter case.
fn is_named(path: &Path, names: &[&str]) -> bool {
    path.file_name().is_some_and(|found| names.iter().any(|name| found.eq_ignore_ascii_case(name)))
}
