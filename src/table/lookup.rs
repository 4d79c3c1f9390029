//! Finds values, keeping the bundles that it last unpacked.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::bundle::{Bundle, blocks_per_bundle};
use super::{ChunkReader, Table};
use crate::error::{Error, Result};
use crate::index::{Address, Chunk, Hand};
use crate::rules::{Position, Value};

/// More than a kept block takes beside its values: its cells' lanes, and its place in the map.
const BLOCK_OVERHEAD: usize = 5632;

/// One thread's way into a table. It takes at most `capacity` times the largest,
/// and keeps one file open.
pub struct Lookup<'a> {
    pub(super) table: &'a Table,
    /// The bytes that the blocks may take, and those that they do.
    room: usize,
    used: usize,
    /// Blocks by their chunk's number and their own, each with the time of its last use.
    blocks: HashMap<u64, (u64, Bundle), BuildHasherDefault<KeyHasher>>,
    clock: u64,
    last_file: Option<(Chunk, ChunkReader)>,
    blocks_per_bundle: [u32; Hand::COUNT],
}

impl<'a> Lookup<'a> {
    pub(crate) fn new(table: &'a Table, capacity: usize) -> Lookup<'a> {
        Lookup {
            table,
            room: capacity.saturating_mul(Bundle::LARGEST),
            used: 0,
            blocks: HashMap::default(),
            clock: 0,
            last_file: None,
            blocks_per_bundle: std::array::from_fn(|hand| {
                blocks_per_bundle(Hand::from_index(hand))
            }),
        }
    }

    /// As [`Table::value`].
    pub fn value(&mut self, position: &Position) -> Result<Value> {
        let (held, wanted) = (self.table.board(), position.board());
        if held != wanted {
            return Err(Error::WrongBoard { dir: self.table.dir().to_owned(), held, wanted });
        }
        if let Some(value) = self.table.rules().immediate_value(position) {
            return Ok(value);
        }
        let address = Address::of(position).expect("the rules decide a position without a lion");
        let (chunk, place) = (address.chunk(), address.block());
        let number = place / self.blocks_per_bundle[chunk.hand.index()];
        let key = (self.table.layout.chunk_number(chunk) as u64) << 32 | u64::from(number);
        self.clock += 1;
        if let Some((last_use, block)) = self.blocks.get_mut(&key) {
            *last_use = self.clock;
            return Ok(block.value(place, address.order, address.lane));
        }
        self.make_room();
        let block = self.read(chunk, number)?;
        let value = block.value(place, address.order, address.lane);
        self.used += footprint(&block);
        self.blocks.insert(key, (self.clock, block));
        Ok(value)
    }

    fn read(&mut self, chunk: Chunk, number: u32) -> Result<Bundle> {
        let kept = self.last_file.take().filter(|(open, _)| *open == chunk);
        let file = kept.map_or_else(|| self.table.chunk(chunk), |(_, file)| Ok(file))?;
        self.last_file.insert((chunk, file)).1.bundle(number)
    }

    /// When full, drops the older half, which makes the search for them cheap on average.
    fn make_room(&mut self) {
        while self.used + Bundle::LARGEST > self.room && !self.blocks.is_empty() {
            let mut times: Vec<u64> = self.blocks.values().map(|(last_use, _)| *last_use).collect();
            let median = *times.select_nth_unstable(self.blocks.len() / 2).1;
            self.blocks.retain(|_, (last_use, _)| *last_use > median);
            self.used = self.blocks.values().map(|(_, block)| footprint(block)).sum();
        }
    }
}

fn footprint(block: &Bundle) -> usize {
    BLOCK_OVERHEAD + size_of::<u16>() * block.distances().len()
}

/// One multiplication: the standard hasher would cost as much as the rest of a look-up.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write_u64(&mut self, key: u64) {
        let product = (self.0 ^ key).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.0 = product ^ product >> 32;
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
