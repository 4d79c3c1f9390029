//! A solver's directory: its finished files and its lock.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Disk;
use super::disk::unless_missing;
use super::file_system::{Lock, is_forbidden};
use super::names::{self, CHUNKS, Job, LOCK, MANIFEST, PARITY, REACHABLE, RESULT, WORK};
use crate::error::{Error, Result};
use crate::index::Chunk;
use crate::rules::{Board, Rules};

/// Where a board's table is kept unless the user names a directory: a folder in their data
/// directory, such as `~/.local/share/dobutsu/4x3`.
#[cfg(native)]
pub fn default_dir(board: Board) -> Result<PathBuf> {
    default_dir_under(board, Rules::NORMAL)
}

/// As [`default_dir`], for any rules. Changed ones follow the board, as in `4x3_vqpeu_no-try`.
#[cfg(native)]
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

    pub fn parity(&self) -> PathBuf {
        self.root.join(PARITY)
    }

    pub fn result(&self) -> PathBuf {
        self.root.join(RESULT)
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

    /// Whether there are finished files here, or some of them.
    pub fn has_finished_files(&self) -> Result<bool> {
        let is_finished = |name: &String| names::is_finished(name) && !names::is_staged(name);
        Ok(self.has_chunks()? || self.names()?.iter().any(is_finished))
    }

    /// Whether a solve has ended here, with a manifest or a result.
    pub fn is_finished(&self) -> Result<bool> {
        Ok(self.names()?.iter().any(|name| [MANIFEST, RESULT].contains(&name.as_str())))
    }

    pub fn has_result(&self) -> Result<bool> {
        Ok(self.names()?.iter().any(|name| name == RESULT))
    }

    pub fn has_chunks(&self) -> Result<bool> {
        Ok(self.names_in(CHUNKS)?.is_some_and(|all| all.iter().any(|name| names::is_chunk(name))))
    }

    /// Whether a solver has ever taken the directory.
    pub(super) fn has_lock_file(&self) -> Result<bool> {
        Ok(self.names()?.iter().any(|name| name == LOCK))
    }

    /// Refuses a directory that holds someone else's files. Call it when it holds no run.
    pub fn check_not_foreign(&self) -> Result<()> {
        if self.has_lock_file()? || self.has_finished_files()? {
            return Ok(());
        }
        // `work` may be a link that was made for the solve, or be left by an early power cut.
        let is_work_ours = self.is_work_elsewhere()
            || self
                .names_in(WORK)?
                .is_some_and(|all| all.iter().all(|name| Job::of(name).is_some()));
        let is_harmless = |name: &String| {
            names::is_clutter(name)
                || Job::of_marker(name).is_some()
                || name == WORK && is_work_ours
        };
        match self.names()?.into_iter().filter(|name| !is_harmless(name)).min() {
            Some(example) => Err(Error::ForeignDirectory { dir: self.root.clone(), example }),
            None => Ok(()),
        }
    }

    /// Makes the directory and takes its lock. The system frees the lock when its holder dies.
    pub fn lock(&self) -> Result<Lock> {
        self.make(&self.root)?;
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
        let (dir, names) = (self.root.clone(), self.names()?);
        let has = |job| names.iter().any(|name| Job::of_marker(name) == Some(job));
        let is_reaching = has(Job::Reach) && !has(Job::Solve);
        Err(if is_reaching { Error::BusyReaching { dir } } else { Error::Busy { dir } })
    }

    pub fn is_locked(&self) -> Result<bool> {
        let path = self.root.join(LOCK);
        let locked = unless_missing(self.disk.system.is_locked(&path));
        Ok(locked.map_err(Error::io("test the lock", &path))?.unwrap_or(false))
    }

    /// Makes a folder, and the whole path to it durable: an earlier run may have made any part
    /// of that path and died before syncing it.
    pub fn create(&self, folder: &Path) -> Result<()> {
        self.make(folder)?;
        folder.ancestors().skip(1).try_for_each(|parent| {
            match self.disk.sync_dir(or_current(parent)) {
                // A user may own a directory and have no rights to those above it.
                Err(Error::Io { cause, .. }) if is_forbidden(&cause) => Ok(()),
                result => result,
            }
        })
    }

    /// Removes the staged files that an interrupted run leaves.
    pub fn remove_staged(&self) -> Result<()> {
        let is_ours = |name: &str| names::is_finished(name) || Job::of_marker(name).is_some();
        self.remove_from(&self.root, |name| is_ours(name) && names::is_staged(name))?;
        self.remove_from(&self.chunks(), |name| names::is_chunk(name) && names::is_staged(name))
    }

    /// Removes the table or the result. The manifest goes first, so that no table is ever half there.
    pub fn remove_finished(&self) -> Result<()> {
        self.remove_from(&self.root, names::is_finished)?;
        self.disk.sync_dir(&self.root)?;
        self.clear(&self.chunks(), names::is_chunk)
    }

    pub(super) fn is_work_elsewhere(&self) -> bool {
        self.disk.system.is_link(&self.work()) || self.disk.system.is_mount_point(&self.work())
    }

    pub(super) fn names(&self) -> Result<Vec<String>> {
        let names = self.disk.list(&self.root).map_err(|error| match error {
            Error::Io { cause, .. } if cause.kind() == ErrorKind::NotADirectory => {
                let root = self.root.display();
                Error::InvalidArgument(format!("{root} is a file; name a directory"))
            }
            error => error,
        })?;
        if names.is_empty() {
            self.check_links(&self.root)?;
        }
        Ok(names)
    }

    /// The names in one of the solver's folders, unless a plain file has its name.
    pub(super) fn names_in(&self, folder: &str) -> Result<Option<Vec<String>>> {
        match self.disk.list(&self.root.join(folder)) {
            Err(Error::Io { cause, .. }) if cause.kind() == ErrorKind::NotADirectory => Ok(None),
            names => names.map(Some),
        }
    }

    pub(super) fn remove_from(&self, folder: &Path, chosen: impl Fn(&str) -> bool) -> Result<()> {
        let mut names = self.disk.list(folder)?.into_iter().filter(|name| chosen(name));
        names.try_for_each(|name| self.disk.remove(&folder.join(name)))
    }

    /// Removes the solver's files from a folder, and the folder too unless it is the user's: one
    /// that holds other files, a link or a mount point.
    pub(super) fn clear(&self, folder: &Path, is_ours: impl Fn(&str) -> bool) -> Result<()> {
        use ErrorKind::{DirectoryNotEmpty, NotADirectory, ResourceBusy};
        self.remove_from(folder, is_ours)?;
        // Windows would remove the link itself.
        let removal = match self.disk.system.is_link(folder) {
            true => Err(NotADirectory.into()),
            false => self.disk.system.remove_empty_dir(folder),
        };
        match unless_missing(removal) {
            Err(cause)
                if matches!(cause.kind(), DirectoryNotEmpty | NotADirectory | ResourceBusy) =>
            {
                // Or a power cut could bring discarded files back among new ones.
                self.check_links(folder).and_then(|()| self.disk.sync_dir(folder))
            }
            result => result.map(drop).map_err(Error::io("remove", folder)),
        }
    }

    /// Fails if the way to a path is a link to nothing, as to a disk that is not plugged in.
    pub(super) fn check_links(&self, path: &Path) -> Result<()> {
        let Some((link, target)) = self.disk.system.broken_link(path) else { return Ok(()) };
        let cause =
            format!("it leads to {}, which is missing; is its disk plugged in?", target.display());
        Err(Error::io("follow the link", &link)(io::Error::new(ErrorKind::NotFound, cause)))
    }

    fn make(&self, folder: &Path) -> Result<()> {
        self.disk.check_guard()?;
        self.check_links(folder)?;
        self.disk.system.create_dir(folder).map_err(Error::io("create", folder))
    }
}

fn or_current(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}
