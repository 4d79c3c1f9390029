//! Figures computed from a finished table and its reachable positions.
