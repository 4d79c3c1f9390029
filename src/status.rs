//! Where a directory's solve stands, read without disturbing it.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::index::{Chunk, Layout};
use crate::rules::{Board, Kind, Piece, Rules, Side, Variant};
use crate::solver::{Phase, Snapshot, held_variant};
use crate::storage::{Directory, Disk};
use crate::table::{ChunkCounts, Manifest};

const RETRIES: usize = 10;
const RETRY_PAUSE: Duration = Duration::from_millis(5);

/// Whether a solve is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// A solver is working in the directory.
    Running,
    /// A solve was begun, and nothing is working on it.
    Interrupted,
    /// The table is finished.
    Done,
}

/// The state of a solve. Positions are those of the stored chunks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Status {
    /// The board.
    pub board: Board,
    /// The rules.
    #[serde(default)]
    pub rules: Rules,
    /// Whether it is under way.
    pub state: State,
    /// What the solver is or was doing, unless it is done.
    pub phase: Option<Phase>,
    /// The last complete ply.
    pub ply: u16,
    /// The last ply that would survive a power cut.
    pub durable_ply: u16,
    /// All stored positions.
    pub positions: u64,
    /// Those known to be won.
    pub won: u64,
    /// Those known to be lost.
    pub lost: u64,
    /// The rest, which are the draws once the solve is done.
    pub open: u64,
    /// Positions decided a second in the last ply, while running.
    pub positions_per_second: Option<u64>,
    /// The estimated share of the whole solve's work that is done, from 0 to 1.
    #[serde(default)]
    pub share_done: f64,
    /// The time since the solver last reported progress, unless it is done.
    pub seconds_since_progress: Option<f64>,
    /// The time spent over all runs, pauses aside, unless it is done.
    pub seconds_spent: Option<f64>,
    /// The estimated time to go, unless it is done or too early to say.
    pub seconds_left: Option<f64>,
    /// The solver's resident size in bytes, while running.
    pub memory_used: Option<u64>,
    /// The budget of the latest run in bytes, unless it is done.
    pub memory_budget: Option<u64>,
    /// The size of the solver's files.
    pub disk_bytes: u64,
    /// From ply 1, the positions that each decided, with their mirror images.
    pub decided_per_ply: Vec<u64>,
    /// Every chunk. It is left out of the serialised form when emptied.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub chunks: Vec<ChunkStatus>,
}

/// The state of one chunk, seen with Sente to move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ChunkStatus {
    /// The squares of the mover's lion and of the waiting one, as in `b4-b1`.
    pub lions: String,
    /// The pieces in both hands together, as in `CGG`, or `-` for none.
    pub hand: String,
    /// How many chunks it stands for: 2 with its mirror image, or 1 if it is its own.
    #[serde(default)]
    pub weight: u64,
    /// Its positions: `won`, `lost` and `open` together.
    pub positions: u64,
    /// Those known to be won.
    pub won: u64,
    /// Those known to be lost.
    pub lost: u64,
    /// The rest.
    pub open: u64,
    /// Cells that the last ply changed, whose updates the next ply takes to their predecessors.
    pub updates_waiting: u64,
    /// Its share of the history during a solve, and its file's size afterwards.
    pub disk_bytes: u64,
    /// The last ply that decided a position in it; 0 for none.
    pub last_changed_ply: u16,
}

impl Status {
    /// Reads the state of the solve in a directory.
    ///
    /// A finished table that lacks a file, or has one of the wrong length, is an
    /// [`Error::Damaged`] unless a solver is mending it. The files' content is not read.
    pub fn read(dir: impl AsRef<Path>) -> Result<Status> {
        let dir = Directory::new(Disk::real(false), dir.as_ref());
        let (variant, snapshot, state) = observe_steadily(&dir)?;
        let is_done = state == State::Done;
        let layout = Layout::stored(variant);
        let counted = layout.chunks().zip(&snapshot.ledger.chunks);
        let chunks: Vec<ChunkStatus> =
            counted.map(|(chunk, counts)| ChunkStatus::new(&layout, chunk, counts)).collect();
        let sum = |count: fn(&ChunkStatus) -> u64| chunks.iter().map(count).sum::<u64>();
        let table_bytes = if is_done { sum(|chunk| chunk.disk_bytes) } else { dir.chunk_bytes()? };
        let (is_running, unfinished) = (state == State::Running, !is_done);
        Ok(Status {
            board: variant.board,
            rules: variant.rules,
            state,
            phase: unfinished.then_some(snapshot.phase),
            ply: snapshot.ledger.ply(),
            durable_ply: snapshot.durable_ply,
            positions: sum(|chunk| chunk.positions),
            won: sum(|chunk| chunk.won),
            lost: sum(|chunk| chunk.lost),
            open: sum(|chunk| chunk.open),
            positions_per_second: is_running.then_some(snapshot.positions_per_second),
            share_done: if is_done { 1.0 } else { snapshot.share_done },
            seconds_since_progress: snapshot.age().filter(|_| unfinished),
            seconds_spent: unfinished.then_some(snapshot.microseconds as f64 / 1e6),
            seconds_left: snapshot.seconds_left(),
            memory_used: is_running.then_some(snapshot.resident),
            memory_budget: unfinished.then_some(snapshot.budget),
            disk_bytes: table_bytes + dir.work_bytes()?,
            decided_per_ply: snapshot.ledger.decided,
            chunks,
        })
    }
}

/// Looks again while a solver has only just taken the directory, or is emptying it to restart.
fn observe_steadily(dir: &Directory) -> Result<(Variant, Snapshot, State)> {
    for _ in 0..RETRIES {
        match observe(dir) {
            Err(Error::NoTable { .. } | Error::Damaged { .. }) if dir.is_locked()? => {
                std::thread::sleep(RETRY_PAUSE);
            }
            seen => return seen,
        }
    }
    observe(dir)
}

fn observe(dir: &Directory) -> Result<(Variant, Snapshot, State)> {
    if !dir.has_data()? {
        return Err(Error::NoTable { dir: dir.root().to_owned() });
    }
    let is_running = dir.is_locked()?;
    let unfinished = if is_running { State::Running } else { State::Interrupted };
    // In this order, a solve that ends between the two reads is seen by the second.
    if let Some((variant, snapshot)) = Snapshot::latest(dir)? {
        return Ok((variant, snapshot, unfinished));
    }
    let error = match finished(dir) {
        Ok(Some((variant, snapshot))) => return Ok((variant, snapshot, State::Done)),
        Ok(None) => missing_record(dir)?,
        Err(damage @ Error::Damaged { .. }) => damage,
        Err(error) => return Err(error),
    };
    // A solver that finds such a directory checks it before it records anything.
    let variant = held_variant(dir)?.filter(|_| is_running).ok_or(error)?;
    let nothing_yet = Snapshot::new(&Layout::stored(variant));
    Ok((variant, Snapshot { phase: Phase::Checking, ..nothing_yet }, State::Running))
}

/// What the manifest says, if there is one and the files that it lists are there in full.
fn finished(dir: &Directory) -> Result<Option<(Variant, Snapshot)>> {
    let Some((layout, Manifest { ledger, .. })) = Manifest::read(dir)? else { return Ok(None) };
    for (chunk, &ChunkCounts { bytes, .. }) in layout.chunks().zip(&ledger.chunks) {
        let path = dir.chunk(chunk);
        let file = dir.disk.open(&path)?.ok_or_else(|| Error::damaged(&path, "it is missing"))?;
        let found = file.len()?;
        if found != bytes {
            return Err(file.damaged(format!("it has {found} bytes, not {bytes}")));
        }
    }
    let snapshot = Snapshot { durable_ply: ledger.ply(), ledger, ..Snapshot::new(&layout) };
    Ok(Some((layout.variant(), snapshot)))
}

/// The error for a directory with the solver's files but no readable record of its progress.
fn missing_record(dir: &Directory) -> Result<Error> {
    let history_bytes = dir.disk.open(&dir.history())?.map_or(Ok(0), |file| file.len())?;
    Ok(match history_bytes {
        0 if dir.chunk_bytes()? == 0 => Error::NoTable { dir: dir.root().to_owned() },
        0 => Error::damaged(&dir.manifest(), "it is missing"),
        _ => Error::damaged(&dir.checkpoint(), "it is missing or unreadable"),
    })
}

impl ChunkStatus {
    fn new(layout: &Layout, chunk: Chunk, counts: &ChunkCounts) -> ChunkStatus {
        let held = Kind::IN_HAND.into_iter().zip(chunk.hand.counts());
        let letters = held.flat_map(|(kind, count)| {
            (0..count).map(move |_| Piece { side: Side::Sente, kind }.letter())
        });
        let hand: String = letters.collect();
        let positions = layout.positions(chunk.hand);
        ChunkStatus {
            lions: chunk.lions.to_string(),
            hand: if hand.is_empty() { "-".into() } else { hand },
            weight: chunk.lions.weight(),
            positions,
            won: counts.won,
            lost: counts.lost,
            open: positions - counts.won - counts.lost,
            updates_waiting: counts.waiting,
            disk_bytes: counts.bytes,
            last_changed_ply: counts.last_ply,
        }
    }
}
