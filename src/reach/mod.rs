//! The positions that can arise from the start, found by a forward pass and kept beside the table.
