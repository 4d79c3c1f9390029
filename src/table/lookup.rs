//! Finds values, keeping the stored blocks that it last unpacked.

use std::collections::HashMap;

use super::Table;
use super::block::{StoredBlock, sets_per_block};
use crate::error::{Error, Result};
use crate::index::{Address, Chunk, Hand};
use crate::rules::{Position, Value};

/// One thread's way into a table. It takes at most `capacity` times [`StoredBlock::LARGEST`].
pub(crate) struct Lookup<'a> {
    table: &'a Table,
    capacity: usize,
    /// Blocks by chunk and number, each with the time of its last use.
    blocks: HashMap<(Chunk, u32), (u64, StoredBlock)>,
    clock: u64,
    sets_per_block: [u32; Hand::COUNT],
}

impl<'a> Lookup<'a> {
    pub fn new(table: &'a Table, capacity: usize) -> Lookup<'a> {
        let sets_per_block = std::array::from_fn(|hand| sets_per_block(Hand::from_index(hand)));
        Lookup { table, capacity, blocks: HashMap::new(), clock: 0, sets_per_block }
    }

    pub fn value(&mut self, position: &Position) -> Result<Value> {
        let (held, wanted) = (self.table.board(), position.board());
        if held != wanted {
            return Err(Error::WrongBoard { dir: self.table.dir().to_owned(), held, wanted });
        }
        if let Some(value) = position.immediate_value() {
            return Ok(value);
        }
        let address = Address::of(position).expect("the rules decide a position without a lion");
        let (chunk, rank) = (address.chunk(), address.rank());
        let key = (chunk, rank / self.sets_per_block[chunk.hand.index()]);
        self.clock += 1;
        if let Some((used, block)) = self.blocks.get_mut(&key) {
            *used = self.clock;
            return Ok(block.value(rank, address.order, address.lane));
        }
        self.make_room();
        let block = self.table.chunk(chunk)?.block(key.1)?;
        let value = block.value(rank, address.order, address.lane);
        self.blocks.insert(key, (self.clock, block));
        Ok(value)
    }

    /// When full, drops the older half, which makes the search for them cheap on average.
    fn make_room(&mut self) {
        if self.blocks.len() >= self.capacity.max(1) {
            let mut times: Vec<u64> = self.blocks.values().map(|(used, _)| *used).collect();
            let median = *times.select_nth_unstable(self.blocks.len() / 2).1;
            self.blocks.retain(|_, (used, _)| *used > median);
        }
    }
}
