//! Tells a table's own files from the user's.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use dobutsu_solver::board_in;

use super::exit::BadInput;

const FOLDERS: [&str; 2] = ["chunks", "work"];
const LOCK: &str = "dobutsu.lock";
const MANIFEST: &str = "table.dbs";
const REACHABLE: &str = "reachable.dbs";
const SIGNATURE: [u8; 7] = *b"DOBUTSU";

/// The directory of the table that one of its files belongs to.
pub fn directory_of(file: &Path) -> Option<&Path> {
    let parent = file.parent()?;
    let is_nested = is_named(parent, &FOLDERS) && !is_named(file, &[MANIFEST, REACHABLE]);
    if is_nested { parent.parent() } else { Some(parent) }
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
    let mut folders = path.ancestors().take(2).filter(|entry| is_named(entry, &FOLDERS));
    is_own_file && in_a_table(path) || folders.any(in_a_table)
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
