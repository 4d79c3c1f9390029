//! The real file system.

#[cfg(unix)]
#[path = "unix.rs"]
mod platform;
#[cfg(windows)]
#[path = "windows.rs"]
mod platform;

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use tempfile::TempPath;

use super::file_system::{
    FileSystem, Handle, Lock, Mapped, Mode, STAGED_LETTERS, STAGED_SUFFIX, is_forbidden,
    read_to_memory,
};

/// How much of a file may pile up in the page cache when direct I/O cannot keep it out.
const CACHED_LIMIT: usize = 8 << 20;

pub(super) struct Os {
    /// Keep files out of the page cache.
    pub uncached: bool,
}

impl FileSystem for Os {
    fn open(&self, path: &Path, mode: Mode) -> io::Result<Box<dyn Handle>> {
        let mut options = OpenOptions::new();
        options.read(true).write(mode != Mode::Read);
        let mut evicts = self.uncached;
        let mut rename = None;
        let file = match mode {
            Mode::Read => options.open(path)?,
            Mode::Log => {
                options.create(true);
                // Some file systems refuse direct I/O. Evicting pages is the next best thing.
                match self.uncached.then(|| platform::open_direct(&options, path)) {
                    Some(Ok(file)) => {
                        evicts = false;
                        file
                    }
                    _ => options.open(path)?,
                }
            }
            Mode::Staged => {
                let mut prefix = path.file_name().unwrap_or_default().to_owned();
                prefix.push(".");
                // Opening it ourselves gives the usual permissions, not a temporary file's 0600.
                let (file, temporary) = tempfile::Builder::new()
                    .prefix(&prefix)
                    .rand_bytes(STAGED_LETTERS)
                    .suffix(STAGED_SUFFIX)
                    .make_in(path.parent().unwrap_or(path), |name| {
                        options.create_new(true).open(name)
                    })?
                    .into_parts();
                rename = Some((temporary, path.to_owned()));
                file
            }
        };
        Ok(Box::new(OsFile { file, rename, evicts, cached: AtomicUsize::new(0) }))
    }

    fn create_dir(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(path)
    }

    fn list(&self, dir: &Path) -> io::Result<Vec<String>> {
        fs::read_dir(dir)?
            .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
            .collect()
    }

    fn remove_file(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn remove_empty_dir(&self, path: &Path) -> io::Result<()> {
        fs::remove_dir(path)
    }

    fn sync_dir(&self, path: &Path) -> io::Result<()> {
        platform::sync_dir(path)
    }

    fn try_lock(&self, path: &Path) -> io::Result<Option<Lock>> {
        let file = match OpenOptions::new().append(true).read(true).create(true).open(path) {
            // A finished table that may only be read can still be checked.
            Err(error) if is_forbidden(&error) => File::open(path).map_err(|_| error)?,
            file => file?,
        };
        Ok(acquired(file.try_lock())?.then(|| Box::new(Held(file)) as Lock))
    }

    fn is_locked(&self, path: &Path) -> io::Result<bool> {
        Ok(!acquired(Held(File::open(path)?).0.try_lock_shared())?)
    }

    fn free_space(&self, dir: &Path) -> io::Result<u64> {
        fs4::available_space(dir)
    }
}

/// Unlocks when dropped. Closing is not enough: a child that another thread is starting shares
/// the open file, and so would keep the lock for a moment.
struct Held(File);

impl Drop for Held {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

/// Where locking is unsupported, going on unlocked is better than never solving.
fn acquired(attempt: Result<(), TryLockError>) -> io::Result<bool> {
    match attempt {
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) if error.kind() != ErrorKind::Unsupported => Err(error),
        _ => Ok(true),
    }
}

struct OsFile {
    file: File,
    /// A staged file's temporary name, removed on drop, and its real one.
    rename: Option<(TempPath, PathBuf)>,
    /// Whether its pages must be dropped from the page cache after use.
    evicts: bool,
    /// Bytes written since they last were.
    cached: AtomicUsize,
}

impl OsFile {
    fn evict(&self) {
        if self.evicts {
            platform::evict(&self.file);
        }
    }
}

impl Handle for OsFile {
    fn len(&self) -> io::Result<u64> {
        Ok(self.file.metadata()?.len())
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let end = offset.saturating_add(buffer.len() as u64);
        platform::read_at(&self.file, offset, buffer).map_err(|error| match self.len() {
            // With direct I/O, the read after a short one can fail for being unaligned.
            Ok(length) if length < end => ErrorKind::UnexpectedEof.into(),
            _ => error,
        })?;
        self.evict();
        Ok(())
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        platform::write_at(&self.file, offset, bytes)?;
        // Only clean pages can be evicted, so this has to sync.
        if self.evicts && self.cached.fetch_add(bytes.len(), Ordering::Relaxed) > CACHED_LIMIT {
            self.sync()?;
        }
        Ok(())
    }

    fn set_len(&self, length: u64) -> io::Result<()> {
        self.file.set_len(length)
    }

    fn sync(&self) -> io::Result<()> {
        self.file.sync_all()?;
        self.cached.store(0, Ordering::Relaxed);
        self.evict();
        Ok(())
    }

    fn publish(self: Box<Self>) -> io::Result<()> {
        let OsFile { file, rename, .. } = *self;
        drop(file);
        let Some((mut temporary, path)) = rename else { return Ok(()) };
        // Unlike `persist`, this can replace a file that a status query has open on Windows.
        fs::rename(&temporary, path)?;
        temporary.disable_cleanup(true);
        Ok(())
    }

    fn map(&self, offset: u64, length: usize) -> io::Result<Mapped> {
        match (!self.evicts).then(|| map_resident(&self.file, offset, length)).flatten() {
            Some(map) => Ok(Box::new(map)),
            None => read_to_memory(self, offset, length),
        }
    }
}

/// Maps a range and brings it all in at once. Linux then reports a short file or a bad sector as
/// an error, where touching the pages would raise SIGBUS.
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "a mapping is sound only while the file does not change")]
fn map_resident(file: &File, offset: u64, length: usize) -> Option<memmap2::Mmap> {
    if offset.checked_add(length as u64)? > file.metadata().ok()?.len() {
        return None;
    }
    // SAFETY: only finished files are mapped, and the solver replaces those but never edits them.
    let map = unsafe { memmap2::MmapOptions::new().offset(offset).len(length).map(file) }.ok()?;
    map.advise(memmap2::Advice::PopulateRead).ok()?;
    Some(map)
}

/// Other systems cannot turn a failed page-in into an error, so they read instead.
#[cfg(not(target_os = "linux"))]
fn map_resident(_: &File, _: u64, _: usize) -> Option<memmap2::Mmap> {
    None
}
