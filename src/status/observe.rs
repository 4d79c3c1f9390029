//! Tells from a directory's files whether its solve is running, interrupted or done.

use crate::error::{Error, Result};
use crate::index::Layout;
use crate::rules::Variant;
use crate::solver::{Phase, Snapshot, Unfinished, held_variant};
use crate::storage::{Directory, Job, Run};
use crate::table::{Manifest, Outcome, Table};
use serde::{Deserialize, Serialize};
use std::time::Duration;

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

/// What a look at a directory shows.
pub(super) struct Seen {
    pub variant: Variant,
    pub snapshot: Snapshot,
    pub state: State,
    pub keeps_table: bool,
}

/// Looks again while a solver is between two of its files.
pub(super) fn observe_steadily(dir: &Directory) -> Result<Seen> {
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

fn observe(dir: &Directory) -> Result<Seen> {
    let is_restarting = Run::find(dir, Job::Restart)?.is_some();
    let run = Unfinished::find(dir)?;
    let is_running = dir.is_locked()?;
    let state = if is_running { State::Running } else { State::Interrupted };
    let keeps_table = run.as_ref().is_none_or(|run| run.settings.asked.is_none());
    // In this order, a solve that ends between the two reads is seen by the second.
    let latest =
        run.as_ref().filter(|_| !is_restarting).map(|run| run.snapshot(dir)).transpose()?;
    let is_sound = |(variant, it): &(Variant, Snapshot)| it.ledger.fits(&Layout::stored(*variant));
    if let Some((variant, snapshot)) = latest.flatten().filter(is_sound) {
        return Ok(Seen { variant, snapshot, state, keeps_table });
    }
    let error = match finished(dir) {
        Ok(seen) if !is_restarting => return Ok(seen),
        Ok(_) => None,
        Err(Error::Unfinished { .. }) => run
            .as_ref()
            .filter(|_| !is_restarting)
            .map(|run| lost_checkpoint(dir, run))
            .transpose()?
            .flatten(),
        Err(damage @ Error::Damaged { .. }) if is_running => Some(damage),
        Err(error) => return Err(error),
    };
    // A solver that finds damage, or has only just begun, has no progress to show yet.
    match (held_variant(dir)?, error) {
        (_, Some(error)) if !is_running => Err(error),
        (None, error) => Err(error.unwrap_or(Error::NoTable { dir: dir.root().to_owned() })),
        (Some(variant), _) => {
            let snapshot =
                Snapshot { phase: Phase::Checking, ..Snapshot::new(&Layout::stored(variant)) };
            Ok(Seen { variant, snapshot, state, keeps_table })
        }
    }
}

/// What the manifest or the result says, if the files that it lists are there in full.
fn finished(dir: &Directory) -> Result<Seen> {
    let (layout, Manifest { ledger, .. }, keeps_table) = match Table::open_in(dir.clone()) {
        Err(no_table @ Error::NoTableKept { .. }) => {
            let (layout, outcome) = Outcome::read(dir)?.ok_or(no_table)?;
            (layout, outcome.manifest, false)
        }
        table => {
            let table = table?;
            table.layout.chunks().try_for_each(|chunk| table.chunk(chunk).map(drop))?;
            (table.layout, table.manifest, true)
        }
    };
    let snapshot = Snapshot { durable_ply: ledger.ply(), ledger, ..Snapshot::new(&layout) };
    Ok(Seen { variant: layout.variant(), snapshot, state: State::Done, keeps_table })
}

/// The error for a run that has plies but no readable record of its progress.
fn lost_checkpoint(dir: &Directory, unfinished: &Unfinished) -> Result<Option<Error>> {
    let path = match &unfinished.run {
        Some(run) if !run.has_folder()? => run.folder(),
        Some(run) if run.plies()?.is_empty() && !dir.has_chunks()? => return Ok(None),
        Some(run) => run.checkpoint(),
        None => dir.work(),
    };
    Ok(Some(Error::damaged(&path, "it is missing or unreadable")))
}
