//! Ways to damage a file.

use super::harness::Outcome;
use super::simulated::Simulated;
use rand::Rng;
use std::path::{Path, PathBuf};

pub const CHUNK: &str = "chunks/a3-a1-c0g0e0.dbs";
pub const OTHER_CHUNK: &str = "chunks/b3-b1-c1g0e0.dbs";

/// Where a sealed file has its format version.
pub const VERSION: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Harm {
    Remove,
    Empty,
    Halve,
    DropLastByte,
    FlipAnyBit,
    FlipVersionBit,
    /// Changes bytes all through the second half, so that the next reads meet one.
    Rot,
}

impl Harm {
    pub const ALL: [Harm; 7] = {
        use Harm::*;
        [Remove, Empty, Halve, DropLastByte, FlipAnyBit, FlipVersionBit, Rot]
    };

    pub fn apply(self, disk: &Simulated, path: &Path, rng: &mut impl Rng) {
        disk.edit(path, |bytes| self.change(bytes, rng));
        if self == Harm::Remove {
            disk.dir().disk.remove(path).unwrap();
        }
    }

    pub fn change(self, bytes: &mut Vec<u8>, rng: &mut impl Rng) {
        // Half of what is used: a short parcel leaves most of its page as padding.
        let half = bytes.iter().rposition(|&byte| byte != 0).unwrap_or(0) / 2;
        match self {
            Harm::Remove | Harm::Empty => bytes.clear(),
            Harm::Halve => bytes.truncate(half),
            Harm::DropLastByte => drop(bytes.pop()),
            Harm::FlipAnyBit => flip_a_used_bit(bytes, rng),
            Harm::FlipVersionBit => bytes[VERSION] ^= 4,
            Harm::Rot => {
                bytes[half..].iter_mut().step_by(16).for_each(|byte| *byte = byte.wrapping_add(1));
            }
        }
    }
}

/// Skips zeros, since those may be padding that nothing reads.
fn flip_a_used_bit(bytes: &mut [u8], rng: &mut impl Rng) {
    let mut places = std::iter::repeat_with(|| rng.random_range(0..bytes.len()));
    let place = places.find(|&place| bytes[place] != 0).unwrap();
    bytes[place] ^= 1 << rng.random_range(0..8);
}

pub fn path_of(disk: &Simulated, name: &str) -> PathBuf {
    Path::new(name).iter().fold(disk.dir().root().to_owned(), |path, part| path.join(part))
}

pub fn names(outcome: &Outcome, path: &Path) -> bool {
    !outcome.repairs.is_empty()
        && outcome.repairs.iter().all(|repair| repair.contains(path.to_str().unwrap()))
}
