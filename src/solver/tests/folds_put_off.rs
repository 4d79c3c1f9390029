//! Late plies of a run without a table go on from open files that are out of date.

use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering::SeqCst};

use super::harm::Harm;
use super::harness::{Mode, rng};
use super::simulated::{Action, Simulated};

fn count(disk: &Simulated, action: Action, subject: &'static str) -> Arc<AtomicU16> {
    let calls = Arc::new(AtomicU16::new(0));
    let counted = calls.clone();
    disk.hook(move |call, _| {
        counted.fetch_add((call.action == action && call.subject() == subject).into(), SeqCst);
        Ok(())
    });
    calls
}

#[test]
fn fewer_folds_give_the_same_result() {
    for (mode, plies_per_fold) in [(Mode::NoTable, 2), (Mode::Reach, 1)] {
        let disk = mode.blank();
        let folds = count(&disk, Action::Rename, "folded.dbs");
        let outcome = mode.run(&mode.cramped(), &disk.dir(), |_| {});
        mode.assert_finished(&disk.dir(), &outcome);
        let (folds, most) = (folds.load(SeqCst), outcome.durable_ply / plies_per_fold);
        assert!((2..most - 3).contains(&folds), "{mode:?}: {folds} of {most}");
    }
}

/// After an even ply, the fold on resuming takes out losses that the next ply takes out again.
#[test]
fn a_run_resumes_after_a_ply_of_either_kind() {
    let (mode, solver) = (Mode::NoTable, Mode::NoTable.cramped());
    for ply in 30..34 {
        let disk = mode.stopped_after(&solver, ply);
        let reads = count(&disk, Action::Read, "spill-gone");
        let stopped = mode.run_until(&solver, &disk.dir(), ply + 4);
        assert!(stopped.resumed_from == Some(ply) && reads.load(SeqCst) > 0, "{stopped:?}");
        mode.assert_finished(&disk.dir(), &mode.run(&solver, &disk.dir(), |_| {}));
    }
}

#[test]
fn damage_to_what_is_noted_as_gone_is_named_and_mended() {
    let (mode, disk, mut once, mut rng) = (Mode::NoTable, Simulated::empty(), 0..1, rng());
    disk.hook(move |call, tree| {
        if call.action == Action::Read && call.subject() == "spill-gone" && once.next().is_some() {
            tree.edit(&call.path, |bytes| Harm::Rot.change(bytes, &mut rng));
        }
        Ok(())
    });
    let outcome = mode.run(&mode.cramped(), &disk.dir(), |_| {});
    mode.assert_finished(&disk.dir(), &outcome);
    assert!(matches!(&outcome.repairs[..], [only] if only.contains("spill-gone")), "{outcome:?}");
}
