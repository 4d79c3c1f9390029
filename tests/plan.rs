//! `dobutsu plan`.

mod common;

use common::{dobutsu, failure, json};
use tempfile::tempdir;

#[test]
fn disk_estimates_are_near_the_measured_peaks_and_nothing_is_written() {
    let parent = tempdir().unwrap();
    let dir = parent.path().join("table");
    // The peaks are those of docs/benchmarks.md.
    for (board, memory, chunks, peak) in
        [("4x3", "256MiB", 567, 261e6), ("5x3", "256MiB", 1188, 3.5e9), ("6x3", "1GiB", 2079, 26e9)]
    {
        let plan = json(dobutsu(&dir).args(["plan", "--board", board, "--memory", memory]));
        assert_eq!(plan["chunks"], chunks);
        let ratio = plan["estimated_peak_disk"].as_f64().unwrap() / peak;
        assert!((0.7..1.3).contains(&ratio), "{plan}");
    }
    assert!(!dir.exists());
}

#[test]
fn the_least_budget_is_the_one_that_a_refusal_names() {
    let dir = tempdir().unwrap();
    let plan = json(dobutsu(dir.path()).args(["plan", "--board", "8x3", "--memory", "1536MiB"]));
    let least =
        format!("the least that works is {}MiB", plan["least_memory"].as_u64().unwrap() >> 20);
    for command in ["plan", "solve"] {
        let refusal =
            failure(dobutsu(dir.path()).args([command, "--board", "8x3", "--memory", "32MiB"]), 2);
        assert!(refusal.contains(&least), "{refusal}");
    }
}
