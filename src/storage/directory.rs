//! The names in a solver's directory, its lock, and which files are the solver's to delete.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Disk;
use super::disk::unless_missing;
use super::seam::{Lock, STAGED_SUFFIX};
use crate::error::{Error, Result};
use crate::index::Chunk;
use crate::rules::{Board, Square};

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
    let data = dirs::data_local_dir().ok_or_else(|| {
        Error::InvalidArgument("this user has no data directory; name one with --dir".into())
    })?;
    Ok(data.join("dobutsu").join(board.to_string()))
}

#[derive(Clone)]
pub(crate) struct Directory {
    pub disk: Disk,
    root: PathBuf,
}

impl Directory {
    pub fn new(disk: Disk, root: &Path) -> Directory {
        let root = if root.as_os_str().is_empty() { Path::new(".") } else { root };
        Directory { disk, root: root.to_owned() }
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
        let names = self.names()?;
        let holds = |folder: &str, is_ours: fn(&str) -> bool| -> Result<bool> {
            let listed = names.iter().any(|name| name == folder);
            // A plain file of that name is someone else's.
            Ok(listed
                && self
                    .disk
                    .list(&self.root.join(folder))
                    .is_ok_and(|n| n.iter().any(|n| is_ours(n))))
        };
        Ok(names.iter().any(|name| name == MANIFEST)
            || holds(WORK, is_work)?
            || holds(CHUNKS, is_chunk)?)
    }

    /// Refuses a directory that holds only someone else's files.
    pub fn check_not_foreign(&self) -> Result<()> {
        let mut names = self.names()?;
        names.retain(|name| !CLUTTER.contains(&name.as_str()));
        if names.iter().any(|name| name == LOCK) || self.has_data()? {
            return Ok(());
        }
        let example = names.into_iter().min();
        example.map_or(Ok(()), |example| {
            Err(Error::ForeignDirectory { dir: self.root.clone(), example })
        })
    }

    /// Makes the directory and takes its lock. The system frees the lock when its holder dies.
    pub fn lock(&self) -> Result<Lock> {
        self.create(&self.root)?;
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

    /// Makes a folder, and its name durable.
    pub fn create(&self, folder: &Path) -> Result<()> {
        self.disk.system.create_dir(folder).map_err(Error::io("create", folder))?;
        let parent = folder.parent().filter(|parent| !parent.as_os_str().is_empty());
        match self.disk.sync_dir(parent.unwrap_or(Path::new("."))) {
            // A user may own a directory and not be allowed to read its parent.
            Err(Error::Io { cause, .. }) if cause.kind() == ErrorKind::PermissionDenied => Ok(()),
            result => result,
        }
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
        self.remove_from(&self.work(), |name| {
            is_work(name) && (is_staged(name) || name.starts_with(SPILL))
        })
    }

    pub fn remove_work(&self) -> Result<()> {
        self.remove_from(&self.work(), is_work)?;
        self.remove_if_empty(&self.work())
    }

    /// Removes all that the solver wrote. The manifest goes first, so that no table is ever
    /// half there.
    pub fn remove_all(&self) -> Result<()> {
        self.remove_from(&self.root, is_finished)?;
        self.disk.sync_dir(&self.root)?;
        self.remove_from(&self.chunks(), is_chunk)?;
        self.remove_if_empty(&self.chunks())?;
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

    fn bytes_in(&self, folder: &Path, is_ours: fn(&str) -> bool) -> Result<u64> {
        let names = self.disk.list(folder)?.into_iter().filter(|name| is_ours(name));
        // A running solver may delete a file between the listing and the look at it.
        names.map(|name| self.disk.open(&folder.join(name))?.map_or(Ok(0), |file| file.len())).sum()
    }

    fn remove_from(&self, folder: &Path, chosen: impl Fn(&str) -> bool) -> Result<()> {
        let mut names = self.disk.list(folder)?.into_iter().filter(|name| chosen(name));
        names.try_for_each(|name| self.disk.remove(&folder.join(name)))
    }

    fn remove_if_empty(&self, folder: &Path) -> Result<()> {
        match unless_missing(self.disk.system.remove_empty_dir(folder)) {
            Err(cause) if cause.kind() != ErrorKind::DirectoryNotEmpty => {
                Err(Error::io("remove", folder)(cause))
            }
            _ => Ok(()),
        }
    }
}

/// The name that a file has, or will have once published.
fn published(name: &str) -> &str {
    let staged = name.strip_suffix(STAGED_SUFFIX).and_then(|name| name.rsplit_once('.'));
    staged.map_or(name, |(real, _)| real)
}

fn is_finished(name: &str) -> bool {
    [MANIFEST, REACHABLE].contains(&published(name))
}

fn is_work(name: &str) -> bool {
    let name = published(name);
    [CHECKPOINT, PROGRESS, HISTORY].contains(&name)
        || (name.starts_with(SPILL) && name.ends_with(".dbs"))
}

fn is_chunk(name: &str) -> bool {
    let parts: Vec<&str> = published(name).split(['-', '.']).collect();
    let is_square = |text: &str| text.parse::<Square>().is_ok();
    matches!(parts[..], [mover, waiter, hand, "dbs"] if is_square(mover) && is_square(waiter)
        && matches!(hand.as_bytes(), [b'c', _, b'g', _, b'e', _]))
}
