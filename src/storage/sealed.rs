//! The envelope of every piece of metadata: magic, kind, format version, board, length, a
//! postcard-encoded payload, and a CRC-32 of all that.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Disk, File};
use crate::error::{Error, Result};
use crate::rules::Board;

/// The format that this release writes.
pub(crate) const FORMAT_VERSION: u32 = 1;

const MAGIC: &[u8; 7] = b"DOBUTSU";
const HEADER: usize = 20;

/// The bytes that the envelope adds to its payload.
pub(crate) const OVERHEAD: usize = HEADER + 4;

/// Far more than any sealed file needs, and little enough to read into memory.
const LARGEST_FILE: u64 = 2 << 20;

/// What can be sealed.
pub(crate) trait Payload: Serialize + DeserializeOwned {
    /// The letter after the magic.
    const KIND: u8;
}

pub(crate) fn seal<T: Payload>(board: Board, payload: &T) -> Vec<u8> {
    let payload = postcard::to_stdvec(payload).expect("payloads are plain data");
    let mut bytes = [&MAGIC[..], &[T::KIND]].concat();
    for number in [FORMAT_VERSION, u32::from(board.ranks()), payload.len() as u32] {
        bytes.extend(number.to_le_bytes());
    }
    bytes.extend(payload);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// Opens the envelope at the start of `bytes`, and gives what follows it too.
pub(crate) fn unseal<'a, T: Payload>(path: &Path, bytes: &'a [u8]) -> Result<(Board, T, &'a [u8])> {
    let damaged = |reason| Error::damaged(path, reason);
    let number = |at: usize| match bytes.get(at..).and_then(<[u8]>::first_chunk) {
        Some(number) => Ok(u32::from_le_bytes(*number)),
        None => Err(damaged("it ends too early")),
    };
    let version = number(8)?;
    if !bytes.starts_with(MAGIC) {
        return Err(damaged("it does not start as the solver's files do"));
    }
    let end = HEADER.saturating_add(number(16)? as usize);
    let holds_as = |version: u32| {
        let stored = number(end)?;
        let mut hasher = crc32fast::Hasher::new();
        for part in [&bytes[..8], &version.to_le_bytes(), &bytes[12..end]] {
            hasher.update(part);
        }
        Ok::<_, Error>(hasher.finalize() == stored)
    };
    // Checked first, since a later format may keep its checksum elsewhere. But a flipped bit in
    // the version is damage, which can be repaired.
    let is_flipped =
        (version ^ FORMAT_VERSION).is_power_of_two() && holds_as(FORMAT_VERSION).unwrap_or(false);
    if version > FORMAT_VERSION && !is_flipped {
        return Err(Error::NewerFormat { path: path.to_owned(), version });
    }
    if !holds_as(version)? {
        return Err(damaged("its checksum does not match"));
    }
    let board = u8::try_from(number(12)?).ok().and_then(|ranks| Board::with_ranks(ranks).ok());
    match (board, postcard::from_bytes(&bytes[HEADER..end])) {
        (Some(board), Ok(payload)) if bytes[MAGIC.len()] == T::KIND => {
            Ok((board, payload, &bytes[end + 4..]))
        }
        _ => Err(damaged("it holds something else")),
    }
}

/// Reads a file that is one envelope, if it exists.
pub(crate) fn read<T: Payload>(disk: &Disk, path: &Path) -> Result<Option<(Board, T)>> {
    let Some(file) = disk.open(path)? else { return Ok(None) };
    let mut bytes = vec![0; file.len()?.min(LARGEST_FILE) as usize];
    file.read_at(0, &mut bytes)?;
    match unseal(path, &bytes)? {
        (board, payload, []) => Ok(Some((board, payload))),
        _ => Err(file.damaged("it is too long")),
    }
}

/// Stages a file that is one envelope.
pub(crate) fn stage<T: Payload>(
    disk: &Disk,
    path: &Path,
    board: Board,
    payload: &T,
) -> Result<File> {
    let file = disk.stage(path)?;
    file.write_at(0, &seal(board, payload))?;
    Ok(file)
}
