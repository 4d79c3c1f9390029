//! The file system with errors that name their file, and a count of the bytes moved.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::file_system::{FileSystem, Handle, Mapped, Mode};
use super::os::Os;
use crate::error::{Error, Result};

#[derive(Default)]
struct Traffic {
    read: AtomicU64,
    written: AtomicU64,
}

#[derive(Clone)]
pub(crate) struct Disk {
    pub(super) system: Arc<dyn FileSystem>,
    traffic: Arc<Traffic>,
}

impl Disk {
    pub fn real(uncached: bool) -> Disk {
        Disk::new(Arc::new(Os { uncached }))
    }

    pub fn new(system: Arc<dyn FileSystem>) -> Disk {
        Disk { system, traffic: Arc::default() }
    }

    pub fn bytes_read(&self) -> u64 {
        self.traffic.read.load(Relaxed)
    }

    pub fn bytes_written(&self) -> u64 {
        self.traffic.written.load(Relaxed)
    }

    /// Opens a file to read, if it exists.
    pub fn open(&self, path: &Path) -> Result<Option<File>> {
        let handle = unless_missing(self.system.open(path, Mode::Read));
        Ok(handle.map_err(Error::io("open", path))?.map(|handle| self.file(path, handle)))
    }

    pub fn open_log(&self, path: &Path) -> Result<File> {
        Ok(self.file(path, self.system.open(path, Mode::Log).map_err(Error::io("open", path))?))
    }

    /// Starts a file that gets its name from [`File::publish`], or vanishes.
    pub fn stage(&self, path: &Path) -> Result<File> {
        Ok(self
            .file(path, self.system.open(path, Mode::Staged).map_err(Error::io("create", path))?))
    }

    /// The names in a directory; none if it is missing.
    pub fn list(&self, dir: &Path) -> Result<Vec<String>> {
        let names = unless_missing(self.system.list(dir)).map_err(Error::io("list", dir))?;
        Ok(names.unwrap_or_default())
    }

    /// Removes a file, if it exists.
    pub fn remove(&self, path: &Path) -> Result<()> {
        unless_missing(self.system.remove_file(path)).map(drop).map_err(Error::io("remove", path))
    }

    pub fn sync_dir(&self, path: &Path) -> Result<()> {
        self.system.sync_dir(path).map_err(Error::io("sync", path))
    }

    fn file(&self, path: &Path, handle: Box<dyn Handle>) -> File {
        File { path: path.to_owned(), handle, traffic: self.traffic.clone() }
    }
}

pub(super) fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

pub(crate) struct File {
    path: PathBuf,
    handle: Box<dyn Handle>,
    traffic: Arc<Traffic>,
}

impl File {
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn damaged(&self, reason: impl Into<String>) -> Error {
        Error::damaged(&self.path, reason)
    }

    pub fn len(&self) -> Result<u64> {
        self.handle.len().map_err(Error::io("measure", &self.path))
    }

    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.note_read(buffer.len(), self.handle.read_at(offset, buffer))
    }

    pub fn map(&self, offset: u64, length: usize) -> Result<Mapped> {
        self.note_read(length, self.handle.map(offset, length))
    }

    pub fn write_at(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        self.traffic.written.fetch_add(bytes.len() as u64, Relaxed);
        self.handle.write_at(offset, bytes).map_err(Error::io("write", &self.path))
    }

    pub fn set_len(&self, length: u64) -> Result<()> {
        self.handle.set_len(length).map_err(Error::io("truncate", &self.path))
    }

    pub fn sync(&self) -> Result<()> {
        self.handle.sync().map_err(Error::io("sync", &self.path))
    }

    /// Gives a staged file its name, in one step.
    pub fn publish(self) -> Result<()> {
        self.handle.publish().map_err(Error::io("replace", &self.path))
    }

    /// Syncs a staged file and then publishes it, so that its name never leads to lost content.
    pub fn commit(self) -> Result<()> {
        self.sync()?;
        self.publish()
    }

    fn note_read<T>(&self, length: usize, result: io::Result<T>) -> Result<T> {
        self.traffic.read.fetch_add(length as u64, Relaxed);
        result.map_err(|cause| match cause.kind() {
            ErrorKind::UnexpectedEof => self.damaged("it ends too early"),
            _ => Error::io("read", &self.path)(cause),
        })
    }
}
