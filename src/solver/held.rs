//! What a directory holds, finished or not.

use std::path::Path;

use super::settings::Settings;
use super::{Folded, Snapshot};
use crate::error::{Result, unless_damaged};
use crate::rules::{Board, Rules, Variant};
use crate::storage::{Directory, Disk, Format1Work, History, Job, Run};
use crate::table::{Manifest, Outcome, Parity, variant_of_chunks};

/// The board that a directory holds, finished or not.
pub fn board_in(dir: impl AsRef<Path>) -> Result<Option<Board>> {
    Ok(held_variant(&Directory::new(Disk::real(false), dir.as_ref()))?.map(|held| held.board))
}

/// The rules that a directory holds, finished or not.
pub fn rules_in(dir: impl AsRef<Path>) -> Result<Option<Rules>> {
    Ok(held_variant(&Directory::new(Disk::real(false), dir.as_ref()))?.map(|held| held.rules))
}

/// Every kind of file names the board and the rules, so losing some does not lose those.
pub(crate) fn held_variant(dir: &Directory) -> Result<Option<Variant>> {
    let (restart, run) = (Run::find(dir, Job::Restart)?, Run::find(dir, Job::Solve)?);
    let has_format_1_work = Format1Work(dir).is_ours()?;
    let of_marker = |run: &Option<Run>| match run {
        Some(run) => Ok(Settings::read(run)?.map(|file| file.variant)),
        None => Ok(None),
    };
    let ways: [&dyn Fn() -> Result<Option<Variant>>; 8] = [
        &|| of_marker(&restart),
        &|| of_marker(&run),
        &|| Ok(Manifest::read(dir)?.map(|file| file.variant)),
        &|| Ok(Outcome::read(dir)?.map(|(layout, _)| layout.variant())),
        &|| Ok(Snapshot::latest(dir, run.as_ref(), has_format_1_work)?.map(|(held, _)| held)),
        &|| History::variant_of(dir, run.as_ref(), has_format_1_work),
        &|| Ok(Parity::open(dir)?.map(|parity| parity.layout.variant())),
        &|| if dir.has_chunks()? { variant_of_chunks(dir) } else { Ok(None) },
    ];
    ways.iter().find_map(|way| unless_damaged(way()).transpose()).transpose()
}

/// A directory's unfinished solve.
pub(crate) struct Unfinished {
    /// A run of format 1 has none.
    pub run: Option<Run>,
    pub settings: Settings,
    /// Whether anything says if it keeps a table.
    pub has_mode: bool,
}

impl Unfinished {
    pub fn find(dir: &Directory) -> Result<Option<Unfinished>> {
        let run = Run::find(dir, Job::Solve)?;
        let (settings, has_mode) = match run.as_ref().map(Settings::held_by).transpose()?.flatten()
        {
            Some(settings) => (settings, true),
            None => {
                // Until the first fold, both modes write the same.
                let folded = run.as_ref().map(|run| unless_damaged(Folded::read_any(run)));
                let folded = folded.transpose()?.flatten();
                let has_format_1_work = Format1Work(dir).is_ours()?;
                let has_mode = folded.is_some() || has_format_1_work;
                let asked = folded.and_then(|it| it.notes).map(|notes| notes.asked);
                (Settings { asked, has_format_1_work, ..Settings::default() }, has_mode)
            }
        };
        let is_there = run.is_some() || settings.has_format_1_work;
        Ok(is_there.then_some(Unfinished { run, settings, has_mode }))
    }

    pub fn snapshot(&self, dir: &Directory) -> Result<Option<(Variant, Snapshot)>> {
        Snapshot::latest(dir, self.run.as_ref(), self.settings.has_format_1_work)
    }
}
