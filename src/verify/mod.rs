//! Checks a finished table.
