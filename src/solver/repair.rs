//! Checks a finished table's files, and rebuilds from the parity what can be.

use std::path::PathBuf;

use super::Reporter;
use super::settings::Settings;
use crate::error::{Error, Result, unless_damaged};
use crate::index::{Chunk, Layout};
use crate::scheduler::Watch;
use crate::storage::{Directory, Job, Run, sealed};
use crate::table::{ChunkReader, Manifest, Parity, Stripes, Table, has_run};

/// Small enough for any budget.
const STRIPE: usize = 4 << 20;

/// What a check of a table's files comes to.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Health {
    Whole,
    /// These files were rebuilt, and it is whole again.
    Mended(Vec<PathBuf>),
    /// There is no finished table, or only a solve can mend it.
    NeedsSolving,
}

/// Checks every byte of the directory's table, reports any damage, and mends it if the parity can.
/// The caller holds the lock.
pub(crate) fn mend_table(dir: &Directory, reporter: &mut Reporter) -> Result<Health> {
    let mut damage = Vec::new();
    let Some(table) = find_table(dir, &mut damage)? else {
        return damage
            .into_iter()
            .try_for_each(|it| reporter.repairing(it))
            .map(|()| Health::NeedsSolving);
    };
    let (layout, ply, lacks_manifest) =
        (&table.layout, table.manifest.ledger.ply(), !damage.is_empty());
    let chunks = damaged_chunks(layout, |chunk| table.chunk_file(chunk), &mut |share| {
        reporter.checking(ply, share)
    })?;
    let numbers: Vec<usize> = chunks.iter().map(|&(number, _)| number).collect();
    let bad_parity = as_damage(table.check_parity())?;
    let lacks_parity = bad_parity.is_some();
    damage.extend(chunks.into_iter().map(|(_, damage)| damage).chain(bad_parity));
    let path_of = |error: &Error| {
        if let Error::Damaged { path, .. } = error { Some(path.clone()) } else { None }
    };
    let paths: Vec<PathBuf> = damage.iter().filter_map(path_of).collect();
    damage.into_iter().try_for_each(|damage| reporter.repairing(damage))?;
    if paths.is_empty() {
        return Ok(Health::Whole);
    }
    if numbers.len() + usize::from(lacks_parity) > 1 || !table.has_parity && !numbers.is_empty() {
        return Ok(Health::NeedsSolving);
    }

    let mut run = Run::find(dir, Job::Repair)?.unwrap_or_else(|| Run::new(dir, Job::Repair));
    run.mark(layout.variant(), &Settings::default())?;
    let mut is_mended = true;
    if let (Some(&number), Some(parity)) = (numbers.first(), unless_damaged(Parity::open(dir))?) {
        is_mended = rebuild_chunk(&run.dir, &parity, number, STRIPE, reporter)?;
    } else if lacks_parity {
        let mut watch = |share| reporter.checking(ply, share);
        Parity::stage(&run.dir, layout, &table.manifest, Stripes::alone(STRIPE), &mut watch)?
            .0
            .commit()?;
    } else {
        is_mended = numbers.is_empty();
    }
    if lacks_manifest && is_mended {
        sealed::stage(&run.dir.disk, &dir.manifest(), layout.variant(), &table.manifest)?
            .commit()?;
    }
    run.end()?;
    Ok(if is_mended { Health::Mended(paths) } else { Health::NeedsSolving })
}

/// The table by its manifest or, noting what is wrong with that, by the copy in the parity.
fn find_table(dir: &Directory, damage: &mut Vec<Error>) -> Result<Option<Table>> {
    match Manifest::read(dir) {
        Ok(Some(file)) => {
            let layout = Layout::stored(file.variant);
            return Ok(Some(Table::of(dir.clone(), layout, file.payload, file.version > 1)));
        }
        // A run writes the manifest last.
        Ok(None) if has_run(dir)? || !dir.has_chunks()? => return Ok(None),
        Ok(None) => damage.push(Error::damaged(&dir.manifest(), "it is missing")),
        Err(error) => damage.extend(as_damage(Err(error))?),
    }
    let parity = unless_damaged(Parity::open(dir))?.filter(|it| it.manifest().ledger.is_complete());
    Ok(parity.map(|it| Table::of(dir.clone(), it.layout.clone(), it.manifest().clone(), true)))
}

/// The numbers of the chunks whose files fail a check of every byte, and why.
pub(super) fn damaged_chunks(
    layout: &Layout,
    open: impl Fn(Chunk) -> Result<ChunkReader>,
    watch: &mut Watch,
) -> Result<Vec<(usize, Error)>> {
    let mut damaged = Vec::new();
    for (number, chunk) in layout.chunks().enumerate() {
        let damage = as_damage(open(chunk).and_then(|file| file.check_all()).map(drop))?;
        damaged.extend(damage.map(|damage| (number, damage)));
        watch(number as f64 / layout.chunk_count() as f64)?;
    }
    Ok(damaged)
}

/// Puts a chunk's file back as it was when the parity was made, and says whether it could.
pub(super) fn rebuild_chunk(
    dir: &Directory,
    parity: &Parity,
    number: usize,
    stripe: usize,
    reporter: &mut Reporter,
) -> Result<bool> {
    let ply = parity.manifest().ledger.ply();
    let rebuilt =
        parity.rebuild(dir, number, stripe, &mut |share| reporter.checking(ply, share))?;
    let Some(file) = rebuilt else { return Ok(false) };
    file.commit()?;
    dir.disk.sync_dir(&dir.chunks()).map(|()| true)
}

/// Tells damage from the errors that must end the job.
fn as_damage(result: Result<()>) -> Result<Option<Error>> {
    match result {
        Err(damage @ Error::Damaged { .. }) => Ok(Some(damage)),
        result => result.map(|()| None),
    }
}
