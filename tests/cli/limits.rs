//! Jobs under a shell's limits and signals.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::tempdir;

use crate::common::{PROGRAM, solved};

/// The program, started by a shell after `setup`.
fn after(setup: &str, table: &Path, arguments: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{setup}; exec \"$0\" {arguments}"), PROGRAM]);
    shell.env("DOBUTSU_DIR", table).stdout(Stdio::null()).stderr(Stdio::piped());
    shell
}

#[cfg(target_os = "linux")]
#[test]
fn a_job_fits_a_limit_on_address_space_or_is_refused() {
    let (table, scratch) = (solved("3x3"), tempdir().unwrap());
    for mebibytes in [40, 70, 90, 130, 150, 200, 250] {
        for (dir, arguments) in [
            (scratch.path(), "solve --board 3x3 --restart"),
            (&table, "verify --sample 20000"),
            (&table, "export --sample 20000"),
        ] {
            let limit = format!("ulimit -v {}", mebibytes << 10);
            let output = after(&limit, dir, arguments).output().unwrap();
            let said = String::from_utf8_lossy(&output.stderr);
            let is_refused = mebibytes == 40 && matches!(output.status.code(), Some(1 | 2));
            assert!(output.status.success() || is_refused, "{limit}; {arguments}: {said}");
        }
    }
}

/// An export that would take minutes, once its partial file is there.
fn long_export(setup: &str, folder: &Path) -> Child {
    let mut export = after(setup, &solved("3x3"), "export --sample 20000000 --threads 1 -o out");
    let mut child = export.current_dir(folder).spawn().unwrap();
    while fs::read_dir(folder).unwrap().next().is_none() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(5));
    }
    child
}

fn send(signal: &str, child: &Child) {
    let line = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
}

#[test]
fn a_closed_terminal_stops_an_export_and_leaves_no_partial_file() {
    // Under `nohup` the child would inherit an ignored signal. A caught one is the default there.
    signal_hook::flag::register(signal_hook::consts::SIGHUP, std::sync::Arc::default()).unwrap();
    let folder = tempdir().unwrap();
    let mut child = long_export(":", folder.path());
    send("HUP", &child);
    assert_eq!(child.wait().unwrap().code(), Some(129));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_job_under_nohup_outlives_its_terminal() {
    let folder = tempdir().unwrap();
    let mut child = long_export("trap '' HUP", folder.path());
    send("HUP", &child);
    std::thread::sleep(Duration::from_millis(500));
    send("TERM", &child);
    assert_eq!(child.wait().unwrap().code(), Some(143));
}
