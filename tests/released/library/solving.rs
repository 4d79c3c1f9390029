//! Making, watching, reading and checking a table.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use dobutsu_solver::{
    Board, ChunkStatus, Count, Cure, Damage, Ending, Error, Event, Kernel, Line, LineEnd, Move,
    Phase, Plan, Position, Probe, Progress, RatedMove, Reachable, Result, Solver, State, Stats,
    Status, Summary, Table, Value, Verification, Verifier, WrongValue, board_in, default_dir,
};

fn signatures() {
    typed! {
        default_dir => fn(Board) -> Result<PathBuf, Error>;
        Error::is_bad_input => fn(&Error) -> bool;
        Kernel::fastest => fn() -> Kernel;
        Solver::board => fn(Solver, Board) -> Solver;
        Solver::memory => fn(Solver, u64) -> Solver;
        Solver::threads => fn(Solver, usize) -> Solver;
        Solver::kernel => fn(Solver, Kernel) -> Solver;
        Solver::checkpoint_every => fn(Solver, Duration) -> Solver;
        Solver::uncached => fn(Solver, bool) -> Solver;
        Solver::restart => fn(Solver, bool) -> Solver;
        Solver::check_disk_space => fn(Solver, bool) -> Solver;
        Solver::cancel_on => fn(Solver, Arc<AtomicBool>) -> Solver;
        Solver::plan => fn(&Solver) -> Result<Plan>;
        Table::board => fn(&Table) -> Board;
        Table::dir => fn(&Table) -> &Path;
        Table::value => fn(&Table, &Position) -> Result<Value>;
        Table::probe => fn(&Table, &Position) -> Result<Probe>;
        Table::line => fn(&Table, &Position) -> Result<Line>;
        Table::stats => fn(&Table) -> Stats;
        Table::bytes => fn(&Table) -> u64;
        Reachable::table => fn(&Reachable) -> &Table;
        Reachable::stats => fn(&Reachable) -> Stats;
        Reachable::contains => fn(&Reachable, &Position) -> Result<bool>;
        Verifier::sample => fn(Verifier, u64, u64) -> Verifier;
        Verifier::full => fn(Verifier) -> Verifier;
        Verifier::memory => fn(Verifier, u64) -> Verifier;
        Verifier::threads => fn(Verifier, usize) -> Verifier;
        Verifier::cancel_on => fn(Verifier, Arc<AtomicBool>) -> Verifier;
        Verification::is_sound => fn(&Verification) -> bool;
    }
}

/// Each argument has only the bounds that the release asked for.
fn generic_signatures<P: AsRef<Path>, D: Into<PathBuf>, O: FnMut(Event) + Send>(
    table: &Table,
    visit: impl FnMut(Position, Value),
) {
    typed! {
        board_in => fn(P) -> Result<Option<Board>>;
        Status::read => fn(P) -> Result<Status>;
        Table::open => fn(P) -> Result<Table>;
        Solver::new => fn(D) -> Solver;
        Solver::run => fn(&Solver, O) -> Result<Summary>;
        Solver::find_reachable => fn(&Solver, O) -> Result<Reachable>;
        Verifier::new => fn(D) -> Verifier;
        Verifier::run => fn(&Verifier, O) -> Result<Verification>;
        table.scan(visit) => Result<()>;
    }
}

fn kernels() -> impl Iterator<Item = Kernel> + Send + Sync {
    Kernel::available()
}

fn public_fields() {
    fields! { Plan {
        board: Board, positions: u64, stored_positions: u64, chunks: u64, least_memory: u64,
        comfortable_memory: u64, memory: u64, threads: usize, estimated_peak_disk: u64,
        estimated_table_bytes: u64, estimated_bytes_written: u64, estimated_seconds: f64,
        fits_disk: bool,
    }}
    fields! { Progress { phase: Phase, ply: u16, share_done: f64, time_left: Option<Duration> } }
    fields! { Summary {
        board: Board, start: Value, stats: Stats, already_solved: bool, resumed_from: Option<u16>,
        elapsed: Duration, memory_budget: u64, peak_memory: u64, bytes_read: u64,
        bytes_written: u64, table_bytes: u64, threads: usize, kernel: Kernel,
    }}
    fields! { Status {
        board: Board, state: State, phase: Option<Phase>, ply: u16, durable_ply: u16,
        positions: u64, won: u64, lost: u64, open: u64, positions_per_second: Option<u64>,
        seconds_spent: Option<f64>, seconds_left: Option<f64>, memory_used: Option<u64>,
        memory_budget: Option<u64>, disk_bytes: u64, decided_per_ply: Vec<u64>,
        chunks: Vec<ChunkStatus>,
    }}
    fields! { ChunkStatus {
        lions: String, hand: String, positions: u64, won: u64, lost: u64, open: u64,
        updates_waiting: u64, disk_bytes: u64, last_changed_ply: u16,
    }}
    fields! { RatedMove { mv: Move, value: Value, after: Position } }
    fields! { Probe { value: Value, moves: Vec<RatedMove> } }
    fields! { Line { value: Value, moves: Vec<RatedMove>, end: LineEnd } }
    fields! { Count { value: Value, positions: u64 } }
    fields! { Stats {
        positions: u64, won: u64, lost: u64, drawn: u64, longest: u16, counts: Vec<Count>,
    }}
    fields! { Verification {
        board: Board, digest: Option<String>, values: u64, derived: u64, damaged: Vec<Damage>,
        wrong: u64, examples: Vec<WrongValue>,
    }}
    fields! { Damage { file: PathBuf, reason: String, cure: Cure } }
    fields! { WrongValue { position: Position, file: PathBuf, stored: Value, derived: Value } }
}

/// These patterns name every variant, so none can be added.
fn exhaustive(state: State, end: LineEnd) {
    let (State::Running | State::Interrupted | State::Done) = state;
    let _: Option<Ending> = match end {
        LineEnd::Won(ending) => Some(ending),
        LineEnd::NoMove | LineEnd::Repetition => None,
    };
}

/// A client can build these variants, so none can gain a field.
fn variants(path: fn() -> PathBuf, text: fn() -> String, progress: Progress, cause: io::Error) {
    let _ = [Event::Resumed { ply: 0u16 }, Event::Checkpoint { ply: 0u16 }];
    let _ = [Event::Repairing { damage: text() }, Event::Progress(progress)];
    let _ = [
        Error::InvalidPosition(text()),
        Error::IllegalMove(text()),
        Error::InvalidArgument(text()),
        Error::WrongBoard { dir: path(), held: Board::STANDARD, wanted: Board::STANDARD },
        Error::NoTable { dir: path() },
        Error::Unfinished { dir: path() },
        Error::ForeignDirectory { dir: path(), example: text() },
        Error::Busy { dir: path() },
        Error::BudgetTooSmall { given: 0u64, least: 0u64 },
        Error::DiskTooSmall { dir: path(), needed: 0u64, free: 0u64 },
        Error::Refused { what: text(), cause: text() },
        Error::Io { action: "", path: path(), cause },
        Error::Damaged { path: path(), reason: text() },
        Error::NewerFormat { path: path(), version: 0u32 },
        Error::Cancelled,
    ];
}

#[test]
fn variants_keep_their_numbers() {
    let phases = [Phase::Checking, Phase::Solving, Phase::Writing, Phase::Reaching];
    assert_eq!(phases.map(|phase| phase as u8), [0, 1, 2, 3]);
    assert_eq!([Kernel::Portable, Kernel::Avx2, Kernel::Avx512].map(|k| k as u8), [0, 1, 2]);
    assert_eq!([Cure::Solve, Cure::Restart, Cure::Reach].map(|cure| cure as u8), [0, 1, 2]);
    assert_eq!([State::Running, State::Interrupted, State::Done].map(|s| s as u8), [0, 1, 2]);
}
