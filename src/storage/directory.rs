//! The names in a solver's directory, its lock, and which files are the solver's to delete.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Disk;
use super::disk::unless_missing;
use super::file_system::{Lock, STAGED_LETTERS, STAGED_SUFFIX, is_forbidden};
use crate::error::{Error, Result};
use crate::index::Chunk;
use crate::rules::{Board, Rules, Square};

const LOCK: &str = "dobutsu.lock";
const MANIFEST: &str = "table.dbs";
const REACHABLE: &str = "reachable.dbs";
const CHUNKS: &str = "chunks";
const WORK: &str = "work";
const CHECKPOINT: &str = "checkpoint.dbs";
const PROGRESS: &str = "progress.dbs";
const HISTORY: &str = "history.dbs";
const SPILL: &str = "spill-";

/// What systems and file managers put into directories that their users think empty.
const CLUTTER: [&str; 4] = [".DS_Store", "Thumbs.db", "desktop.ini", "lost+found"];

/// Where a board's table is kept unless the user names a directory: a folder in their data
/// directory, such as `~/.local/share/dobutsu/4x3`.
pub fn default_dir(board: Board) -> Result<PathBuf> {
    default_dir_under(board, Rules::NORMAL)
}

/// As [`default_dir`], for any rules. Changed ones follow the board, as in `4x3_vqpeu_no-try`.
pub fn default_dir_under(board: Board, rules: Rules) -> Result<PathBuf> {
    let name = if rules.is_normal() { board.to_string() } else { format!("{board},{rules}") };
    let data = dirs::data_local_dir().ok_or_else(|| {
        Error::InvalidArgument("this user has no data directory; name one with --dir".into())
    })?;
    Ok(data.join("dobutsu").join(name.replace(',', "_")))
}

#[derive(Clone)]
pub(crate) struct Directory {
    pub disk: Disk,
    root: PathBuf,
}

impl Directory {
    pub fn new(disk: Disk, root: &Path) -> Directory {
        Directory { disk, root: or_current(root).to_owned() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn manifest(&self) -> PathBuf {
        self.root.join(MANIFEST)
    }

    pub fn reachable(&self) -> PathBuf {
        self.root.join(REACHABLE)
    }

    pub fn chunks(&self) -> PathBuf {
        self.root.join(CHUNKS)
    }

    pub fn chunk(&self, chunk: Chunk) -> PathBuf {
        self.chunks().join(format!("{chunk}.dbs"))
    }

    pub fn work(&self) -> PathBuf {
        self.root.join(WORK)
    }

    pub fn checkpoint(&self) -> PathBuf {
        self.work().join(CHECKPOINT)
    }

    pub fn progress(&self) -> PathBuf {
        self.work().join(PROGRESS)
    }

    pub fn history(&self) -> PathBuf {
        self.work().join(HISTORY)
    }

    pub fn spill(&self, shelf: &str, generation: u32) -> PathBuf {
        self.work().join(format!("{SPILL}{shelf}-{generation}.dbs"))
    }

    /// Whether the solver has data here, whole or not.
    pub fn has_data(&self) -> Result<bool> {
        let holds = |folder, is_ours: fn(&str) -> bool| -> Result<bool> {
            Ok(self.names_in(folder)?.is_some_and(|names| names.iter().any(|name| is_ours(name))))
        };
        // The manifest is looked for last: a solve that is ending writes it before it clears up.
        Ok(holds(WORK, is_work)?
            || holds(CHUNKS, is_chunk)?
            || self.names()?.iter().any(|name| name == MANIFEST))
    }

    /// Refuses a directory that holds only someone else's files.
    pub fn check_not_foreign(&self) -> Result<()> {
        let mut names = self.names()?;
        if names.iter().any(|name| name == LOCK) || self.has_data()? {
            return Ok(());
        }
        // An early power cut can keep the work folder, still empty, and lose the lock.
        let is_work_empty = self.names_in(WORK)?.is_some_and(|names| names.is_empty());
        names.retain(|name| !(CLUTTER.contains(&name.as_str()) || name == WORK && is_work_empty));
        let example = names.into_iter().min();
        example.map_or(Ok(()), |example| {
            Err(Error::ForeignDirectory { dir: self.root.clone(), example })
        })
    }

    /// Makes the directory and takes its lock. The system frees the lock when its holder dies.
    pub fn lock(&self) -> Result<Lock> {
        self.disk.system.create_dir(&self.root).map_err(Error::io("create", &self.root))?;
        let path = self.root.join(LOCK);
        // A status query holds the lock for an instant, which must not turn a solve away.
        for _ in 0..20 {
            if let Some(lock) =
                self.disk.system.try_lock(&path).map_err(Error::io("lock", &path))?
            {
                return Ok(lock);
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        Err(Error::Busy { dir: self.root.clone() })
    }

    pub fn is_locked(&self) -> Result<bool> {
        let path = self.root.join(LOCK);
        let locked = unless_missing(self.disk.system.is_locked(&path));
        Ok(locked.map_err(Error::io("test the lock", &path))?.unwrap_or(false))
    }

    /// Makes a folder, and the whole path to it durable: an earlier run may have made any part
    /// of that path and died before syncing it.
    pub fn create(&self, folder: &Path) -> Result<()> {
        self.disk.system.create_dir(folder).map_err(Error::io("create", folder))?;
        folder.ancestors().skip(1).try_for_each(|parent| {
            match self.disk.sync_dir(or_current(parent)) {
                // A user may own a directory and have no rights to those above it.
                Err(Error::Io { cause, .. }) if is_forbidden(&cause) => Ok(()),
                result => result,
            }
        })
    }

    /// The free space where the directory is, or will be.
    pub fn free_space(&self) -> Result<u64> {
        let mut places = self.root.ancestors().chain([Path::new(".")]);
        let found =
            places.find_map(|place| unless_missing(self.disk.system.free_space(place)).transpose());
        found.unwrap_or(Ok(0)).map_err(Error::io("measure the free space of", &self.root))
    }

    /// The size of the solver's working files.
    pub fn work_bytes(&self) -> Result<u64> {
        self.bytes_in(&self.work(), is_work)
    }

    /// The size of the chunk files written so far.
    pub fn chunk_bytes(&self) -> Result<u64> {
        self.bytes_in(&self.chunks(), is_chunk)
    }

    /// Removes what an interrupted run leaves that no later run reads.
    pub fn remove_leftovers(&self) -> Result<()> {
        let is_staged = |name: &str| name.ends_with(STAGED_SUFFIX);
        self.remove_from(&self.root, |name| is_finished(name) && is_staged(name))?;
        self.remove_from(&self.chunks(), |name| is_chunk(name) && is_staged(name))?;
        self.remove_from(&self.work(), |name| is_work(name) && (is_staged(name) || is_spill(name)))
    }

    /// Removes the working files. In this order, no record outlives a later one or the history
    /// that it describes.
    pub fn remove_work(&self) -> Result<()> {
        if self.names()?.iter().all(|name| name != WORK) {
            return Ok(());
        }
        self.disk.remove(&self.progress())?;
        self.disk.remove(&self.checkpoint())?;
        self.clear(&self.work(), is_work)
    }

    /// Removes all that the solver wrote. The manifest goes first, so that no table is ever
    /// half there.
    pub fn remove_all(&self) -> Result<()> {
        self.remove_from(&self.root, is_finished)?;
        self.disk.sync_dir(&self.root)?;
        self.clear(&self.chunks(), is_chunk)?;
        self.remove_work()
    }

    fn names(&self) -> Result<Vec<String>> {
        self.disk.list(&self.root).map_err(|error| match error {
            Error::Io { cause, .. } if cause.kind() == ErrorKind::NotADirectory => {
                Error::InvalidArgument(format!(
                    "{} is a file; name a directory",
                    self.root.display()
                ))
            }
            error => error,
        })
    }

    /// The names in one of the solver's folders, unless a plain file has its name.
    fn names_in(&self, folder: &str) -> Result<Option<Vec<String>>> {
        match self.disk.list(&self.root.join(folder)) {
            Err(Error::Io { cause, .. }) if cause.kind() == ErrorKind::NotADirectory => Ok(None),
            names => names.map(Some),
        }
    }

    fn bytes_in(&self, folder: &Path, is_ours: fn(&str) -> bool) -> Result<u64> {
        let names = self.disk.list(folder)?.into_iter().filter(|name| is_ours(name));
        // A running solver may delete a file between the listing and the look at it.
        names.map(|name| self.disk.open(&folder.join(name))?.map_or(Ok(0), |file| file.len())).sum()
    }

    fn remove_from(&self, folder: &Path, chosen: impl Fn(&str) -> bool) -> Result<()> {
        let mut names = self.disk.list(folder)?.into_iter().filter(|name| chosen(name));
        names.try_for_each(|name| self.disk.remove(&folder.join(name)))
    }

    /// Removes the solver's files from a folder, and the folder too unless it is the user's: one
    /// that holds other files, a link or a mount point.
    fn clear(&self, folder: &Path, is_ours: fn(&str) -> bool) -> Result<()> {
        use ErrorKind::{DirectoryNotEmpty, NotADirectory, ResourceBusy};
        self.remove_from(folder, is_ours)?;
        match unless_missing(self.disk.system.remove_empty_dir(folder)) {
            Err(cause)
                if matches!(cause.kind(), DirectoryNotEmpty | NotADirectory | ResourceBusy) =>
            {
                // Or a power cut could bring discarded files back among new ones.
                self.disk.sync_dir(folder)
            }
            result => result.map(drop).map_err(Error::io("remove", folder)),
        }
    }
}

fn or_current(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}

/// The name that a file has, or will have once published.
fn published(name: &str) -> &str {
    let staged = name.strip_suffix(STAGED_SUFFIX).and_then(|name| name.rsplit_once('.'));
    staged.filter(|(_, letters)| letters.len() == STAGED_LETTERS).map_or(name, |(real, _)| real)
}

fn is_finished(name: &str) -> bool {
    [MANIFEST, REACHABLE].contains(&published(name))
}

fn is_work(name: &str) -> bool {
    let name = published(name);
    [CHECKPOINT, PROGRESS, HISTORY].contains(&name) || is_spill(name)
}

fn is_spill(name: &str) -> bool {
    let middle = name.strip_prefix(SPILL).and_then(|name| name.strip_suffix(".dbs"));
    let parts = middle.and_then(|middle| middle.split_once('-'));
    parts.is_some_and(|(_shelf, generation)| generation.parse::<u32>().is_ok())
}

fn is_chunk(name: &str) -> bool {
    let parts: Vec<&str> = published(name).split(['-', '.']).collect();
    let is_square = |text: &str| text.parse::<Square>().is_ok();
    matches!(parts[..], [mover, waiter, hand, "dbs"] if is_square(mover) && is_square(waiter)
        && matches!(hand.as_bytes(), [b'c', b'0'..=b'2', b'g', b'0'..=b'2', b'e', b'0'..=b'2']))
}
