//! A real process that solves on the real disk is killed. The test program runs itself for that.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use rand::Rng;

use super::harness::{LAST_PLY, finish, rng, run, solver};
use crate::solver::Event;
use crate::storage::{Directory, Disk};

const DIR_VARIABLE: &str = "DOBUTSU_VICTIM_DIR";

fn on_real_disk(path: &Path) -> Directory {
    Directory::new(Disk::real(false), path)
}

#[test]
#[ignore = "the process that `kills_at_random_moments_lose_nothing` kills"]
fn victim() {
    let Some(path) = std::env::var_os(DIR_VARIABLE) else { return };
    // In one write, so that no kill cuts a line short.
    let say = |line: &str| std::io::stderr().write_all(format!("{line}\n").as_bytes()).unwrap();
    say("started");
    let outcome = run(&solver(), &on_real_disk(path.as_ref()), |event| match event {
        Event::Resumed { ply } => say(&format!("resumed {ply}")),
        Event::Checkpoint { ply } => say(&format!("durable {ply}")),
        Event::Repairing { damage } => say(damage),
        Event::Progress(_) => {}
    });
    outcome.result.unwrap();
}

/// Kills a solve some time after it has written so many lines. Gives all its lines, and whether it
/// ended first.
fn kill_after(path: &Path, lines: usize, delay: Duration) -> (Vec<String>, bool) {
    let mut child = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "solver::tests::kills::victim", "--ignored", "--nocapture"])
        .env(DIR_VARIABLE, path)
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut output = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut said: Vec<String> = output.by_ref().take(lines).collect();
    std::thread::sleep(delay);
    child.kill().unwrap();
    let has_ended = child.wait().unwrap().success();
    said.extend(output);
    (said, has_ended)
}

/// Where kills fell.
#[derive(Debug, Default)]
struct Tally {
    recovering: usize,
    /// Counts only those that left spill files behind.
    spilling: usize,
    writing: usize,
}

/// Kills one solve until it ends.
fn solve_through_kills(tally: &mut Tally, rng: &mut impl Rng) {
    let folder = tempfile::tempdir().unwrap();
    let dir = on_real_disk(folder.path());
    let (mut promised, mut longest_delay) = (0, Duration::from_millis(5));
    loop {
        // A run's first line comes before its recovery, its third after it, and later ones each
        // after a ply.
        let most_lines = if promised < LAST_PLY { 5 } else { 3 };
        let lines = if rng.random_bool(0.3) { 1 } else { rng.random_range(3..=most_lines) };
        let (said, has_ended) =
            kill_after(folder.path(), lines, longest_delay.mul_f64(rng.random()));
        assert_eq!(said.first().map(String::as_str), Some("started"), "{said:?}");
        let mut is_recovering = promised > 0;
        for line in &said[1..] {
            match line.split_once(' ').map(|(word, ply)| (word, ply.parse::<u16>())) {
                Some(("resumed", Ok(ply))) => assert!(ply >= promised, "{promised}, then {said:?}"),
                Some(("durable", Ok(ply))) => (promised, is_recovering) = (ply, false),
                _ => panic!("{said:?}"),
            }
        }
        if has_ended {
            return assert!(finish(&dir).result.unwrap().already_solved);
        }
        let has_spilled =
            dir.disk.list(&dir.work()).unwrap().iter().any(|name| name.starts_with("spill"));
        if is_recovering {
            tally.recovering += 1;
        } else if promised < LAST_PLY {
            tally.spilling += usize::from(has_spilled);
        } else {
            tally.writing += 1;
            // Writing the table says nothing, so only a longer wait gets through it.
            longest_delay = longest_delay.mul_f64(1.2);
        }
    }
}

#[test]
fn kills_at_random_moments_lose_nothing() {
    let (mut tally, mut rng) = (Tally::default(), rng());
    for _ in 0..20 {
        solve_through_kills(&mut tally, &mut rng);
        if tally.recovering >= 10 && tally.spilling >= 10 && tally.writing >= 10 {
            return;
        }
    }
    panic!("the kills missed part of the run: {tally:?}");
}
