//! A game, rated move by move.
