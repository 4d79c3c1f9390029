//! The finished table: a file for each chunk, and a manifest that makes them one table.

mod analysis;
mod bundle;
mod chunk_file;
mod lookup;
mod manifest;
mod stats;

use std::path::Path;

pub use analysis::{Line, LineEnd, Probe, RatedMove};
pub(crate) use bundle::{Bundle, Packer, blocks_per_bundle, bundle_count};
pub(crate) use chunk_file::{ChunkReader, ChunkWriter, variant_of_chunks};
pub use lookup::Lookup;
pub(crate) use manifest::{ChunkCounts, Ledger, Manifest};
pub use stats::{Count, Stats};

use crate::error::{Error, Result};
use crate::index::{Chunk, Layout};
use crate::rules::{Board, Position, Rules, Value};
use crate::storage::{Directory, Disk};

/// A solved board, open for questions. It holds no file open, and threads can share it.
pub struct Table {
    pub(crate) dir: Directory,
    pub(crate) layout: Layout,
    pub(crate) manifest: Manifest,
}

impl Table {
    /// Opens the finished table in a directory.
    pub fn open(dir: impl AsRef<Path>) -> Result<Table> {
        Table::open_in(Directory::new(Disk::real(false), dir.as_ref()))
    }

    pub(crate) fn open_in(dir: Directory) -> Result<Table> {
        let has_data = dir.has_data()?;
        match Manifest::read(&dir)? {
            Some((layout, manifest)) => Ok(Table { dir, layout, manifest }),
            None if !has_data => Err(Error::NoTable { dir: dir.root().to_owned() }),
            None if dir.work_bytes()? > 0 => Err(Error::Unfinished { dir: dir.root().to_owned() }),
            None => Err(Error::damaged(&dir.manifest(), "it is missing")),
        }
    }

    /// The board that it answers for.
    pub fn board(&self) -> Board {
        self.layout.board()
    }

    /// The rules that it was solved under.
    pub fn rules(&self) -> Rules {
        self.layout.rules()
    }

    /// A way to look up many positions, which keeps what it last read.
    pub fn lookup(&self) -> Lookup<'_> {
        Lookup::new(self, 32)
    }

    /// The directory that it is in.
    pub fn dir(&self) -> &Path {
        self.dir.root()
    }

    /// A position's value for the side to move.
    pub fn value(&self, position: &Position) -> Result<Value> {
        Lookup::new(self, 1).value(position)
    }

    /// Visits every position that the rules alone do not decide, with Sente to move. Of two mirror
    /// images it visits one, or both if both lions are on file b.
    pub fn scan(&self, mut visit: impl FnMut(Position, Value)) -> Result<()> {
        for chunk in self.layout.chunks() {
            self.chunk(chunk)?.for_each_bundle(|bundle| {
                bundle.for_each(|address, value| visit(address.position(self.board()), value));
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Opens a chunk's file, checking its header and its length.
    pub(crate) fn chunk(&self, chunk: Chunk) -> Result<ChunkReader> {
        let length = self.manifest.ledger.chunks[self.layout.chunk_number(chunk)].bytes;
        ChunkReader::open(&self.dir, &self.layout, chunk, Some(length))
    }
}
