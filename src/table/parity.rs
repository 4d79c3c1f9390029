//! The parity file, from which any one chunk file and the manifest can be rebuilt.
//!
//! It is a sealed head, and then the exclusive or of all the chunk files, each padded with zeros.

use std::path::Path;

use crc32fast::Hasher;
use serde::{Deserialize, Serialize};

use super::Manifest;
use crate::error::{Error, Result};
use crate::index::Layout;
use crate::storage::sealed::{self, Payload};
use crate::storage::{Arena, Directory, File};

/// More than the head of the largest board takes.
const HEAD_ROOM: u64 = 512 << 10;

/// What is read from a file at a time.
const PIECE: usize = 512 << 10;

/// A checksum in a form whose length does not depend on its value.
type Checksum = [u8; 4];

#[derive(Serialize, Deserialize)]
struct Head {
    /// As of the fold that wrote it. It gives each chunk file's length.
    manifest: Manifest,
    /// Of each whole chunk file.
    chunks: Vec<Checksum>,
    body: Checksum,
}

impl Payload for Head {
    const KIND: u8 = b'X';
}

/// A parity file whose head is sound.
pub(crate) struct Parity {
    file: File,
    head: Head,
    body_start: u64,
    pub layout: Layout,
}

/// Told the share of the work that is done. An error stops it.
type Watch<'a> = dyn FnMut(f64) -> Result<()> + 'a;

impl Parity {
    pub fn open(dir: &Directory) -> Result<Option<Parity>> {
        let Some(file) = dir.disk.open(&dir.parity())? else { return Ok(None) };
        let front = sealed::read_front::<Head>(&file, HEAD_ROOM)?;
        let (layout, head) = (Layout::stored(front.variant), front.payload);
        if !head.manifest.fits(&layout) || head.chunks.len() != layout.chunk_count() {
            return Err(file.damaged("its counts do not fit its board"));
        }
        Ok(Some(Parity { file, head, body_start: front.length as u64, layout }))
    }

    /// Stages the parity of the chunk files that the manifest lists, using `memory` bytes. Gives
    /// the checksum that each had.
    pub fn stage(
        dir: &Directory,
        layout: &Layout,
        manifest: &Manifest,
        memory: usize,
        watch: &mut Watch,
    ) -> Result<(File, Vec<u32>)> {
        let chunks = vec![Checksum::default(); layout.chunk_count()];
        let mut head = Head { manifest: manifest.clone(), chunks, body: Checksum::default() };
        let (file, start) =
            (dir.disk.stage(&dir.parity())?, sealed::seal(layout.variant(), &head).len());
        let paths: Vec<_> = layout.chunks().map(|chunk| dir.chunk(chunk)).collect();
        let parts: Vec<Part> = paths.iter().zip(manifest.lengths()).map(Part::whole).collect();
        let (body, sums) =
            combine(dir, &parts, longest(manifest), memory, watch, |offset, bytes| {
                file.write_at(start as u64 + offset, bytes)
            })?;
        (head.chunks, head.body) =
            (sums.iter().map(|sum| sum.to_le_bytes()).collect(), body.to_le_bytes());
        file.write_at(0, &sealed::seal(layout.variant(), &head))?;
        Ok((file, sums))
    }

    /// The manifest as of the fold that wrote it.
    pub fn manifest(&self) -> &Manifest {
        &self.head.manifest
    }

    /// Checks every byte, and that it is of this table.
    pub fn check(&self, layout: &Layout, manifest: &Manifest) -> Result<()> {
        sealed::check_variant(self.layout.variant(), layout.variant(), self.file.path())?;
        if self.head.manifest != *manifest {
            return Err(self.file.damaged("it is not of this table"));
        }
        let length = longest(manifest);
        if self.file.len()? != self.body_start + length {
            return Err(self.file.damaged("it has the wrong length"));
        }
        if self.file.checksum(self.body_start..self.body_start + length)?.to_le_bytes()
            != self.head.body
        {
            return Err(self.file.damaged("its checksum does not match"));
        }
        Ok(())
    }

    /// Stages a chunk's file as it was, unless the parity or another chunk's has changed too.
    pub fn rebuild(
        &self,
        dir: &Directory,
        number: usize,
        memory: usize,
        watch: &mut Watch,
    ) -> Result<Option<File>> {
        let paths: Vec<_> = self.layout.chunks().map(|chunk| dir.chunk(chunk)).collect();
        let mut parts: Vec<Part> =
            paths.iter().zip(self.manifest().lengths()).map(Part::whole).collect();
        let length = parts[number].length;
        parts[number] = Part { path: self.file.path(), start: self.body_start, length };
        let file = dir.disk.stage(&paths[number])?;
        match combine(dir, &parts, length, memory, watch, |offset, bytes| {
            file.write_at(offset, bytes)
        }) {
            Ok((sum, _)) => Ok((sum.to_le_bytes() == self.head.chunks[number]).then_some(file)),
            Err(Error::Damaged { .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }
}

fn longest(manifest: &Manifest) -> u64 {
    manifest.lengths().max().unwrap_or(0)
}

/// Some bytes of a file.
struct Part<'a> {
    path: &'a Path,
    start: u64,
    length: u64,
}

impl Part<'_> {
    fn whole((path, length): (&std::path::PathBuf, u64)) -> Part<'_> {
        Part { path, start: 0, length }
    }
}

/// Passes the first `length` bytes of the parts' exclusive or to `write`, a stripe at a time. Gives
/// its checksum, and that of what was read of each part.
fn combine(
    dir: &Directory,
    parts: &[Part],
    length: u64,
    memory: usize,
    watch: &mut Watch,
    mut write: impl FnMut(u64, &[u8]) -> Result<()>,
) -> Result<(u32, Vec<u32>)> {
    let mut stripe = Arena::new(length.min(memory.max(PIECE) as u64) as usize)?;
    let mut piece = Arena::new(PIECE)?;
    let (mut whole, mut hashers) = (Hasher::new(), vec![Hasher::new(); parts.len()]);
    let (total, mut done) = (parts.iter().map(|part| part.length.min(length)).sum::<u64>(), 0);
    for offset in (0..length).step_by(stripe.len().max(1)) {
        let width = (length - offset).min(stripe.len() as u64) as usize;
        let stripe = &mut stripe[..width];
        stripe.fill(0);
        for (part, hasher) in
            parts.iter().zip(&mut hashers).filter(|(part, _)| part.length > offset)
        {
            let (file, shared) =
                (dir.disk.require(part.path)?, (part.length - offset).min(width as u64));
            for (number, sums) in stripe[..shared as usize].chunks_mut(PIECE).enumerate() {
                let bytes = &mut piece[..sums.len()];
                file.read_at(part.start + offset + (number * PIECE) as u64, bytes)?;
                hasher.update(bytes);
                sums.iter_mut().zip(&*bytes).for_each(|(sum, byte)| *sum ^= byte);
            }
            done += shared;
            watch(done as f64 / total as f64)?;
        }
        whole.update(stripe);
        write(offset, stripe)?;
    }
    Ok((whole.finalize(), hashers.into_iter().map(Hasher::finalize).collect()))
}
