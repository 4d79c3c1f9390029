//! Completions and the manual page.

use crate::common::{dobutsu, stdout};

#[test]
fn completions_and_the_page_cover_the_commands_and_need_no_table() {
    let empty = tempfile::tempdir().unwrap();
    let requests: [&[&str]; 5] = [
        &["man"],
        &["completions", "bash"],
        &["completions", "zsh"],
        &["completions", "fish"],
        &["completions", "powershell"],
    ];
    for request in requests {
        let text = stdout(dobutsu(empty.path()).args(request));
        for word in ["solve", "review", "engine", "notation", "memory"] {
            assert!(text.contains(word), "{request:?} lacks {word}");
        }
    }
}
