//! Files and the memory that stands in for them. All file access passes through [`file_system`].

mod arena;
mod batches;
mod committer;
mod directory;
mod disk;
pub(crate) mod file_system;
mod gather;
mod history;
mod log_file;
mod names;
mod open_files;
mod os;
mod reader;
mod run;
pub(crate) mod sealed;
mod sheet;
mod shelf;
mod space;
mod squeeze;
mod usage;
mod worker;
mod writer;

pub(crate) use arena::{Arena, release_heap};
pub(crate) use batches::batches;
pub(crate) use committer::Committers;
pub(crate) use directory::Directory;
pub use directory::{default_dir, default_dir_under};
pub(crate) use disk::{Disk, File};
pub(crate) use gather::{GatherLimits, Gathered, Gathering};
pub(crate) use history::{History, PlyWriter};
pub(crate) use log_file::LogFile;
pub(crate) use names::Job;
pub(crate) use open_files::{OpenFileWriter, OpenFiles};
pub use os::commit_file;
pub(crate) use reader::{Extent, Fetched, Reader, Request};
pub(crate) use run::{Format1Work, Run};
pub(crate) use sheet::{ChunkTally, Entry, Sheet, SheetHead};
pub(crate) use shelf::Shelf;
pub(crate) use space::Space;
pub(crate) use squeeze::Squeezer;
pub(crate) use worker::{join, spawn};
pub(crate) use writer::{Log, Writer};

/// Logs are read and written in multiples of this, as direct I/O requires.
pub(crate) const PAGE: usize = 4096;
