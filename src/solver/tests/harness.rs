//! The solve that the tests disturb, and what must be true afterwards.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::simulated::{Fate, Simulated};
use crate::error::{Error, Result};
use crate::index::Layout;
use crate::rules::Board;
use crate::solver::{Event, Snapshot, Solver, Summary};
use crate::storage::file_system::STAGED_SUFFIX;
use crate::storage::{Directory, History, sealed};

/// The ply that decides nothing, and so ends the solve.
pub const LAST_PLY: u16 = 47;

pub fn board() -> Board {
    "3x3".parse().unwrap()
}

/// Set `DOBUTSU_FAULT_SEED` to draw another sample of faults.
pub fn rng() -> ChaCha8Rng {
    let seed = std::env::var("DOBUTSU_FAULT_SEED").map_or(1, |seed| seed.parse().unwrap());
    ChaCha8Rng::seed_from_u64(seed)
}

/// Commits every ply. Its directory is the one given to [`run`].
pub fn solver() -> Solver {
    Solver::new("").board(board()).memory(32 << 20).threads(2).checkpoint_every(Duration::ZERO)
}

/// How a run ended, and what it said on the way.
#[derive(Debug)]
pub struct Outcome {
    pub result: Result<Summary>,
    pub resumed_from: Option<u16>,
    /// The last ply that it called durable.
    pub durable_ply: u16,
    pub repairs: Vec<String>,
}

/// Runs with buffers so small that the solve spills and makes several passes.
pub fn run(solver: &Solver, dir: &Directory, mut observer: impl FnMut(&Event) + Send) -> Outcome {
    let (mut resumed_from, mut durable_ply, mut repairs) = (None, 0, Vec::new());
    let result = solver.run_in(dir, |layout, budget| budget.starved(layout), &mut |event| {
        observer(&event);
        match event {
            Event::Resumed { ply } => resumed_from = resumed_from.or(Some(ply)),
            Event::Checkpoint { ply } => durable_ply = ply,
            Event::Repairing { damage } => repairs.push(damage),
            Event::Progress(_) => {}
        }
    });
    Outcome { result, resumed_from, durable_ply, repairs }
}

/// Runs to the end, and checks the table.
#[track_caller]
pub fn finish(dir: &Directory) -> Outcome {
    let outcome = run(&solver(), dir, |_| {});
    assert_finished(dir, &outcome);
    outcome
}

#[track_caller]
pub fn assert_finished(dir: &Directory, outcome: &Outcome) {
    assert!(outcome.result.is_ok(), "{outcome:?}");
    assert!(files(dir) == *REFERENCE, "the files differ after {outcome:?}");
}

/// A disk on which a solve was cancelled once this ply was durable.
pub fn stopped_after(last: u16) -> Simulated {
    let (disk, flag) = (Simulated::empty(), Arc::new(AtomicBool::new(false)));
    let outcome = run(&solver().cancel_on(flag.clone()), &disk.dir(), |event| {
        flag.store(matches!(event, Event::Checkpoint { ply } if *ply >= last), SeqCst);
    });
    assert!(matches!(outcome.result, Err(Error::Cancelled)), "{outcome:?}");
    assert_eq!(outcome.durable_ply, last);
    disk
}

static SOLVED: LazyLock<Simulated> = LazyLock::new(|| {
    let disk = Simulated::empty();
    let solver = Solver::new("").board(board()).memory(256 << 20);
    solver.run_in(&disk.dir(), |_, budget| budget, &mut drop).unwrap();
    disk
});

/// The files of a solve with ample memory that nothing disturbed.
pub static REFERENCE: LazyLock<Files> = LazyLock::new(|| files(&SOLVED.dir()));

/// A disk of its own with the finished table.
pub fn solved() -> Simulated {
    copy(&SOLVED)
}

/// A copy of a disk whose files are all synced.
pub fn copy(disk: &Simulated) -> Simulated {
    disk.after_power_cut(Fate::NamesOnly, &mut rng())
}

pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// Every file in the directory but the lock, by its path from there.
pub fn files(dir: &Directory) -> Files {
    let folders = [dir.root().to_owned(), dir.chunks(), dir.work()];
    let paths = folders.iter().flat_map(|folder| {
        dir.disk.list(folder).unwrap().into_iter().map(|name| folder.join(name))
    });
    let read = |path: PathBuf| {
        let file = dir.disk.open(&path).unwrap().unwrap();
        let mut bytes = vec![0; file.len().unwrap() as usize];
        file.read_at(0, &mut bytes).unwrap();
        (path.strip_prefix(dir.root()).unwrap().to_owned(), bytes)
    };
    paths
        .filter(|path| !folders.contains(path) && !path.ends_with("dobutsu.lock"))
        .map(read)
        .collect()
}

/// Checks the promises that a disk must keep after a power cut, given the last ply that was called
/// durable. Gives whether it holds a finished table.
pub fn check_promises(disk: &Simulated, promised: u16) -> Result<bool, String> {
    let dir = disk.dir();
    let require = |holds: bool, broken: String| if holds { Ok(()) } else { Err(broken) };
    dir.check_not_foreign().map_err(|error| error.to_string())?;

    let mut table = files(&dir);
    table.retain(|path, _| {
        !path.starts_with("work") && !path.to_string_lossy().ends_with(STAGED_SUFFIX)
    });
    for (path, bytes) in &table {
        let is_whole = REFERENCE.get(path).is_none_or(|expected| expected == bytes);
        require(is_whole, format!("{} has its name but not its content", path.display()))?;
    }
    if dir.disk.open(&dir.manifest()).unwrap().is_some() {
        let is_whole = REFERENCE.keys().all(|path| table.contains_key(path));
        return require(is_whole, "the manifest is there without every chunk".into())
            .map(|()| true);
    }

    let record = sealed::read::<Snapshot>(&dir.disk, &dir.checkpoint());
    let recorded =
        record.map_err(|error| error.to_string())?.map_or(0, |it| it.payload.durable_ply);
    require(recorded >= promised, format!("the checkpoint has ply {recorded}, not {promised}"))?;
    let kept = if recorded == 0 { 0 } else { plies_in_history(&dir) };
    require(kept >= recorded, format!("the history has {kept} plies, not {recorded}"))?;
    Ok(false)
}

/// Like any recovery, this cuts off what follows them.
fn plies_in_history(dir: &Directory) -> u16 {
    let mut history = History::open(dir, &Layout::stored(board())).unwrap();
    history.recover(1 << 18, u16::MAX, drop, |_, _| Ok(())).unwrap();
    history.ply()
}
