//! The power goes, and with it any part of what was not synced.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicU16, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use rand::Rng;

use super::harness::{
    LAST_PLY, assert_finished, check_promises, copy, finish, rng, run, solved, solver,
    stopped_after,
};
use super::simulated::{Action, Call, Fate, Simulated};
use crate::error::Error;
use crate::solver::{Event, Solver};

/// A disk as it would be if the power went just before a call.
struct Cut {
    before: Call,
    fate: Fate,
    disk: Simulated,
    /// The last ply that had been called durable.
    promised: u16,
}

impl Cut {
    fn check(&self) -> bool {
        let Cut { before, fate, disk, promised } = self;
        check_promises(disk, *promised)
            .unwrap_or_else(|broken| panic!("{fate:?} before {before:?}: {broken}"))
    }

    fn resume(&self) {
        let Cut { before, fate, disk, promised } = self;
        let outcome = finish(&disk.dir());
        let is_solved = outcome.result.as_ref().is_ok_and(|summary| summary.already_solved);
        let is_kept = is_solved || outcome.resumed_from.unwrap_or(0) >= *promised;
        assert!(is_kept && outcome.repairs.is_empty(), "{fate:?} before {before:?}: {outcome:?}");
    }
}

/// Solves, and meanwhile gives `visit` a cut for each fate that `fates` lists for a call.
fn for_each_cut(
    solver: &Solver,
    disk: &Simulated,
    mut fates: impl FnMut(&Call) -> Vec<Fate> + Send + 'static,
    visit: impl FnMut(Cut),
) {
    let (sender, cuts) = mpsc::sync_channel(4);
    let (durable, mut rng) = (Arc::new(AtomicU16::new(0)), rng());
    let promised = durable.clone();
    disk.hook(move |call, tree| {
        for fate in fates(call) {
            let disk = Simulated::holding(tree.after_power_cut(fate, &mut rng));
            let cut = Cut { before: call.clone(), fate, disk, promised: promised.load(SeqCst) };
            sender.send(cut).map_err(|_| std::io::Error::other("the test has failed"))?;
        }
        Ok(())
    });
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let outcome = run(solver, &disk.dir(), |event| {
                if let Event::Checkpoint { ply } = event {
                    durable.store(*ply, SeqCst);
                }
            });
            disk.unhook();
            outcome.result.unwrap();
        });
        cuts.into_iter().for_each(visit);
    });
    for fate in Fate::ALL {
        let after = disk.after_power_cut(fate, &mut self::rng());
        assert_eq!(check_promises(&after, LAST_PLY), Ok(true), "{fate:?} after the end");
    }
}

/// Every fate before every commit step; but the chunks are many and alike, so get one fate each.
fn at_commit_steps() -> impl FnMut(&Call) -> Vec<Fate> {
    let mut rng = rng();
    move |call| match call.subject().as_str() {
        _ if !call.is_commit_step() => Vec::new(),
        "chunk" => vec![Fate::ALL[rng.random_range(0..Fate::ALL.len())]],
        _ => Fate::ALL.to_vec(),
    }
}

#[test]
fn no_cut_at_a_commit_step_breaks_a_promise() {
    let (mut cuts, mut finished) = (0, 0);
    for_each_cut(&solver(), &Simulated::empty(), at_commit_steps(), |cut| {
        cuts += 1;
        finished += usize::from(cut.check());
    });
    assert!(cuts > 16 * usize::from(LAST_PLY) && finished > 0, "{cuts} cuts, {finished} finished");
}

/// A checkpoint syncs the chunks' folder too, which could hide a gap in the order of finishing.
#[test]
fn finishing_does_not_rely_on_checkpoints() {
    let (rarely, mut finished) = (solver().checkpoint_every(Duration::MAX), 0);
    let at_syncs = |call: &Call| match call.action {
        Action::SyncFolder => Fate::ALL.to_vec(),
        _ => Vec::new(),
    };
    for_each_cut(&rarely, &stopped_after(LAST_PLY), at_syncs, |cut| {
        finished += usize::from(cut.check());
    });
    assert!(finished > 0);
}

/// The tests above look at what a cut leaves; this one solves on from it.
/// Every ply has the same steps, so one cut before each kind of step will do.
#[test]
fn a_torn_disk_resumes_from_each_kind_of_commit_step() {
    let mut seen = HashSet::new();
    let at_new_steps = move |call: &Call| {
        let is_new = call.is_commit_step() && seen.insert((call.action, call.subject()));
        Vec::from_iter(is_new.then_some(Fate::Torn))
    };
    for_each_cut(&solver(), &stopped_after(30), at_new_steps, |cut| cut.resume());
}

#[test]
fn a_cut_between_rare_checkpoints_keeps_only_whole_plies() {
    let mut writes = rng().random_range(0..150);
    let at_some_writes = move |call: &Call| {
        let counts = call.action == Action::Write
            && ["history.dbs", "chunk"].contains(&call.subject().as_str());
        writes += u32::from(counts);
        Vec::from_iter((counts && writes % 150 == 0).then_some(Fate::Torn))
    };
    let rarely = solver().checkpoint_every(Duration::MAX);
    let mut cuts = 0;
    for_each_cut(&rarely, &stopped_after(2), at_some_writes, |cut| {
        cut.resume();
        cuts += 1;
    });
    assert!(cuts > 0);
}

/// Each run starts from what the last cut left, so many cuts fall during a recovery.
#[test]
fn cuts_may_follow_one_another() {
    let (mut disk, mut rng) = (Simulated::empty(), rng());
    let (mut promised, mut in_recovery) = (0, 0);
    for limit in (300..).step_by(60) {
        let (sender, cut) = mpsc::channel();
        let (mut countdown, mut tearing) = (0..rng.random_range(0..limit), rng.clone());
        disk.hook(move |_, tree| {
            if countdown.next().is_none() {
                // Only the first is used. The error stops the run, as the cut would.
                sender.send(tree.after_power_cut(Fate::Torn, &mut tearing)).unwrap();
                return Err(std::io::Error::other("the power is off"));
            }
            Ok(())
        });
        let outcome = run(&solver(), &disk.dir(), |_| {});
        disk.unhook();
        assert!(outcome.repairs.is_empty(), "{outcome:?}");
        assert!(outcome.resumed_from.is_none_or(|ply| ply >= promised), "{outcome:?}");
        let Ok(tree) = cut.recv() else {
            assert_finished(&disk.dir(), &outcome);
            break;
        };
        in_recovery += usize::from(promised > 0 && outcome.durable_ply == 0);
        promised = promised.max(outcome.durable_ply);
        disk = Simulated::holding(tree);
    }
    assert!(in_recovery > 0);
}

#[test]
fn a_cancelled_run_makes_its_plies_durable() {
    let (disk, flag) = (Simulated::empty(), Arc::new(AtomicBool::new(false)));
    let (cancel, mut spills) = (flag.clone(), 0);
    disk.hook(move |call, _| {
        spills += usize::from(call.action == Action::Create && call.subject() == "spill-open");
        cancel.store(spills > 3, SeqCst);
        Ok(())
    });
    let outcome =
        run(&solver().checkpoint_every(Duration::MAX).cancel_on(flag), &disk.dir(), |_| {});
    assert!(matches!(outcome.result, Err(Error::Cancelled)), "{outcome:?}");
    assert!(outcome.durable_ply > 2, "{outcome:?}");
    let after = disk.after_power_cut(Fate::Lost, &mut rng());
    assert_eq!(finish(&after.dir()).resumed_from, Some(outcome.durable_ply));
}

#[test]
fn a_cut_during_a_restart_leaves_no_half_table_and_brings_no_old_file_back() {
    let disk = solved();
    let chunks = disk.dir().chunks();
    // The user's file keeps the folder from being removed.
    disk.edit(&chunks.join("notes.txt"), |_| {});
    let disk = copy(&disk);

    let (mut steps, mut syncs) = (at_commit_steps(), 0);
    let until_ply_2 = move |call: &Call| {
        syncs += usize::from(call.action == Action::Sync && call.subject() == "history.dbs");
        if syncs <= 3 { steps(call) } else { Vec::new() }
    };
    let mut checked = 0;
    for_each_cut(&solver().restart(true), &disk, until_ply_2, |cut| {
        cut.check();
        if cut.promised > 0 {
            assert_eq!(cut.disk.dir().disk.list(&chunks).unwrap(), ["notes.txt"]);
            checked += 1;
        }
    });
    assert!(checked > 0);
}

#[test]
fn a_checkpoint_keeps_the_chunks_written_so_far() {
    let (disk, flag) = (stopped_after(LAST_PLY), Arc::new(AtomicBool::new(false)));
    let cancel = flag.clone();
    disk.hook(move |call, _| {
        cancel.fetch_or(call.action == Action::Rename && call.subject() == "chunk", SeqCst);
        Ok(())
    });
    let outcome = run(&solver().cancel_on(flag), &disk.dir(), |_| {});
    assert!(matches!(outcome.result, Err(Error::Cancelled)), "{outcome:?}");
    let written = disk.dir().chunk_bytes().unwrap();
    let after = disk.after_power_cut(Fate::Lost, &mut rng());
    assert!(written > 0 && after.dir().chunk_bytes().unwrap() == written);
    finish(&after.dir());
}

/// The second run writes nothing, so must make the first one's names durable.
#[test]
fn a_table_found_finished_after_a_kill_survives_a_cut() {
    let disk = stopped_after(LAST_PLY);
    let mut is_dead = false;
    disk.hook(move |call, _| {
        let was_dead = is_dead;
        is_dead |= call.action == Action::Rename && call.subject() == "table.dbs";
        if was_dead { Err(std::io::Error::other("the process is dead")) } else { Ok(()) }
    });
    assert!(run(&solver(), &disk.dir(), |_| {}).result.is_err());
    for_each_cut(&solver(), &disk, at_commit_steps(), |cut| {
        assert!(cut.check() || cut.disk.dir().work_bytes().unwrap() > 0, "{:?}", cut.before);
    });
}
