//! A file is missing, cut short, has a flipped bit, or comes from a later release.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use rand::Rng;

use super::harness::{
    LAST_PLY, Outcome, REFERENCE, assert_finished, board, copy, files, finish, rng, run, solved,
    solver, stopped_after,
};
use super::simulated::{Action, Call, Simulated};
use crate::error::Error;
use crate::index::Layout;
use crate::solver::Solver;
use crate::storage::PAGE;
use crate::storage::file_system::STAGED_SUFFIX;
use crate::table::Table;

const CHUNK: &str = "chunks/a3-a1-c0g0e0.dbs";

/// Where a sealed file has its format version.
const VERSION: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Harm {
    Remove,
    Empty,
    Halve,
    DropLastByte,
    FlipAnyBit,
    FlipVersionBit,
    /// Changes bytes all through the second half, so that the next reads meet one.
    Rot,
}

impl Harm {
    const ALL: [Harm; 7] = {
        use Harm::*;
        [Remove, Empty, Halve, DropLastByte, FlipAnyBit, FlipVersionBit, Rot]
    };

    fn apply(self, disk: &Simulated, path: &Path, rng: &mut impl Rng) {
        disk.edit(path, |bytes| self.change(bytes, rng));
        if self == Harm::Remove {
            disk.dir().disk.remove(path).unwrap();
        }
    }

    fn change(self, bytes: &mut Vec<u8>, rng: &mut impl Rng) {
        // Half of what is used: a short record leaves most of its page as padding.
        let half = bytes.iter().rposition(|&byte| byte != 0).unwrap_or(0) / 2;
        match self {
            Harm::Remove | Harm::Empty => bytes.clear(),
            Harm::Halve => bytes.truncate(half),
            Harm::DropLastByte => drop(bytes.pop()),
            Harm::FlipAnyBit => flip_a_used_bit(bytes, rng),
            Harm::FlipVersionBit => bytes[VERSION] ^= 2,
            Harm::Rot => {
                bytes[half..].iter_mut().step_by(16).for_each(|byte| *byte = byte.wrapping_add(1));
            }
        }
    }
}

/// Skips zeros, since those may be padding that nothing reads.
fn flip_a_used_bit(bytes: &mut [u8], rng: &mut impl Rng) {
    let mut places = std::iter::repeat_with(|| rng.random_range(0..bytes.len()));
    let place = places.find(|&place| bytes[place] != 0).unwrap();
    bytes[place] ^= 1 << rng.random_range(0..8);
}

fn path_of(disk: &Simulated, name: &str) -> PathBuf {
    Path::new(name).iter().fold(disk.dir().root().to_owned(), |path, part| path.join(part))
}

fn names(outcome: &Outcome, path: &Path) -> bool {
    !outcome.repairs.is_empty()
        && outcome.repairs.iter().all(|repair| repair.contains(path.to_str().unwrap()))
}

/// A disk on which a solve stopped with every chunk written, but not the manifest.
fn stopped_before_the_manifest() -> Simulated {
    let disk = Simulated::empty();
    disk.hook(|call, _| match call.subject().as_str() {
        "table.dbs" if call.action == Action::Create => Err(std::io::Error::other("stop")),
        _ => Ok(()),
    });
    assert!(run(&solver(), &disk.dir(), |_| {}).result.is_err());
    disk.unhook();
    disk
}

/// The solver never syncs its progress file, so a copy of the disk would lose it.
fn with_progress_file(disk: Simulated) -> Simulated {
    let checkpoint = files(&disk.dir()).remove(Path::new("work/checkpoint.dbs")).unwrap();
    disk.edit(&disk.dir().progress(), |bytes| *bytes = checkpoint);
    disk
}

#[test]
fn a_damaged_history_is_kept_up_to_the_damage() {
    let (stopped, mut rng) = (stopped_after(20), rng());
    for harm in Harm::ALL {
        let disk = copy(&stopped);
        let history = disk.dir().history();
        harm.apply(&disk, &history, &mut rng);
        let outcome = finish(&disk.dir());
        let kept = match harm {
            Harm::Remove | Harm::Empty | Harm::FlipVersionBit => 0..1,
            Harm::Halve | Harm::Rot => 1..19,
            Harm::DropLastByte => 19..20,
            Harm::FlipAnyBit => 0..20,
        };
        assert!(kept.contains(&outcome.resumed_from.unwrap()), "{harm:?}: {outcome:?}");
        assert!(names(&outcome, &history), "{harm:?}: {outcome:?}");
    }
}

#[test]
fn other_damaged_working_files_cost_no_ply() {
    let (stopped, mut rng) = (with_progress_file(stopped_before_the_manifest()), rng());
    for name in ["work/checkpoint.dbs", "work/progress.dbs", CHUNK] {
        for harm in Harm::ALL {
            let disk = copy(&stopped);
            let path = path_of(&disk, name);
            harm.apply(&disk, &path, &mut rng);
            let outcome = finish(&disk.dir());
            assert_eq!(outcome.resumed_from, Some(LAST_PLY), "{harm:?} {name}");
            let is_reported = name == "work/checkpoint.dbs" && harm != Harm::Remove;
            assert_eq!(names(&outcome, &path), is_reported, "{harm:?} {name}: {outcome:?}");
        }
    }
}

#[test]
fn whole_chunks_are_not_written_again() {
    let disk = stopped_before_the_manifest();
    disk.dir().disk.remove(&path_of(&disk, CHUNK)).unwrap();
    let written = Arc::new(AtomicUsize::new(0));
    let count = written.clone();
    disk.hook(move |call, _| {
        count.fetch_add(
            usize::from(call.action == Action::Create && call.subject() == "chunk"),
            SeqCst,
        );
        Ok(())
    });
    finish(&disk.dir());
    // The chunk is alone in its layer, as no other has every piece on the board.
    assert_eq!(written.load(SeqCst), 1);
}

#[test]
fn leftovers_are_never_read() {
    let disk = stopped_after(6);
    let staged = format!("{CHUNK}.abc123{}", STAGED_SUFFIX);
    disk.dir().create(&disk.dir().chunks()).unwrap();
    for name in ["work/spill-open-1.dbs", "work/spill-carried-1.dbs", &staged] {
        disk.edit(&path_of(&disk, name), |bytes| *bytes = vec![0xA5; 3 * PAGE]);
    }
    let outcome = finish(&disk.dir());
    assert_eq!((outcome.resumed_from, outcome.repairs), (Some(6), Vec::new()));
}

#[test]
fn any_one_working_file_tells_the_board() {
    let stopped = with_progress_file(stopped_after(3));
    let names = ["work/checkpoint.dbs", "work/progress.dbs", "work/history.dbs"];
    for kept in names {
        let disk = copy(&stopped);
        for name in names.into_iter().filter(|&name| name != kept) {
            Harm::Empty.apply(&disk, &path_of(&disk, name), &mut rng());
        }
        assert_eq!(Solver::new("").variant_for(&disk.dir()).unwrap().board, board(), "{kept}");
    }
}

#[test]
fn a_damaged_finished_file_is_refused_by_readers_and_rebuilt_by_a_solve() {
    let mut rng = rng();
    for name in ["table.dbs", CHUNK] {
        for harm in Harm::ALL {
            let disk = solved();
            let path = path_of(&disk, name);
            harm.apply(&disk, &path, &mut rng);
            let read = Table::open_in(disk.dir()).and_then(|table| {
                let check = |chunk| table.chunk(chunk)?.check_all().map(drop);
                table.layout.chunks().try_for_each(check)
            });
            let is_refused =
                matches!(&read, Err(Error::Damaged { path: named, .. }) if *named == path);
            assert!(is_refused, "{harm:?} {name}: {read:?}");
            // A rebuild takes a whole solve, and all that it can tell apart is gone or unreadable.
            if [Harm::Remove, Harm::FlipAnyBit].contains(&harm) {
                let outcome = finish(&disk.dir());
                assert!(names(&outcome, &path), "{harm:?} {name}: {outcome:?}");
            }
        }
    }
}

#[test]
fn every_flipped_bit_and_every_truncation_of_a_finished_file_is_damage() {
    let disk = solved();
    let layout = Layout::stored(board());
    let bytes_of = |path: &Path| &REFERENCE[path.strip_prefix(disk.dir().root()).unwrap()];
    let smallest = layout.chunks().min_by_key(|&chunk| bytes_of(&disk.dir().chunk(chunk)).len());
    let (chunk, table) = (smallest.unwrap(), Table::open_in(disk.dir()).unwrap());

    let check = |path: PathBuf, read: &dyn Fn() -> Option<Error>| {
        let whole = bytes_of(&path);
        let cut = (0..whole.len()).map(|length| whole[..length].to_vec());
        let flipped = (0..8 * whole.len()).map(|bit| {
            let mut bytes = whole.clone();
            bytes[bit / 8] ^= 1 << (bit % 8);
            bytes
        });
        let extended = [whole, &[0][..]].concat();
        for (case, harmed) in cut.chain(flipped).chain([extended]).enumerate() {
            disk.edit(&path, |bytes| *bytes = harmed);
            let error = read();
            assert!(
                matches!(error, Some(Error::Damaged { .. })),
                "{path:?}, case {case}: {error:?}"
            );
        }
    };
    check(disk.dir().chunk(chunk), &|| table.chunk(chunk).and_then(|file| file.check_all()).err());
    check(disk.dir().manifest(), &|| Table::open_in(disk.dir()).err());
}

/// Harms a file just before each of the first `times` reads of it that `chosen` picks.
fn run_harming(
    times: usize,
    harm: Harm,
    mut chosen: impl FnMut(&Call) -> bool + Send + 'static,
) -> (Simulated, Outcome) {
    let (disk, mut left, mut rng) = (Simulated::empty(), 0..times, rng());
    disk.hook(move |call, tree| {
        if chosen(call) && call.action == Action::Read && left.next().is_some() {
            tree.edit(&call.path, |bytes| harm.change(bytes, &mut rng));
        }
        Ok(())
    });
    let outcome = run(&solver(), &disk.dir(), |_| {});
    disk.unhook();
    (disk, outcome)
}

#[test]
fn a_file_damaged_during_a_run_is_rebuilt_in_that_run() {
    // The file, the number of checkpoints before it is harmed, and how.
    let cases = [
        ("spill-open", 3, Harm::Rot),
        ("spill-open", 0, Harm::Halve),
        ("spill-carried", 2, Harm::Rot),
        ("history.dbs", 9, Harm::Rot),
        ("history.dbs", 9, Harm::Halve),
        ("history.dbs", LAST_PLY + 1, Harm::Rot),
    ];
    for (subject, after, harm) in cases {
        let mut checkpoints = 0;
        let (disk, outcome) = run_harming(1, harm, move |call| {
            checkpoints += u16::from(call.action == Action::SyncFolder && call.subject() == "work");
            checkpoints >= after && call.subject() == subject
        });
        assert_finished(&disk.dir(), &outcome);
        let is_named = outcome.repairs.first().is_some_and(|repair| repair.contains(subject));
        assert!(is_named, "{subject} after {after}: {outcome:?}");
        assert_eq!(outcome.result.unwrap().resumed_from, None);
    }
}

#[test]
fn a_disk_that_keeps_damaging_files_ends_the_run() {
    let (disk, outcome) = run_harming(usize::MAX, Harm::Rot, |call| call.subject() == "spill-open");
    let message = outcome.result.unwrap_err().to_string();
    assert!(message.contains("spill-open") && message.contains("is damaged"), "{message}");
    finish(&disk.dir());
}

#[test]
fn a_newer_file_is_refused_by_name_and_only_a_restart_discards_it() {
    let (stopped, finished) = (with_progress_file(stopped_before_the_manifest()), solved());
    let working = ["work/checkpoint.dbs", "work/progress.dbs", "work/history.dbs", CHUNK];
    let cases = working.map(|name| (&stopped, name));
    for (base, name) in cases.into_iter().chain([(&finished, "table.dbs"), (&finished, CHUNK)]) {
        let disk = copy(base);
        let path = path_of(&disk, name);
        disk.edit(&path, |bytes| bytes[VERSION] = 2);
        let before = files(&disk.dir());

        let error = run(&solver(), &disk.dir(), |_| {}).result.unwrap_err();
        let is_refused =
            matches!(&error, Error::NewerFormat { path: named, version: 2 } if *named == path);
        assert!(is_refused, "{name}: {error}");
        let after = files(&disk.dir());
        assert!(before.keys().all(|name| after.contains_key(name)), "{name}");
        assert!(before[Path::new(name)] == after[Path::new(name)], "{name} was changed");

        let restart = solver().restart(true).cancel_on(Arc::new(true.into()));
        assert!(matches!(run(&restart, &disk.dir(), |_| {}).result, Err(Error::Cancelled)));
        assert_ne!(files(&disk.dir()).get(Path::new(name)), before.get(Path::new(name)));
    }
}
