//! All that reads a directory. A finished table is a file for each chunk, and a manifest that makes
//! them one table.

mod analysis;
#[cfg(native)]
mod answers;
#[cfg(native)]
pub mod batch;
mod bundle;
#[cfg(native)]
mod choice;
mod chunk_format;
mod chunk_reader;
mod chunk_writer;
mod code;
#[cfg(native)]
mod contents;
#[cfg(native)]
mod folded;
mod format_1;
mod histogram;
mod lookup;
mod manifest;
mod notes;
mod packed;
mod parity;
mod pass;
mod recode;
mod replies;
#[cfg(native)]
pub(crate) mod report;
#[cfg(native)]
mod run;
mod source;
mod start;
mod stats;
#[cfg(native)]
pub(crate) mod status;
mod stripes;
mod symmetric;
#[cfg(native)]
mod workplace;

use std::path::Path;
use std::sync::Arc;

pub use analysis::{End, Line, Probe, RatedMove};
pub(crate) use analysis::{best_line, probe_with, rate_moves};
#[cfg(native)]
pub use answers::{Answer, Answers};
pub(crate) use bundle::{Bundle, blocks_per_bundle, bundle_count};
#[cfg(native)]
pub use choice::Choice;
#[cfg(native)]
pub(crate) use choice::agreed_board;
pub(crate) use chunk_reader::ChunkReader;
pub(crate) use chunk_writer::{ChunkWriter, PackedBundles, StagedChunk};
pub(crate) use code::{Census, Code, is_sampled};
#[cfg(native)]
pub(crate) use contents::Depth;
#[cfg(native)]
pub use contents::{Contents, Holds};
#[cfg(native)]
pub(crate) use folded::{FoldedBundles, FoldedChunks, FoldedSlice};
pub(crate) use histogram::Histogram;
pub use lookup::Lookup;
pub(crate) use manifest::{ChunkCounts, Ledger, Manifest};
pub(crate) use notes::{MOST_QUESTIONS, Notes, ResultFile};
pub(crate) use packed::Packer;
pub(crate) use parity::Parity;
pub(crate) use pass::{Results, Ruled, Values};
pub(crate) use recode::{Recoded, Recoder};
pub use replies::Replies;
#[cfg(native)]
pub(crate) use run::{Folded, Settings, Snapshot, Unfinished};
pub use source::Source;
pub(crate) use start::StartFile;
pub use stats::{Count, Stats};
pub(crate) use stripes::Stripes;
pub(crate) use symmetric::Solved;
pub use symmetric::SymmetricCounts;

use crate::index::{Address, Chunk, Layout};
use crate::rules::error::{Error, Result};
use crate::rules::{Board, PieceSet, Position, Rules, Value};
use crate::system::storage::sealed::Unsealed;
use crate::system::storage::{Directory, Disk};

/// A solved board, open for questions. It holds no file open, and threads can share it.
#[derive(Clone)]
pub struct Table {
    pub(crate) dir: Directory,
    pub(crate) layout: Layout,
    pub(crate) manifest: Manifest,
    /// A table of format 1 has none.
    pub(crate) has_parity: bool,
    pub(crate) start: Position,
}

impl Table {
    /// Opens the finished table in a directory.
    #[cfg(native)]
    pub fn open(dir: impl AsRef<Path>) -> Result<Table> {
        Contents::of(dir)?.table()
    }

    /// Opens a finished table that need not be a directory. Messages call it `name`.
    pub fn from_source(name: impl AsRef<Path>, source: impl Source) -> Result<Table> {
        let root = Some(name.as_ref()).filter(|name| *name != "").unwrap_or(Path::new("."));
        let mounted = source::Mounted { source: Arc::new(source), root: root.into() };
        let dir = Directory::new(Disk::new(Arc::new(mounted)), root);
        let manifest = Manifest::read(&dir)?.ok_or_else(|| Error::NoTable { dir: root.into() })?;
        let (start, table) = (StartFile::read(&dir)?, Table::listed_by(dir, manifest));
        start.into_iter().try_fold(table, |table, (_, start)| table.starting_at(start))
    }

    pub(crate) fn listed_by(dir: Directory, manifest: Unsealed<Manifest>) -> Table {
        Table::new(dir, Layout::stored(manifest.variant), manifest.payload, manifest.version > 1)
    }

    fn new(dir: Directory, layout: Layout, manifest: Manifest, has_parity: bool) -> Table {
        Table { dir, start: layout.variant().usual_start(), layout, manifest, has_parity }
    }

    /// Where its games start: the position that its directory was [given](crate::Solver::start), or
    /// else the [usual one](Position::start_with). The reachable positions are those from there.
    pub fn start(&self) -> Position {
        self.start
    }

    /// The same table with another start, which must have its board and its pieces. The directory
    /// does not change.
    pub fn starting_at(mut self, start: Position) -> Result<Table> {
        self.layout.variant().check_start(self.dir(), &start)?;
        self.dir.start_key = start::key(self.layout.variant(), &start);
        Ok(Table { start, ..self })
    }

    /// The pieces that its positions have.
    pub fn piece_set(&self) -> PieceSet {
        self.layout.set()
    }

    /// Refuses a position of another board or with other pieces, as a look-up would.
    pub fn check_has(&self, position: &Position) -> Result<()> {
        self.layout.variant().check_has(self.dir(), position)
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
        Lookup::new(self, Lookup::USUAL_CAPACITY)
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
            self.for_each_cell(chunk, 0..self.layout.blocks(chunk.layer().pieces), |values| {
                for lane in values.ruled.stored.lanes() {
                    let address = Address { lane, ..values.ruled.address };
                    visit(address.position(self.board()), values.at(lane));
                }
            })?;
        }
        Ok(())
    }

    /// Opens a chunk's file, checking its header and its length.
    pub(crate) fn chunk_file(&self, chunk: Chunk) -> Result<ChunkReader> {
        let length = self.manifest.ledger.chunks[self.layout.chunk_number(chunk)].bytes;
        let file = ChunkReader::open(&self.dir, &self.layout, chunk, Some(length))?;
        file.having_reached(self.manifest.ledger.ply())
    }

    /// The same for a reader, to whom a table that a restart is deleting is not damaged.
    pub(crate) fn chunk(&self, chunk: Chunk) -> Result<ChunkReader> {
        match self.chunk_file(chunk) {
            Err(Error::Damaged { .. }) if self.is_being_replaced()? => {
                Err(Error::Unfinished { dir: self.dir().to_owned() })
            }
            file => file,
        }
    }

    /// Checks every byte of the parity file, if the table should have one.
    pub(crate) fn check_parity(&self) -> Result<()> {
        if !self.has_parity {
            return Ok(());
        }
        let missing = || Error::damaged(&self.dir.parity(), "it is missing");
        Parity::open(&self.dir)?.ok_or_else(missing)?.check(&self.layout, &self.manifest)
    }

    /// Whether a restart has taken it away since it was opened.
    fn is_being_replaced(&self) -> Result<bool> {
        #[cfg(native)]
        if self.dir.disk.open(&self.dir.manifest())?.is_none() {
            return Ok(Contents::look(&self.dir, Depth::Glance)?.holds() == Holds::Run);
        }
        Ok(false)
    }
}
