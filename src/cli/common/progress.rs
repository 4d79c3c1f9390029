//! Shows a long job's progress on standard error: a bar on a terminal, plain lines elsewhere.

use std::time::{Duration, Instant};

use dobutsu_solver::{Event, Phase};
use indicatif::{ProgressBar, ProgressStyle};

use super::output::{note, time_span};

const STEPS: u64 = 1000;

/// Plain lines start a second apart and slow to this, so that a long run's log stays short.
const LONGEST_GAP: Duration = Duration::from_secs(30);

/// The bar is erased when this is dropped.
pub struct Meter {
    bar: ProgressBar,
    started: Instant,
    next_line: Duration,
}

impl Meter {
    pub fn new() -> Meter {
        let style = ProgressStyle::with_template("{bar:28} {percent:>3}% {wide_msg}");
        let bar = ProgressBar::new(STEPS)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Meter { bar, started: Instant::now(), next_line: Duration::ZERO }
    }

    /// Shows the share that is done, from 0 to 1, and what is going on.
    pub fn show(&mut self, share: f64, activity: &str) {
        if !self.bar.is_hidden() {
            self.bar.set_message(activity.to_owned());
            self.bar.set_position((share * STEPS as f64) as u64);
        } else if self.started.elapsed() >= self.next_line {
            let elapsed = self.started.elapsed();
            self.next_line = elapsed + (elapsed / 10).clamp(Duration::from_secs(1), LONGEST_GAP);
            note(format_args!("{:3.0}% {activity}", share * 100.0));
        }
    }

    /// Shows news from the library.
    pub fn event(&mut self, event: Event) {
        match event {
            Event::Resumed { ply } => self.say(&format!("resuming from ply {ply}")),
            Event::Repairing { damage } => self.say(&format!("warning: {damage}; rebuilding it")),
            Event::Notice { text } => self.say(&text),
            Event::Progress(progress) => {
                let activity = match progress.phase {
                    Phase::Checking => "checking stored work".to_owned(),
                    Phase::Writing => "writing the result".to_owned(),
                    Phase::Folding => format!("folding the history to ply {}", progress.ply),
                    phase => format!("{phase}, ply {}", progress.ply + 1),
                };
                let left = progress
                    .time_left
                    .map(|left| format!(", about {} left", time_span(left.as_secs_f64())));
                self.show(progress.share_done, &(activity + &left.unwrap_or_default()));
            }
            _ => {}
        }
    }

    /// Takes the bar off the terminal while `write` prints.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }

    fn say(&self, line: &str) {
        self.aside(|| note(line));
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
