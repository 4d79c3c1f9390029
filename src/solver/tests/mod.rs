//! Solves on a simulated disk.
