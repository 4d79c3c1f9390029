//! `dobutsu review` on records that other programs spelled.

mod common;

use std::fs;

use common::{data, dobutsu, failure, json, solved, stdout};
use serde_json::{Value, json};

fn review(record: &str) -> Value {
    json(dobutsu(&solved("4x3")).args(["review", "-"]).write_stdin(record))
}

#[test]
fn sample_records_end_as_expected() {
    let dir = solved("4x3");
    let expected = fs::read_to_string(data("records/expected.tsv")).unwrap();
    for row in expected.lines().skip(1) {
        let (name, expected) = row.split_once('\t').unwrap();
        let review = json(dobutsu(&dir).arg("review").arg(data("records").join(name)));
        let text = |field: &str| review[field].as_str().unwrap();
        assert_eq!(format!("{}\t{}\t{}", review["plies"], text("final"), text("result")), expected);
    }
}

#[test]
fn values_and_marks_agree_with_probe() {
    let dir = solved("4x3");
    let review = json(dobutsu(&dir).arg("review").arg(data("records/fairy-letters.usi")));
    let value = |json: &Value| (json["result"].clone(), json["plies"].clone());
    let mut before = review["start"].as_str().unwrap();
    let mut last_blunder = &json!(0);
    for turn in review["moves"].as_array().unwrap() {
        let probe = json(dobutsu(&dir).args(["probe", before]));
        let played =
            probe["moves"].as_array().unwrap().iter().find(|mv| mv["move"] == turn["move"]);
        assert_eq!((value(turn), value(&turn["best"])), (value(played.unwrap()), value(&probe)));
        if turn["result"] != probe["result"] {
            assert_eq!(turn["mark"], "blunder");
            last_blunder = &turn["ply"];
        } else {
            let is_slower = turn["result"] == "win" && turn["plies"] != probe["plies"];
            assert_eq!(turn["mark"], json!(is_slower.then_some("slower")));
        }
        before = turn["position"].as_str().unwrap();
    }
    assert_eq!(&review["decided"]["ply"], last_blunder);
}

#[test]
fn best_play_has_no_marks_and_is_decided_from_the_start() {
    let line = json(dobutsu(&solved("4x3")).arg("line"));
    let moves = line["moves"].as_array().unwrap().iter().map(|mv| mv["move"].as_str().unwrap());
    let review = review(&moves.collect::<Vec<_>>().join(" "));
    assert_eq!((&review["plies"], &review["decided"]["by"]), (&json!(78), &json!("start")));
    assert!(review["moves"].as_array().unwrap().iter().all(|turn| turn["mark"].is_null()));
}

#[test]
fn allowing_a_third_occurrence_throws_a_win_away() {
    let sample = data("records/lishogi-repetition-sjis.kif");
    let text =
        stdout(dobutsu(&solved("4x3")).args(["review", "--notation", "lishogi"]).arg(sample));
    assert!(text.contains("Drawn by repetition after 25 plies."), "{text}");
    assert!(text.contains("Decided at ply 24: Gote's 3a2a turned a win into a draw."), "{text}");
    assert!(text.contains("?! 4 plies slower") && text.contains("?? win to loss"), "{text}");
}

#[test]
fn resigning_a_won_game_is_decided_by_the_resignation() {
    let review = review("1. Gc2 1-0");
    assert_eq!(
        (&review["result"], &review["decided"]["by"]),
        (&json!("sente:resign"), &json!("ending"))
    );
}

#[test]
fn only_the_first_of_several_games_is_reviewed_and_it_says_so() {
    let review = review("[White \"A\"]\n1. Gc2 *\n\n[White \"B\"]\n1. La2 Ga3 *");
    assert_eq!((&review["plies"], &review["sente"]), (&json!(1), &json!("A")));
    assert!(review["notes"][0].as_str().unwrap().contains("Only the first game"));
}

#[test]
fn bad_input_exits_with_2() {
    let (dir, empty) = (solved("4x3"), tempfile::tempdir().unwrap());
    let refusal =
        |dir, record: String| failure(dobutsu(dir).args(["review", "-"]).write_stdin(record), 2);
    assert!(refusal(&dir, "2c2b 1a1b".into()).contains("ply 2, \"1a1b\": the elephant cannot"));
    assert!(refusal(&dir, "2c2b ".repeat(1 << 18)).contains("1 MiB"));
    assert!(refusal(empty.path(), "2c2b".into()).contains("dobutsu solve"));
    assert!(failure(dobutsu(&dir).args(["review", "absent.kif"]), 2).contains("absent.kif"));
}
