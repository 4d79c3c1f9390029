//! Random numbers that a seed fixes for good.

use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub(super) struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(ChaCha8Rng::seed_from_u64(seed))
    }

    /// A number below `end`, which must not be 0, and the toss of a coin.
    pub fn below(&mut self, end: u64) -> (u64, bool) {
        // Rejection by hand, because `rand` may change how it draws from a range.
        loop {
            let bits = self.0.next_u64();
            let number = bits >> end.leading_zeros();
            if number < end {
                return (number, bits & 1 == 1);
            }
        }
    }
}
