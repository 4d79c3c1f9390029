//! The release's directories open, and its runs resume with nothing lost.

use std::path::Path;

use dobutsu_solver::{Event, Phase, Solver};
use serde_json::{Value as Json, json};

use crate::common::{dobutsu, failure, json};
use crate::fixture::released;

const DIGEST: &str = "17aeb5d010c18136b3d417f37688443c";

fn pick(answer: &Json, fields: &[&str]) -> Json {
    fields.iter().map(|&field| answer[field].clone()).collect()
}

#[track_caller]
fn assert_solved(dir: &Path) {
    assert_eq!(json(dobutsu(dir).arg("status"))["state"], "done");
    assert_eq!(pick(&json(dobutsu(dir).arg("probe")), &["result", "plies"]), json!(["win", 11]));
    let check = json(dobutsu(dir).args(["verify", "--sample", "2000", "--seed", "1"]));
    assert_eq!(pick(&check, &["ok", "digest"]), json!([true, DIGEST]));
    let counts = |arguments: &[&str]| {
        pick(&json(dobutsu(dir).args(arguments)), &["won", "lost", "drawn", "longest"])
    };
    assert_eq!(counts(&["stats"]), json!([64_868_947, 5_895_712, 35_173, 46]));
    assert_eq!(counts(&["stats", "--reachable"]), json!([5_360_102, 1_250_444, 14_934, 46]));
}

fn assert_resumes(name: &str, ply: u16, counts: [u64; 3]) {
    let dir = released(name);
    let status = json(dobutsu(dir.path()).arg("status"));
    assert_eq!(
        pick(&status, &["board", "state", "phase", "ply", "durable_ply"]),
        json!(["3x3", "interrupted", name, ply, ply])
    );
    assert_eq!(pick(&status, &["won", "lost", "open"]), json!(counts));
    failure(dobutsu(dir.path()).arg("probe"), 2);
    assert_eq!(json(dobutsu(dir.path()).arg("solve"))["resumed_from_ply"], ply);
    assert_solved(dir.path());
}

#[test]
fn a_finished_table_answers_and_is_not_solved_again() {
    let dir = released("finished");
    assert_solved(dir.path());
    assert_eq!(json(dobutsu(dir.path()).arg("solve"))["already_solved"], true);
    assert_solved(dir.path());
}

#[test]
fn the_reachable_positions_are_read_and_not_found_again() {
    let dir = released("finished");
    let reachable = Solver::new(dir.path()).find_reachable(|event| match event {
        Event::Progress(progress) => assert_ne!(progress.phase, Phase::Reaching),
        Event::Repairing { damage } => panic!("{damage}"),
        _ => {}
    });
    let reachable = reachable.unwrap();
    let contains = |text: &str| reachable.contains(&text.parse().unwrap()).unwrap();
    assert!(contains("S/gle/---/ELG/Cc"));
    assert!(!contains("S/Lge/---/EGl/Cc"));
}

#[test]
fn a_run_stopped_while_solving_resumes() {
    assert_resumes("solving", 8, [5_703_410, 1_580_702, 582_536]);
}

#[test]
fn a_run_stopped_while_writing_the_table_resumes() {
    assert_resumes("writing", 47, [6_013_916, 1_834_580, 18_152]);
}
