//! Files and the memory that stands in for them. All file access passes through [`file_system`].

mod arena;
mod directory;
mod disk;
pub(crate) mod file_system;
mod history;
mod os;
mod reader;
pub(crate) mod sealed;
mod shelf;
mod worker;
mod writer;

pub(crate) use arena::Arena;
pub(crate) use directory::Directory;
pub use directory::{default_dir, default_dir_under};
pub(crate) use disk::{Disk, File};
pub(crate) use history::{ChunkTally, GatherLimits, History, PlyWriter, SliceHistory, batches};
pub use os::commit_file;
pub(crate) use reader::{Extent, Fetched, Reader, Request};
pub(crate) use shelf::Shelf;
pub(crate) use writer::{Log, Writer};

/// Logs are read and written in multiples of this, as direct I/O requires.
pub(crate) const PAGE: usize = 4096;
