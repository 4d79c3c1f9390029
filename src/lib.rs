//! Solves Dobutsu Shogi exactly, within a memory budget, and answers any position.
//!
//! ```
//! use dobutsu_solver::{Event, Position, Solver, Table, Value};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! // The 3x3 board takes a moment; the real game, 4x3, a few seconds.
//! let dir = tempfile::tempdir()?;
//! Solver::new(dir.path()).board("3x3".parse()?).memory(32 << 20).run(|event| {
//!     if let Event::Progress(progress) = event {
//!         eprintln!("ply {}", progress.ply);
//!     }
//! })?;
//!
//! let table = Table::open(dir.path())?;
//! let start: Position = "S/gle/---/ELG/Cc".parse()?;
//! let probe = table.probe(&start)?;
//! assert_eq!(probe.value, Value::Win(11));
//!
//! let reply = table.rules().play(&start, probe.moves[0].mv)?;
//! assert_eq!(table.value(&reply)?, Value::Loss(10));
//! # Ok(())
//! # }
//! ```
//!
//! [`Rules`] moves a [`Position`], [`Solver`] makes a table, [`Table`] reads one, and [`Status`] watches
//! a solve from outside. [`record`] reads games, [`review`] judges them, and [`report`] has what the
//! commands print as JSON.

// WebAssembly gets what reads tables and games. The solver's half of shared modules is left unused.
#![cfg_attr(not(native), allow(dead_code, unused_imports))]

// The command line reaches the library as any other program would.
extern crate self as dobutsu_solver;

// Each folder uses only those above it.
mod rules;

mod index;

mod kernel;

mod system;

mod table;

#[cfg(native)]
mod solver;

mod play;

#[cfg(native)]
mod research;

mod web;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

// These two only gather names from several folders.
pub mod puzzle;
#[cfg(native)]
pub mod report;

pub use kernel::Kernel;
#[cfg(native)]
pub use play::openings;
pub use play::{game, record, review, tsume};
#[cfg(native)]
pub use research::{compare, encoding, query, study};
pub use rules::error::{Error, Result};
pub use rules::{Board, Ending, Kind, Move, Piece, PieceSet, Position, Rules, SetUp, Side};
pub use rules::{Square, Value, Wdl};
pub use rules::{diagram, notation};
#[cfg(native)]
pub use solver::reach::Reachable;
#[cfg(native)]
pub use solver::verify::{Cure, Damage, Verification, Verifier, WrongValue};
#[cfg(native)]
pub use solver::{Plan, SolveReport, Solver};
#[cfg(native)]
pub use system::limits::Limits;
#[cfg(native)]
pub use system::progress::{Event, Phase, Progress};
#[cfg(native)]
pub use system::storage::{
    commit_file, default_dir_for, default_dir_under, directory_of, is_reachable_set,
    is_solvers_file, keep_permissions,
};
#[cfg(native)]
pub use table::status::{Bottleneck, ChunkStatus, State, Status};
#[cfg(native)]
pub use table::{Answer, Answers, Choice, Contents, Holds, batch};
pub use table::{
    Count, End, Line, Lookup, Probe, RatedMove, Replies, Source, Stats, SymmetricCounts, Table,
};
#[cfg(feature = "serve")]
#[doc(hidden)]
pub use web::server;
pub use web::{page, site};
