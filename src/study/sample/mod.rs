//! Positions drawn at random, with their solutions.

mod by_count;
mod by_rejection;
mod independent;
mod random;
mod row;
mod sampler;

pub use row::{Columns, MoveValue, SampleRow};
pub use sampler::{SampleReport, Sampler};
