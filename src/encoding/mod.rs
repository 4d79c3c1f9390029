//! Numberings of the positions with Sente to move.

pub mod naive;
