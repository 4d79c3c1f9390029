//! The open positions on disk, in a sheet for each lion pair. They are what a run without a table
//! folds its history into.

use std::sync::Arc;

use super::sealed::{self, FORMAT_VERSION};
use super::sheet::SheetShape;
use super::{Entry, Extent, File, LogFile, PAGE, Run, Sheet, SheetHead};
use crate::error::Result;
use crate::index::Layout;

pub(crate) struct OpenFiles<'a> {
    pub run: &'a Run,
    pub layout: &'a Layout,
}

impl OpenFiles<'_> {
    /// Every lion pair's file, whether it exists yet or not.
    pub fn files(&self) -> Vec<Arc<LogFile>> {
        let paths = self.layout.lion_pairs().iter().map(|&lions| self.run.open_file(lions));
        paths
            .map(|path| Arc::new(LogFile::new(&self.run.dir.disk, path, LogFile::UNDIVIDED)))
            .collect()
    }

    /// Every lion pair's sheet. Each must have reached a ply from `folded` to `last`: the history
    /// between those is there to bring it up to date, and nothing can take one back.
    pub fn sheets(&self, folded: u16, last: u16) -> Result<Vec<Sheet>> {
        let open = |(pair, file)| {
            let (sheet, _) = Sheet::open(file, self.shape(pair), 0)?;
            if !(folded..=last).contains(&sheet.ply) {
                let reason =
                    format!("it is at ply {}, and the history from {folded} to {last}", sheet.ply);
                return Err(sheet.file.damaged_at(0, reason));
            }
            Ok(sheet)
        };
        self.files().into_iter().enumerate().map(open).collect()
    }

    pub fn remove(&self) -> Result<()> {
        let mut paths = self.layout.lion_pairs().iter().map(|&lions| self.run.open_file(lions));
        paths.try_for_each(|path| self.run.dir.disk.remove(&path))
    }

    /// The bytes that the files take beside their parcels.
    pub fn overhead(layout: &Layout) -> u64 {
        layout.lion_pairs().len() as u64 * (shape(layout, 0).front_room() + PAGE as u64)
    }

    /// Starts on the file that will replace a lion pair's.
    pub fn stage(&self, pair: usize, ply: u16) -> Result<OpenFileWriter> {
        let (path, shape) = (self.run.open_file(self.layout.lion_pairs()[pair]), self.shape(pair));
        let file = self.run.dir.disk.stage(&path)?;
        Ok(OpenFileWriter { file, end: shape.front_room(), shape, ply, entries: Vec::new() })
    }

    fn shape(&self, pair: usize) -> SheetShape {
        shape(self.layout, pair)
    }
}

fn shape(layout: &Layout, pair: usize) -> SheetShape {
    let each = layout.slices_per_pair();
    let slices = pair * each..(pair + 1) * each;
    SheetShape { variant: layout.variant(), version: FORMAT_VERSION, slices, chunks: 0 }
}

pub(crate) struct OpenFileWriter {
    file: File,
    shape: SheetShape,
    ply: u16,
    entries: Vec<Entry>,
    end: u64,
}

impl OpenFileWriter {
    /// Adds the next slice's parcel, which is stored so and has this length and these cells.
    pub fn append(
        &mut self,
        stored: &[u8],
        checksum: u32,
        length: u32,
        cells: u32,
    ) -> Result<Entry> {
        self.file.write_at(self.end, stored)?;
        let extent = Extent { offset: self.end, length: stored.len() as u32, checksum };
        self.end += stored.len() as u64;
        self.entries.push(Entry { extent, length, cells });
        Ok(Entry { extent, length, cells })
    }

    pub fn is_full(&self) -> bool {
        self.entries.len() == self.shape.slices.len()
    }

    /// Gives the complete file, still to be committed.
    pub fn finish(self) -> Result<File> {
        let end = self.end.next_multiple_of(PAGE as u64);
        self.file.write_at(self.end, &vec![0; (end - self.end) as usize])?;
        let head = SheetHead { ply: self.ply, end, chunks: Vec::new() };
        let mut front = sealed::seal(self.shape.variant, &head);
        front.resize(self.shape.head_room() as usize, 0);
        front.extend(self.shape.encode_index(self.ply, &self.entries));
        front.resize(self.shape.front_room() as usize, 0);
        self.file.write_at(0, &front)?;
        Ok(self.file)
    }
}
