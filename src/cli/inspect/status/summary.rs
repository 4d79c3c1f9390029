//! The figures at the top of a status.

use std::path::Path;

use console::style;
use dobutsu_solver::{Phase, State, Status};

use crate::cli::common::advice::Place;
use crate::cli::common::harmless::harmless;
use crate::cli::common::output::{disk_size, grouped, memory_size, time_span};

pub fn lines(status: &Status, dir: &Path, place: &Place) -> Vec<String> {
    let rows = [
        ("State", Some(state(status, place))),
        ("Board", Some(format!("{} in {}", status.board, harmless(&dir.to_string_lossy())))),
        ("Ply", Some(format!("{}, durable to {}", status.ply, status.durable_ply))),
        ("Decided", Some(share_decided(status))),
        ("", Some(counts(status))),
        ("Rate", status.positions_per_second.map(rate)),
        ("Time", time(status)),
        ("Memory", memory(status)),
        ("Disk", Some(disk_size(status.disk_bytes))),
    ];
    rows.into_iter().filter_map(|(name, text)| Some(format!("{name:9}{}", text?))).collect()
}

fn state(status: &Status, place: &Place) -> String {
    let activity = match status.phase {
        Some(Phase::Solving) => format!("solving ply {}", u32::from(status.ply) + 1),
        Some(Phase::Writing) => "writing the table".to_owned(),
        _ => "checking stored work".to_owned(),
    };
    match status.state {
        State::Running => format!("{}: {activity}", style("running").cyan().bold()),
        State::Interrupted => format!(
            "{} while {activity}; {} resumes it",
            style("interrupted").yellow().bold(),
            place.command("solve")
        ),
        State::Done => style("done").green().bold().to_string(),
    }
}

fn share_decided(status: &Status) -> String {
    let decided =
        if status.state == State::Done { status.positions } else { status.won + status.lost };
    // Rounded down, so that only a finished solve shows 100%.
    let percent = (1000 * decided / status.positions) as f64 / 10.0;
    format!("{percent:.1}% of the chunks' {} positions", grouped(status.positions))
}

fn counts(status: &Status) -> String {
    let rest = if status.state == State::Done { "drawn" } else { "open" };
    let [won, lost, open] = [status.won, status.lost, status.open].map(grouped);
    format!("{won} won, {lost} lost, {open} {rest}")
}

fn rate(positions_per_second: u64) -> String {
    match positions_per_second {
        0 => "not yet known".to_owned(),
        rate => format!("{} positions decided a second", grouped(rate)),
    }
}

fn time(status: &Status) -> Option<String> {
    let left = match status.seconds_left {
        Some(seconds) => format!("about {} left", time_span(seconds)),
        None => "too early for an estimate".to_owned(),
    };
    Some(format!("{} spent, {left}", time_span(status.seconds_spent?)))
}

fn memory(status: &Status) -> Option<String> {
    let budget = memory_size(status.memory_budget.filter(|&budget| budget > 0)?);
    Some(match status.memory_used.filter(|&used| used > 0) {
        Some(used) => format!("{} of a budget of {budget}", memory_size(used)),
        None => format!("a budget of {budget}"),
    })
}
