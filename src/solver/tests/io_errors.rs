//! An I/O call fails, once or from then on.

use std::collections::HashSet;
use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rand::Rng;

use super::harness::{
    LAST_PLY, Outcome, assert_finished, check_promises, finish, rng, run, solved, solver,
    stopped_after,
};
use super::simulated::{Action, Call, Fate, Simulated};
use crate::error::Error;
use crate::solver::{Snapshot, Solver};

const CAUSE: &str = "the test broke the disk";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lasting {
    Once,
    FromThenOn,
}

/// Runs with the first call that `chosen` picks failing, and checks that the run ends by naming
/// it. Gives that call too, unless none was picked.
fn run_failing(
    solver: &Solver,
    disk: &Simulated,
    lasting: Lasting,
    mut chosen: impl FnMut(&Call) -> bool + Send + 'static,
) -> (Outcome, Option<Call>) {
    let failed = Arc::new(Mutex::new(Vec::new()));
    let log = failed.clone();
    disk.hook(move |call, _| {
        let mut failed = log.lock().unwrap();
        let fails = if failed.is_empty() { chosen(call) } else { lasting == Lasting::FromThenOn };
        if fails {
            failed.push(call.clone());
            return Err(io::Error::other(CAUSE));
        }
        Ok(())
    });
    let outcome = run(solver, &disk.dir(), |_| {});
    disk.unhook();

    let failed = failed.lock().unwrap();
    if let Some(first) = failed.first() {
        let Err(error @ Error::Io { path, .. }) = &outcome.result else {
            panic!("{first:?} failed {lasting:?}, but the run gave {outcome:?}");
        };
        let message = error.to_string();
        assert!(failed.iter().any(|call| call.path == *path), "{first:?}: {message}");
        assert!(message.contains(path.to_str().unwrap()) && message.contains(CAUSE), "{message}");
    }
    (outcome, failed.first().cloned())
}

/// Resumes after each error until a run meets none, and gives the calls that failed. No run may
/// lose a durable ply or find damage, and neither may a power cut after it.
fn solve_through_errors<F: FnMut(&Call) -> bool + Send + 'static>(
    lasting: Lasting,
    mut choose: impl FnMut() -> F,
) -> Vec<Call> {
    let (disk, mut rng) = (Simulated::empty(), rng());
    let (mut promised, mut failures) = (0, Vec::new());
    loop {
        let (outcome, failed) = run_failing(&solver(), &disk, lasting, choose());
        assert!(outcome.repairs.is_empty(), "after {:?}: {outcome:?}", failures.last());
        assert!(outcome.resumed_from.is_none_or(|ply| ply >= promised), "{outcome:?}");
        promised = promised.max(outcome.durable_ply);
        let is_finished = check_promises(&disk.after_power_cut(Fate::Lost, &mut rng), promised)
            .unwrap_or_else(|broken| panic!("after {failed:?} failed, {broken}"));
        let Some(call) = failed else {
            assert!(is_finished, "the table was reported before it was durable");
            assert_finished(&disk.dir(), &outcome);
            return failures;
        };
        failures.push(call);
    }
}

#[test]
fn every_step_of_every_checkpoint_may_fail() {
    let steps = [
        (Action::Sync, "history.dbs"),
        (Action::Sync, "checkpoint.dbs"),
        (Action::Rename, "checkpoint.dbs"),
        (Action::SyncFolder, "work"),
    ];
    // Each run first commits what it recovered. Every fourth may do so, and fails a ply later.
    let mut plan = (0..).map(|run| (steps[run % 4], usize::from(run > 0 && run % 4 == 0)));
    let failures = solve_through_errors(Lasting::FromThenOn, || {
        let ((action, subject), spared) = plan.next().unwrap();
        let mut spared = 0..spared;
        move |call: &Call| {
            call.action == action && call.subject() == subject && spared.next().is_none()
        }
    });
    assert!(failures.len() >= steps.len() * usize::from(LAST_PLY + 1), "{}", failures.len());
}

#[test]
fn every_kind_of_call_may_fail() {
    for lasting in [Lasting::Once, Lasting::FromThenOn] {
        let seen = Arc::new(Mutex::new(HashSet::new()));
        let failures = solve_through_errors(lasting, || {
            // The commit step before a call tells apart the places that make the same kind.
            let (seen, mut last_step) = (seen.clone(), None);
            move |call: &Call| {
                let kind = (call.action, call.subject());
                let is_new = seen.lock().unwrap().insert((last_step.clone(), kind.clone()));
                if call.is_commit_step() {
                    last_step = Some(kind);
                }
                is_new
            }
        });
        let kinds: HashSet<_> = failures.iter().map(|call| (call.action, call.subject())).collect();
        for spill in ["spill-open", "spill-carried"] {
            for action in [Action::Create, Action::Write, Action::Read, Action::Remove] {
                assert!(kinds.contains(&(action, spill.into())), "no {action:?} of {spill}");
            }
        }
        for file in ["checkpoint.dbs", "chunk", "table.dbs"] {
            for action in [Action::Create, Action::Write, Action::Sync, Action::Rename] {
                assert!(kinds.contains(&(action, file.into())), "no {action:?} of {file}");
            }
        }
    }
}

#[test]
fn the_nth_call_may_fail() {
    let mut rng = rng();
    for lasting in [Lasting::Once, Lasting::FromThenOn] {
        // The limit rises, so that the solve ends however many calls a recovery takes.
        let mut limit = 200;
        let failures = solve_through_errors(lasting, || {
            limit += 100;
            let mut countdown = 0..rng.random_range(0..limit);
            move |_: &Call| countdown.next().is_none()
        });
        assert!(failures.len() >= 30, "only {} calls failed", failures.len());
    }
}

/// The cache still shows the plies that the sync lost, and a plain retry would succeed.
#[test]
fn plies_that_a_failed_sync_lost_are_written_again() {
    let disk = stopped_after(5);
    let rarely = solver().checkpoint_every(Duration::MAX);
    let is_chunk = |call: &Call| call.subject() == "chunk";
    run_failing(&rarely, &disk, Lasting::FromThenOn, is_chunk);
    run_failing(&solver(), &disk, Lasting::FromThenOn, |call| call.action == Action::Sync);

    let (outcome, _) = run_failing(&solver(), &disk, Lasting::Once, is_chunk);
    assert_eq!((outcome.resumed_from, outcome.durable_ply), (Some(LAST_PLY), LAST_PLY));
    let after = disk.after_power_cut(Fate::Lost, &mut rng());
    assert_eq!(finish(&after.dir()).resumed_from, Some(LAST_PLY));
}

/// Taking the folder for empty would start 4x3 over the top of it.
#[test]
fn an_error_while_looking_for_the_board_is_not_taken_for_an_empty_directory() {
    let disk = stopped_after(3);
    let any_board = Solver::new("").memory(32 << 20);
    let lists_work = |call: &Call| call.action == Action::List && call.subject() == "work";
    assert!(run_failing(&any_board, &disk, Lasting::Once, lists_work).1.is_some());
    assert_eq!(finish(&disk.dir()).resumed_from, Some(3));
}

#[test]
fn a_rebuilt_chunk_is_durable_before_the_table_is_called_finished() {
    let disk = solved();
    let dir = disk.dir();
    disk.edit(&dir.chunks().join("a3-a1-c0g0e0.dbs"), Vec::clear);
    let mut is_renamed = false;
    run_failing(&solver(), &disk, Lasting::FromThenOn, move |call| {
        is_renamed |= call.action == Action::Rename && call.subject() == "chunk";
        is_renamed && call.action == Action::SyncFolder && call.subject() == "chunks"
    });
    assert!(finish(&dir).result.unwrap().already_solved);
    assert_eq!(check_promises(&disk.after_power_cut(Fate::Lost, &mut rng()), LAST_PLY), Ok(true));
}

/// `status` shows the later of the two records, whichever files a kill has left.
#[test]
fn the_durable_ply_does_not_go_back_while_the_working_files_are_removed() {
    let disk = stopped_after(LAST_PLY - 1);
    let dir = disk.dir();
    let mut removed = 0;
    run_failing(&solver(), &disk, Lasting::FromThenOn, move |call| {
        removed += usize::from(call.action == Action::Remove && call.is_commit_step());
        removed == 2
    });
    let (_, record) = Snapshot::latest(&dir).unwrap().unwrap();
    assert_eq!(record.durable_ply, LAST_PLY);
    assert!(finish(&dir).result.unwrap().already_solved);
}
