//! Solves 3x3 under faults. Whatever happens on the way, the table must end up with the same bytes.

mod damage;
mod harness;
mod io_errors;
mod kills;
mod power_cuts;
mod simulated;
