//! `dobutsu status`.

mod chunks;
mod filter;
mod map;
mod screen;
mod summary;

use std::path::Path;
use std::time::Duration;

use dobutsu_solver::{State, Status};

use self::filter::{Hand, Lions};
use self::screen::Screen;
use crate::cli::common::Context;
use crate::cli::common::advice::Place;
use crate::cli::common::output::print_json;

const REDRAW_EVERY: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct Args {
    /// List every chunk
    #[arg(long)]
    chunks: bool,

    /// List the chunks with the mover's and the waiting lion on these squares: b4-b1, b4-, -b1, or
    /// b4 for either lion
    #[arg(long, value_name = "SQUARES", allow_hyphen_values = true)]
    lions: Option<Lions>,

    /// List the chunks with these pieces in the two hands together, such as CGG, or - for none
    #[arg(long, value_name = "PIECES")]
    hand: Option<Hand>,

    /// Redraw for as long as the solve runs
    #[arg(long)]
    watch: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let dir = context.dir()?;
        let mut screen = Screen::default();
        loop {
            let mut status = Status::read(&dir)?;
            let is_last = !self.watch || status.state != State::Running;
            if context.json {
                self.select_chunks(&mut status)?;
                print_json(&status)?;
            } else {
                screen.show(&self.describe(status, &dir, context)?, is_last)?;
            }
            if is_last {
                return Ok(());
            }
            std::thread::sleep(REDRAW_EVERY);
        }
    }

    fn lists_chunks(&self) -> bool {
        self.chunks || self.lions.is_some() || self.hand.is_some()
    }

    fn select_chunks(&self, status: &mut Status) -> anyhow::Result<()> {
        if let Some(lions) = &self.lions {
            lions.select(status)?;
        }
        if let Some(hand) = &self.hand {
            hand.select(status);
        }
        if !self.lists_chunks() {
            status.chunks.clear();
        }
        Ok(())
    }

    fn describe(
        &self,
        mut status: Status,
        dir: &Path,
        context: &Context,
    ) -> anyhow::Result<Vec<String>> {
        let place = Place::new(context, dir, Some(status.board));
        let mut lines = summary::lines(&status, dir, &place);
        lines.push(String::new());
        if self.lists_chunks() {
            self.select_chunks(&mut status)?;
            lines.extend(chunks::lines(&status.chunks));
        } else {
            lines.extend(map::lines(&status));
        }
        Ok(lines)
    }
}
