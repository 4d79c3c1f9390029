//! The command line as a user meets it: answers, directories, bad input and closed pipes.

#![cfg(feature = "cli")]

mod common;

use std::fs;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use common::{PROGRAM, dobutsu, failure, json, solved, stdout};
use dobutsu_solver::{Position, Solver};
use serde_json::{Value as Json, json};
use tempfile::tempdir;

const START: &str = "S/gle/-c-/-C-/ELG/-";
const START_3X3: &str = "S/gle/---/ELG/Cc";
const DRAWN: &str = "S/-le/g--/-G-/EL-/Cc";

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}

fn column(list: &Json, field: &str) -> Vec<Json> {
    list.as_array().unwrap().iter().map(|entry| entry[field].clone()).collect()
}

#[test]
fn solve_ends_with_a_summary_and_then_has_nothing_to_do() {
    let dir = tempdir().unwrap();
    let outcome = dobutsu(dir.path()).args(["solve", "--board", "3x3"]).assert().success();
    let output = outcome.get_output();
    let [summary, progress] = [&output.stdout, &output.stderr].map(|b| String::from_utf8_lossy(b));
    assert_has(&summary, &["win in 11", "70,799,832", "Time", "Peak memory", "read", "written"]);
    assert!(progress.contains('%') && !progress.contains(['\r', '\x1b']), "{progress:?}");
    assert_has(&stdout(dobutsu(dir.path()).arg("solve")), &["already solved"]);
    let again = json(dobutsu(dir.path()).arg("solve"));
    assert_eq!((&again["already_solved"], &again["plies"]), (&json!(true), &json!(11)));
}

#[test]
fn probe_draws_the_board_and_rates_every_move_best_first() {
    let dir = solved("4x3");
    let text = stdout(dobutsu(&dir).arg("probe"));
    assert_has(&text, &[START, "1 | g l e |", "4 | E L G |", "Sente to move: loss in 78"]);
    assert!(text.trim_end().ends_with("loss in 76"), "{text}");

    let probe = json(dobutsu(&dir).args(["probe", START]));
    assert_eq!((&probe["result"], &probe["plies"]), (&json!("loss"), &json!(78)));
    assert_eq!(column(&probe["moves"], "plies"), [78, 78, 78, 76]);
    assert_eq!(probe["moves"][3]["move"], "b3b2");

    let reply =
        json(dobutsu(&dir).args(["probe", probe["moves"][3]["position"].as_str().unwrap()]));
    let best = &reply["moves"][0];
    assert_eq!((&best["result"], &best["plies"]), (&json!("win"), &json!(75)));
    assert_eq!(json(dobutsu(&dir).args(["probe", DRAWN]))["plies"], Json::Null);
}

#[test]
fn line_plays_legal_moves_to_the_end_or_to_a_repetition() {
    let dir = solved("4x3");
    let follow = |text: &str| {
        let line = json(dobutsu(&dir).args(["line", text]));
        let mut positions: Vec<Position> = vec![text.parse().unwrap()];
        for mv in column(&line["moves"], "move") {
            let mv = mv.as_str().unwrap().parse().unwrap();
            positions.push(positions.last().unwrap().play(mv).unwrap());
        }
        (line, positions.pop().unwrap(), positions)
    };
    let (line, last, _) = follow(START);
    assert_eq!(column(&line["moves"], "plies"), (1..=78).rev().collect::<Vec<_>>());
    assert!(last.ending().is_some());
    assert_has(&stdout(dobutsu(&dir).arg("line")), &["  78. Gote", "Gote wins"]);

    let (line, last, earlier) = follow(DRAWN);
    assert!(line["end"] == "repetition" && earlier.contains(&last));
    assert!(column(&line["moves"], "result").iter().all(|result| result == "draw"));
    assert_eq!(follow("S/GEl/LGE/CC-/---/-").0["end"], "no move");
}

#[test]
fn stats_sums_the_table_up() {
    let dir = solved("4x3");
    assert_has(&stdout(dobutsu(&dir).arg("stats")), &["1,567,925,964", "loss in 78", "173 plies"]);
    let stats = json(dobutsu(&dir).arg("stats"));
    let counts = column(&stats["counts"], "positions");
    assert_eq!(stats["positions"], counts.iter().filter_map(Json::as_u64).sum::<u64>());
    assert_eq!((&stats["board"], &stats["longest"]), (&json!("4x3"), &json!(173)));
}

#[test]
fn a_stream_reads_the_same_however_it_was_saved() {
    let dir = solved("3x3");
    let plain = format!("{START_3X3}\n{START_3X3}\n");
    let marked = format!("\u{feff}{plain}");
    for input in [
        plain.clone().into_bytes(),
        plain.trim_end().into(),
        marked.replace('\n', "\r\n").into(),
        format!("\n \t\n{}", plain.replace('\n', " \n\n\t")).into(),
        plain.replace('/', " / ").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        let answers = stdout(dobutsu(&dir).args(["probe", "-"]).write_stdin(input));
        assert_eq!(answers, format!("{START_3X3}\twin\t11\n").repeat(2));
    }
    let answer = json(dobutsu(&dir).args(["probe", "-"]).write_stdin("S/gle/---/ELG/cC"));
    assert_eq!((&answer["result"], &answer["plies"]), (&json!("win"), &json!(11)));
}

#[test]
fn bad_lines_of_a_stream_are_reported_by_number_and_the_rest_answered() {
    let long = "S".repeat(1 << 20);
    let lines =
        [START_3X3.as_bytes(), b"", b"lion", START.as_bytes(), long.as_bytes(), b"\xff\xfe"];
    let input = [&lines[..], &[START_3X3.as_bytes()]].concat().join(&b'\n');
    let outcome = dobutsu(&solved("3x3")).args(["probe", "-"]).write_stdin(input).assert();
    let outcome = outcome.code(2).stdout(format!("{START_3X3}\twin\t11\n").repeat(2));
    let messages = String::from_utf8_lossy(&outcome.get_output().stderr);
    assert_has(&messages, &["line 3: ", "line 4: ", "line 5: longer than", "line 6: "]);
    assert!(messages.len() < 2000, "{messages}");
}

#[cfg(target_os = "linux")]
#[test]
fn an_absurdly_long_line_is_not_held_in_memory() {
    let script = r#"ulimit -v 100000; head -c 200000000 /dev/zero | "$0" probe -"#;
    let mut shell = assert_cmd::Command::new("sh");
    let message = failure(shell.args(["-c", script, PROGRAM]).env("DOBUTSU_DIR", solved("3x3")), 2);
    assert_has(&message, &["line 1: longer than"]);
}

#[test]
fn naive_codes_are_answered_up_to_the_last() {
    let dir = solved("4x3");
    let probe = |code: &str| {
        let mut command = dobutsu(&dir);
        command.args(["probe", "--encoding", "naive", code]);
        command
    };
    assert_eq!(json(&mut probe("59433719078"))["plies"], 1);
    assert_eq!(json(&mut probe("801997237"))["result"], "invalid");
    probe("59864589311").assert().success();
    for code in ["59864589312", "-1", "99999999999999999999999", "1.5"] {
        assert_has(&failure(&mut probe(code), 2).replace(',', ""), &["5986458931"]);
    }
}

#[cfg(unix)]
#[test]
fn the_directory_is_the_flag_or_the_variable_or_a_folder_for_each_board() {
    let home = tempdir().unwrap();
    let at_home = || {
        let mut command = assert_cmd::Command::new(PROGRAM);
        command.env("HOME", home.path()).env_remove("XDG_DATA_HOME").env_remove("DOBUTSU_DIR");
        command
    };
    let summary = json(at_home().args(["solve", "--board", "3x3"]));
    let dir = std::path::Path::new(summary["dir"].as_str().unwrap());
    assert!(dir.starts_with(home.path()) && dir.ends_with("dobutsu/3x3"), "{summary}");
    assert_eq!(json(at_home().args(["probe", START_3X3]))["plies"], 11);
    assert_eq!(
        json(at_home().args(["probe", "--board", "3x3"]).env("DOBUTSU_DIR", ""))["plies"],
        11
    );
    assert_has(&failure(at_home().arg("probe"), 2), &["no table", "dobutsu/4x3"]);

    let standard = solved("4x3");
    assert_eq!(json(dobutsu(&standard).args(["probe", "--board", "3x4"]))["plies"], 78);
    assert_eq!(json(dobutsu(&standard).args(["probe", "--dir"]).arg(dir))["plies"], 11);
}

#[test]
fn bad_positions_and_options_name_the_cause_and_the_cure() {
    let dir = solved("3x3");
    let cases: &[(&[&str], &[&str])] = &[
        (&["probe", "S/gle/--/ELG/Cc"], &["rank 2 has 2 squares, not 3"]),
        (&["line", "S/gle/-x-/ELG/Cc"], &["'x' is not a piece", "use L, G, E, C or R"]),
        (&["probe", "S/gle/---/ELG/CCc"], &["must hold 2 chicks", "not 3"]),
        (&["probe", "S/g-e/---/ELG/Cc"], &["one lion"]),
        (&["probe", START], &["holds the 3x3 board, not 4x3", "another directory"]),
        (&["stats", "--board", "5x3"], &["holds the 3x3 board, not 5x3"]),
        (&["solve", "--board", "4x3"], &["holds the 3x3 board, not 4x3"]),
        (&["solve", "--board", "9x3"], &["8x3"]),
        (&["solve", "--memory", "32"], &["a unit", "32MiB"]),
        (&["solve", "--memory", "32 parsecs"], &["a unit"]),
        (&["solve", "--memory", "-1GB"], &["a unit"]),
        (&["solve", "--memory", "99999999999999999999GB"], &["too large"]),
        (&["solve", "--memory", "1MiB"], &["too small", "the least that works"]),
        (&["solve", "--threads", "0"], &["--threads"]),
        (&["solve", "--kernel", "quantum"], &["portable"]),
    ];
    for (arguments, parts) in cases {
        assert_has(&failure(dobutsu(&dir).args(*arguments), 2), parts);
    }
}

#[test]
fn a_missing_or_unfinished_table_is_bad_input() {
    let parent = tempdir().unwrap();
    let dir = parent.path().join("table");
    let assert_refused = |cause| {
        for arguments in [&["probe"][..], &["probe", "-"], &["line"], &["stats"], &["verify"]] {
            let message = failure(dobutsu(&dir).args(arguments).write_stdin(START_3X3), 2);
            assert_has(&message, &[cause, "`dobutsu solve"]);
        }
    };
    assert_refused("no table");
    assert!(!dir.exists());
    let solver = Solver::new(&dir).board("3x3".parse().unwrap());
    solver.cancel_on(Arc::new(AtomicBool::new(true))).run(|_| {}).unwrap_err();
    assert_refused("unfinished");
}

#[test]
fn someone_elses_directory_is_left_untouched() {
    let dir = tempdir().unwrap();
    let file = dir.path().join("thesis.txt");
    fs::write(&file, "years of work").unwrap();
    for arguments in [&["solve"][..], &["solve", "--restart"]] {
        let message = failure(dobutsu(dir.path()).args(arguments), 2);
        assert_has(&message, &["thesis.txt", "new or empty directory"]);
    }
    assert_has(&failure(dobutsu(&file).arg("solve"), 2), &["is a file"]);
    assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(file).unwrap(), "years of work");
}

#[test]
fn a_closed_pipe_ends_output_quietly() {
    let (dir, input) = (solved("3x3"), tempfile::NamedTempFile::new().unwrap());
    fs::write(&input, format!("{START_3X3}\n").repeat(10_000)).unwrap();
    let commands =
        ["probe", "probe -", "line", "stats", "stats --tsv", "status --chunks", "verify"];
    for arguments in
        commands.iter().flat_map(|c| [c.to_string(), c.replace("--tsv", "") + " --json"])
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = std::process::Command::new(PROGRAM);
        command.args(arguments.split_whitespace()).env("DOBUTSU_DIR", &dir);
        command.stdin(input.reopen().unwrap()).stdout(writer).stderr(Stdio::piped());
        let output = command.output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && !message.contains("error"), "{arguments}: {message}");
    }
}
