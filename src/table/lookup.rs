//! Finds values, keeping the bundles that it last unpacked.

use lru::LruCache;

use super::bundle::{Bundle, blocks_per_bundle};
use super::{ChunkReader, Table};
use crate::error::Result;
use crate::index::{Address, Chunk, Hand};
use crate::rules::{Position, Value};

/// More than a kept bundle takes beside its values: its cells' lanes, and its place in the cache.
const BUNDLE_OVERHEAD: usize = 5632;

/// One thread's way into a table, from [`Table::lookup`]. It keeps what it last unpacked, so
/// related positions, such as those of one game, are much quicker than with [`Table::value`].
pub struct Lookup<'a> {
    pub(super) table: &'a Table,
    /// The bytes that the bundles may take, and those that they do.
    room: usize,
    used: usize,
    bundles: LruCache<Key, Bundle>,
    last_file: Option<(Chunk, ChunkReader)>,
    blocks_per_bundle: [u32; Hand::COUNT],
}

/// The numbers of a chunk and of a bundle in it, in the high and the low half.
type Key = u64;

/// A position's value, or where that is stored.
enum Place {
    Decided(Value),
    Stored { key: Key, address: Address, block: u32 },
}

impl<'a> Lookup<'a> {
    /// It takes at most `capacity` times [`Bundle::LARGEST`], and keeps one file open.
    pub(crate) fn new(table: &'a Table, capacity: usize) -> Lookup<'a> {
        Lookup {
            table,
            room: capacity.saturating_mul(Bundle::LARGEST),
            used: 0,
            bundles: LruCache::unbounded(),
            last_file: None,
            blocks_per_bundle: std::array::from_fn(|hand| {
                blocks_per_bundle(Hand::from_index(hand))
            }),
        }
    }

    /// Lets it keep up to so many bytes, in place of 2 MiB.
    #[must_use]
    pub fn with_memory(self, bytes: usize) -> Lookup<'a> {
        Lookup { room: bytes, ..self }
    }

    /// As [`Table::value`].
    pub fn value(&mut self, position: &Position) -> Result<Value> {
        let (key, address, block) = match self.place(position)? {
            Place::Decided(value) => return Ok(value),
            Place::Stored { key, address, block } => (key, address, block),
        };
        if let Some(bundle) = self.bundles.get(&key) {
            return Ok(bundle.value(block, address.order, address.lane));
        }
        while self.used + Bundle::LARGEST > self.room
            && let Some((_, oldest)) = self.bundles.pop_lru()
        {
            self.used -= footprint(&oldest);
        }
        let bundle = self.read(address.chunk(), key as u32)?;
        let value = bundle.value(block, address.order, address.lane);
        self.used += footprint(&bundle);
        self.bundles.put(key, bundle);
        Ok(value)
    }

    /// The values of many positions, in their order. They are looked up in the table's order, so
    /// no part of it is unpacked twice.
    pub fn values(&mut self, positions: &[Position]) -> Result<Vec<Value>> {
        let (mut values, mut stored) = (vec![Value::Draw; positions.len()], Vec::new());
        for (number, position) in positions.iter().enumerate() {
            match self.place(position)? {
                Place::Decided(value) => values[number] = value,
                Place::Stored { key, .. } => stored.push((key, number)),
            }
        }
        stored.sort_unstable();
        for (_, number) in stored {
            values[number] = self.value(&positions[number])?;
        }
        Ok(values)
    }

    #[inline(always)]
    fn place(&self, position: &Position) -> Result<Place> {
        let variant = self.table.layout.variant();
        if variant.board != position.board() {
            variant.check_is(self.table.dir(), Some(position.board()), None)?;
        }
        if let Some(value) = variant.rules.immediate_value(position) {
            return Ok(Place::Decided(value));
        }
        let address = Address::of(position).expect("the rules decide a position without a lion");
        let (chunk, block) = (address.chunk(), address.block());
        let number = block / self.blocks_per_bundle[chunk.hand.index()];
        let key = (self.table.layout.chunk_number(chunk) as u64) << 32 | u64::from(number);
        Ok(Place::Stored { key, address, block })
    }

    fn read(&mut self, chunk: Chunk, number: u32) -> Result<Bundle> {
        let kept = self.last_file.take().filter(|(open, _)| *open == chunk);
        let file = kept.map_or_else(|| self.table.chunk(chunk), |(_, file)| Ok(file))?;
        self.last_file.insert((chunk, file)).1.bundle(number)
    }
}

fn footprint(bundle: &Bundle) -> usize {
    BUNDLE_OVERHEAD + size_of::<u16>() * bundle.distances().len()
}
