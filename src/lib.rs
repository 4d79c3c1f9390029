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
//! let reply = start.play(probe.moves[0].mv)?;
//! assert_eq!(table.value(&reply)?, Value::Loss(10));
//! # Ok(())
//! # }
//! ```
//!
//! [`Position`] has the rules, [`Solver`] makes a table, [`Table`] reads one, and [`Status`] watches
//! a solve from outside. [`record`] reads games, [`review`] judges them, and [`report`] has what the
//! commands print as JSON.

// The command line reaches the library as any other program would.
extern crate self as dobutsu_solver;

// Each module uses only those above it.
mod board;

mod error;

mod system;

mod rules;

mod index;

mod limits;

mod kernel;

mod storage;

mod table;

mod scheduler;

mod solver;

mod status;

mod answers;

mod reach;

mod verify;

pub mod encoding;

pub mod study;

pub mod compare;

pub mod notation;

pub mod batch;

pub mod game;

pub mod record;

pub mod review;

pub mod report;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use answers::{Answer, Answers};
pub use error::{Error, Result};
pub use kernel::Kernel;
pub use limits::Limits;
pub use reach::Reachable;
pub use rules::{Board, Ending, Kind, Move, Piece, Position, Rules, Side, Square, Value};
pub use solver::{Event, Phase, Plan, Progress, Solver, Summary, board_in, rules_in};
pub use status::{ChunkStatus, State, Status};
pub use storage::{commit_file, default_dir, default_dir_under};
pub use table::{Count, Line, LineEnd, Lookup, Probe, RatedMove, Source, Stats, Table};
pub use verify::{Cure, Damage, Verification, Verifier, WrongValue};
