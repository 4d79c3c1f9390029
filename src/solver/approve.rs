//! Settles what a solve is to do, and refuses it before anything changes if it cannot.

use super::estimate::{Model, Sizes};
use super::held::{Unfinished, held_variant};
use super::questions::{BYTES_PER_QUESTION, MOST_QUESTIONS};
use super::settings::{Settings, check_same_questions};
use super::{Folded, Reporter, Snapshot, Solver};
use crate::error::{Error, Result, unless_damaged};
use crate::index::Layout;
use crate::kernel::{Direction, Kernel};
use crate::rules::{Board, Variant};
use crate::scheduler::Budget;
use crate::storage::{Directory, Job, Run};
use crate::table::Outcome;

/// What a solve is to do, once all that would refuse it has been checked.
pub(super) struct Approved {
    pub layout: Layout,
    pub settings: Settings,
    pub budget: Budget,
    pub sizes: Sizes,
    kernel: Kernel,
    /// What others' files take of the disk budget.
    foreign_bytes: u64,
}

impl Approved {
    pub fn model(&self) -> Model<'_> {
        let Approved { layout, settings, budget, sizes, kernel, .. } = self;
        Model { layout, sizes, budget, kernel: *kernel, keeps_table: settings.asked.is_none() }
    }

    pub fn least_disk(&self) -> u64 {
        self.model().least_disk() + self.foreign_bytes
    }
}

impl Solver {
    /// The board and rules to solve, unless the directory holds others.
    pub(super) fn variant_for(&self, dir: &Directory) -> Result<Variant> {
        let held = match held_variant(dir) {
            Err(Error::NewerFormat { .. }) if self.restart => None,
            held => held?,
        };
        if let Some(held) = held.filter(|_| !self.restart) {
            held.check_is(dir.root(), self.board, self.rules)?;
        }
        let default = held.unwrap_or(Board::STANDARD.into());
        Ok(Variant {
            board: self.board.unwrap_or(default.board),
            rules: self.rules.unwrap_or(default.rules),
        })
    }

    /// `sizes` spares estimating them again.
    pub(super) fn approve(
        &self,
        dir: &Directory,
        sizes: Option<Sizes>,
        reporter: &mut Reporter,
    ) -> Result<Approved> {
        let layout = Layout::stored(self.variant_for(dir)?);
        let settings = self.settings_for(dir, layout.board(), reporter)?;
        let questions = settings.asked.as_ref().map_or(0, Vec::len);
        let extra = questions as u64 * BYTES_PER_QUESTION;
        let budget =
            (self.adjust)(&layout, self.memory_budget(&layout, extra, settings.memory, reporter)?);
        let sizes = match sizes {
            Some(sizes) => sizes,
            None => Sizes::new(&layout, Direction::Backward, dir.allocation_unit()?, questions),
        };
        let is_restart = self.restart || Run::find(dir, Job::Restart)?.is_some();
        let foreign_bytes = dir.foreign_usage(is_restart)?;
        Ok(Approved { layout, settings, budget, sizes, kernel: self.kernel, foreign_bytes })
    }

    /// What was given, and for the rest what the directory's run had, unless the two conflict.
    fn settings_for(
        &self,
        dir: &Directory,
        board: Board,
        reporter: &mut Reporter,
    ) -> Result<Settings> {
        if self.asked.len() > MOST_QUESTIONS {
            let count = self.asked.len();
            return Err(Error::InvalidArgument(format!(
                "a solve takes at most {MOST_QUESTIONS} questions, not {count}"
            )));
        }
        if let Some(other) = self.asked.iter().find(|position| position.board() != board) {
            return Err(Error::InvalidPosition(format!(
                "the question {other} is not on the {board} board"
            )));
        }
        let asked = (!self.keeps_table()).then(|| self.asked.clone());
        let given = Settings {
            memory: self.limits.memory_given(),
            disk: self.disk,
            asked,
            has_format_1_work: false,
        };
        if self.restart {
            return Ok(given);
        }
        if let Some((_, outcome)) = unless_damaged(Outcome::read(dir))? {
            check_same_questions(&outcome.notes.asked, &self.asked)?;
        }
        let restarting = Run::find(dir, Job::Restart)?;
        let held = match restarting.as_ref().map(Settings::held_by).transpose()?.flatten() {
            Some(settings) => settings,
            None => match Unfinished::find(dir)? {
                Some(unfinished) if !dir.is_finished()? && unfinished.has_mode => {
                    unfinished.settings
                }
                other => {
                    return Ok(Settings {
                        has_format_1_work: other.is_some_and(|it| it.settings.has_format_1_work),
                        // Mending a table, or a result, keeps what it is.
                        asked: if dir.has_chunks()? {
                            None
                        } else {
                            given.asked.or(dir.has_result()?.then(Vec::new))
                        },
                        ..given
                    });
                }
            },
        };
        match (&held.asked, &given.asked) {
            (Some(held), Some(given)) => check_same_questions(held, given)?,
            (None, Some(_)) => {
                let root = dir.root().display();
                let reason = format!(
                    "the solve in {root} is making a table; resume it as it is, or restart it"
                );
                return Err(Error::InvalidArgument(reason));
            }
            (_, None) => {}
        }
        held.announce_kept(&given, reporter);
        Ok(Settings {
            memory: given.memory.or(held.memory),
            disk: given.disk.or(held.disk),
            ..held
        })
    }

    /// A run that had more room may already hold more than a new, smaller budget.
    pub(super) fn least_to_go_on(&self, run: &Run, approved: &Approved) -> Result<u64> {
        let last = Snapshot::latest(&run.dir, Some(run), approved.settings.has_format_1_work)?;
        let last = last.map(|(_, it)| it).filter(|it| it.ledger.fits(&approved.layout));
        let Some(last) = last else { return Ok(0) };
        if self.disk.is_none_or(|given| (1..=given).contains(&last.disk_budget)) {
            return Ok(0);
        }
        let sizes = &approved.sizes;
        let folded = unless_damaged(Folded::read(run, &approved.layout))?;
        let folded: u64 = folded.iter().flat_map(|it| &it.ledger.chunks).map(|it| it.bytes).sum();
        let growth = match approved.settings.asked {
            None => sizes.during_fold(sizes.table_at(&last.ledger)).saturating_sub(folded),
            Some(_) if folded == 0 => sizes.first_open,
            Some(_) => sizes.open_overlap(sizes.first_open),
        };
        Ok(run.dir.usage()? + growth + sizes.reserve)
    }
}
