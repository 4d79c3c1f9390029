//! Positions drawn at random, with their solutions.

mod by_count;
mod by_rejection;
mod random;
mod row;
mod sampler;

pub use row::SampleRow;
pub use sampler::{SampleReport, Sampler};
