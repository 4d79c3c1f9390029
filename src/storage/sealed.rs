//! The envelope of every piece of metadata: magic, kind, format version, board, length, rules, a
//! postcard-encoded payload, and a CRC-32 of all that. Format 1 has no rules, and means the normal.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Disk, File};
use crate::error::{Error, Result};
use crate::rules::{Board, Rules, Variant};

/// The format that this release writes.
pub(crate) const FORMAT_VERSION: u32 = 2;

const MAGIC: &[u8; 7] = b"DOBUTSU";

/// Far more than any sealed file needs, and little enough to read into memory.
const LARGEST_FILE: u64 = 16 << 20;

/// The bytes that the envelope adds to its payload.
pub(crate) const fn overhead(version: u32) -> usize {
    header_length(version) + 4
}

const fn header_length(version: u32) -> usize {
    if version == 1 { 20 } else { 24 }
}

/// What can be sealed.
pub(crate) trait Payload: Serialize + DeserializeOwned {
    /// The letter after the magic.
    const KIND: u8;

    /// Reads the payload of a format 1 file.
    fn from_format_1(bytes: &[u8]) -> postcard::Result<Self> {
        postcard::from_bytes(bytes)
    }
}

/// The content of an envelope.
pub(crate) struct Unsealed<T> {
    pub variant: Variant,
    pub version: u32,
    pub payload: T,
    /// The bytes that the envelope takes.
    pub length: usize,
}

impl<T> Unsealed<T> {
    /// Refuses a file of another board or of other rules.
    pub fn of(self, wanted: Variant, path: &Path) -> Result<Unsealed<T>> {
        check_variant(self.variant, wanted, path).map(|()| self)
    }
}

/// Refuses a file that holds one variant where another is wanted.
pub(crate) fn check_variant(held: Variant, wanted: Variant, path: &Path) -> Result<()> {
    if held == wanted {
        return Ok(());
    }
    let name = |Variant { board, rules }| format!("{board} under the rules {rules}");
    Err(Error::damaged(path, format!("it is foreign: of {}, not {}", name(held), name(wanted))))
}

pub(crate) fn seal<T: Payload>(variant: Variant, payload: &T) -> Vec<u8> {
    let payload = postcard::to_stdvec(payload).expect("payloads are plain data");
    let mut bytes = [&MAGIC[..], &[T::KIND]].concat();
    let (ranks, rules) = (variant.board.ranks().into(), variant.rules.to_bits());
    for number in [FORMAT_VERSION, ranks, payload.len() as u32, rules] {
        bytes.extend(number.to_le_bytes());
    }
    bytes.extend(payload);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// Opens the envelope at the start of `bytes`.
pub(crate) fn unseal<T: Payload>(path: &Path, bytes: &[u8]) -> Result<Unsealed<T>> {
    let damaged = |reason| Error::damaged(path, reason);
    let number = |at: usize| match bytes.get(at..).and_then(<[u8]>::first_chunk) {
        Some(number) => Ok(u32::from_le_bytes(*number)),
        None => Err(damaged("it ends too early")),
    };
    let version = number(8)?;
    if !bytes.starts_with(MAGIC) {
        return Err(damaged("it does not start as the solver's files do"));
    }
    let payload_length = number(16)? as usize;
    let end_as = |version| header_length(version).saturating_add(payload_length);
    let holds_as = |version: u32| {
        let stored = number(end_as(version))?;
        let mut hasher = crc32fast::Hasher::new();
        for part in [&bytes[..8], &version.to_le_bytes(), &bytes[12..end_as(version)]] {
            hasher.update(part);
        }
        Ok::<_, Error>(hasher.finalize() == stored)
    };
    // Checked first, since a later format may keep its checksum elsewhere. But a flipped bit in
    // the version is damage, which can be repaired.
    let is_flipped_from =
        |known: u32| (version ^ known).is_power_of_two() && holds_as(known).unwrap_or(false);
    if version > FORMAT_VERSION && !(1..=FORMAT_VERSION).any(is_flipped_from) {
        return Err(Error::NewerFormat { path: path.to_owned(), version });
    }
    if !holds_as(version)? {
        return Err(damaged("its checksum does not match"));
    }
    let board = u8::try_from(number(12)?).ok().and_then(|ranks| Board::with_ranks(ranks).ok());
    let payload = &bytes[header_length(version)..end_as(version)];
    let (rules, payload) = match version {
        1 => (Some(Rules::NORMAL), T::from_format_1(payload)),
        _ => (Rules::from_bits(number(20)?), postcard::from_bytes(payload)),
    };
    match (board, rules, payload) {
        (Some(board), Some(rules), Ok(payload)) if bytes[MAGIC.len()] == T::KIND => {
            let (variant, length) = (Variant { board, rules }, end_as(version) + 4);
            Ok(Unsealed { variant, version, payload, length })
        }
        _ => Err(damaged("it holds something else")),
    }
}

/// Opens the envelope at the start of a file, which takes at most `room` bytes.
pub(crate) fn read_front<T: Payload>(file: &File, room: u64) -> Result<Unsealed<T>> {
    let mut bytes = vec![0; file.len()?.min(room) as usize];
    file.read_at(0, &mut bytes)?;
    unseal(file.path(), &bytes)
}

/// Reads a file that is one envelope, if it exists.
pub(crate) fn read<T: Payload>(disk: &Disk, path: &Path) -> Result<Option<Unsealed<T>>> {
    let Some(file) = disk.open(path)? else { return Ok(None) };
    let content = read_front(&file, LARGEST_FILE)?;
    if content.length as u64 != file.len()? {
        return Err(file.damaged("it is too long"));
    }
    Ok(Some(content))
}

/// Stages a file that is one envelope.
pub(crate) fn stage<T: Payload>(
    disk: &Disk,
    path: &Path,
    variant: Variant,
    payload: &T,
) -> Result<File> {
    let file = disk.stage(path)?;
    file.write_small(&seal(variant, payload))?;
    Ok(file)
}
