//! Writes a chunk's file.

use super::bundle::bundle_count;
use super::chunk_format::{Header, Place, name};
use crate::error::Result;
use crate::index::{Chunk, Layout};
use crate::storage::{Directory, File, sealed};

/// Writes a chunk's file under a temporary name.
pub(crate) struct ChunkWriter {
    file: File,
    place: Place,
    /// The header, and the entries so far.
    front: Vec<u8>,
    bundles: u32,
    length: u64,
    /// Of the bundles so far.
    body: crc32fast::Hasher,
}

impl ChunkWriter {
    pub fn create(dir: &Directory, layout: &Layout, chunk: Chunk, ply: u16) -> Result<ChunkWriter> {
        let header = Header { chunk: name(chunk), ply: ply.to_le_bytes() };
        let (path, front) = (dir.chunk(chunk), sealed::seal(layout.variant(), &header));
        let place = Place::new(&sealed::unseal(&path, &front)?);
        let length = place.entry_offset(bundle_count(layout, chunk.hand));
        Ok(ChunkWriter {
            file: dir.disk.stage(&path)?,
            place,
            front,
            bundles: 0,
            length,
            body: crc32fast::Hasher::new(),
        })
    }

    pub fn append(&mut self, bundles: &[Vec<u8>]) -> Result<()> {
        let bytes = bundles.concat();
        self.file.write_at(self.length, &bytes)?;
        self.body.update(&bytes);
        for packed in bundles {
            self.front.extend(self.length.to_le_bytes());
            self.front.extend((packed.len() as u32).to_le_bytes());
            self.front.extend(self.place.checksum(self.bundles, packed).to_le_bytes());
            self.bundles += 1;
            self.length += packed.len() as u64;
        }
        Ok(())
    }

    /// Gives the complete file, still to be committed.
    pub fn finish(self) -> Result<StagedChunk> {
        self.file.write_at(0, &self.front)?;
        let mut whole = crc32fast::Hasher::new();
        whole.update(&self.front);
        whole.combine(&self.body);
        Ok(StagedChunk { file: self.file, length: self.length, checksum: whole.finalize() })
    }
}

pub(crate) struct StagedChunk {
    file: File,
    pub length: u64,
    /// Of the whole file.
    pub checksum: u32,
}

impl StagedChunk {
    pub fn commit(self) -> Result<()> {
        self.file.commit()
    }

    /// Commits it only if it reads back whole, since what it replaces is the only other copy.
    pub fn commit_over_older(self) -> Result<()> {
        self.file.sync()?;
        if self.file.checksum(0..self.length)? != self.checksum {
            return Err(self.file.damaged("it does not read back as it was written"));
        }
        self.file.publish()
    }
}
