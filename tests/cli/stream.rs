//! `probe -`, and positions in files.

use serde_json::json;

use crate::common::{dobutsu, json, solved, stdout};
use crate::{START, START_3X3, assert_has};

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
    let message = crate::common::failure(
        shell.args(["-c", script, crate::common::PROGRAM]).env("DOBUTSU_DIR", solved("3x3")),
        2,
    );
    assert_has(&message, &["line 1: longer than"]);
}
