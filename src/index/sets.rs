//! Numbers sets of up to six free squares, in the order of their bit masks.

use std::sync::LazyLock;

use super::MAX_PIECES;

/// Half of the largest board's 22 free squares: a number is the sum of two look-ups.
const HALF: u32 = 11;

pub(crate) fn binomial(n: usize, k: usize) -> u64 {
    (0..k as u64).fold(1, |product, i| product * (n as u64).saturating_sub(i) / (i + 1))
}

/// Tables for numbering. A set's number does not depend on the size of the board.
pub(crate) struct Sets {
    low: [u16; 1 << HALF],
    /// By the size of the whole set, which tells how many members the low half has.
    high: [[u32; 1 << HALF]; MAX_PIECES + 2],
}

impl Sets {
    pub fn get() -> &'static Sets {
        static TABLES: LazyLock<Box<Sets>> = LazyLock::new(Sets::build);
        &TABLES
    }

    /// The number of a set among those with as many members, which is `size`.
    #[inline(always)]
    pub fn number(&self, set: u32, size: usize) -> u32 {
        let half = |bits: u32| (bits & ((1 << HALF) - 1)) as usize;
        u32::from(self.low[half(set)]) + self.high[size & 7][half(set >> HALF)]
    }

    /// The sets of `size` members, from the one of number `first` on.
    pub fn starting_at(first: u32, size: usize) -> impl Iterator<Item = u32> {
        let mut rest = u64::from(first);
        let mut set = 0u32;
        for members in (1..=size).rev() {
            let fits = (members - 1..).take_while(|&square| binomial(square, members) <= rest);
            let square = fits.last().unwrap_or(0);
            rest -= binomial(square, members);
            set |= 1 << square;
        }
        std::iter::successors(Some(set), |&set| {
            // The lowest run of ones carries one bit upwards, and the rest of it drops to the bottom.
            let carried = set.checked_add(set & set.wrapping_neg())?;
            Some(carried | ((set ^ carried) >> 2).checked_shr(set.trailing_zeros())?)
        })
    }

    fn build() -> Box<Sets> {
        let choose: [[u32; MAX_PIECES + 1]; 2 * HALF as usize] =
            std::array::from_fn(|n| std::array::from_fn(|k| binomial(n, k) as u32));
        let sum = |set: u32, members_before: usize| -> u32 {
            let members = crate::rules::squares_in(set).zip(members_before + 1..=MAX_PIECES);
            members.map(|(square, nth)| choose[square.index()][nth]).sum()
        };
        let mut sets =
            Box::new(Sets { low: [0; 1 << HALF], high: [[0; 1 << HALF]; MAX_PIECES + 2] });
        for half in 0..1u32 << HALF {
            sets.low[half as usize] = sum(half, 0) as u16;
            let members = half.count_ones() as usize;
            for size in members..=MAX_PIECES {
                sets.high[size][half as usize] = sum(half << HALF, size - members);
            }
        }
        sets
    }
}
