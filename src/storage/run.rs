//! A run's identity, and its working files.
//!
//! A run has a random name. A *marker* with that name in the directory says that the run belongs
//! there, and its working files lie in a folder with that name under `work`. So runs can share a
//! scratch folder, and one whose directory has been exchanged finds nothing to write over.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use super::Directory;
use super::names::{self, EXTENSION, Job, WORK};
use super::sealed::{self, Payload};
use crate::error::Result;
use crate::index::Lions;
use crate::rules::Variant;

#[derive(Clone)]
pub(crate) struct Run {
    pub dir: Directory,
    name: String,
}

impl Run {
    /// A run that has written nothing yet.
    pub fn new(dir: &Directory, job: Job) -> Run {
        let identity = RandomState::new().hash_one(std::time::SystemTime::now());
        Run { dir: dir.clone(), name: job.run_name(identity) }
    }

    /// The directory's run of this job.
    pub fn find(dir: &Directory, job: Job) -> Result<Option<Run>> {
        Ok(Run::all(dir, job)?.into_iter().next())
    }

    /// The directory's runs of this job: those that it marks, and then any in a `work` of its own,
    /// whose markers are lost.
    pub fn all(dir: &Directory, job: Job) -> Result<Vec<Run>> {
        let markers = dir
            .names()?
            .into_iter()
            .filter_map(|name| Some(name.strip_suffix(EXTENSION)?.to_owned()));
        let mut names: Vec<String> = markers.filter(|name| Job::of(name) == Some(job)).collect();
        names.sort();
        if !dir.is_work_elsewhere() {
            for name in dir.names_in(WORK)?.unwrap_or_default() {
                if Job::of(&name) == Some(job) && !names.contains(&name) {
                    names.push(name);
                }
            }
        }
        Ok(names.into_iter().map(|name| Run { dir: dir.clone(), name }).collect())
    }

    /// Whether its folder is there. A link to a missing disk is an error.
    pub fn has_folder(&self) -> Result<bool> {
        self.dir.check_links(&self.folder())?;
        Ok(self.dir.names_in(WORK)?.is_some_and(|names| names.contains(&self.name)))
    }

    /// The room that its working files take.
    pub fn usage(&self) -> u64 {
        self.dir.disk.system.usage(&self.folder())
    }

    /// Makes the run's folder and commits its marker. From then on, nothing is made, replaced or
    /// deleted through this run's directory unless the marker is still there.
    pub fn mark(&mut self, variant: Variant, content: &impl Payload) -> Result<()> {
        self.dir.create(&self.folder())?;
        sealed::stage(&self.dir.disk, &self.marker(), variant, content)?.commit()?;
        self.dir.disk.sync_dir(self.dir.root())?;
        self.dir.disk.guard = Some(self.marker().into());
        Ok(())
    }

    /// Removes the working files and then the marker, so that none is ever left without an owner.
    pub fn end(&self) -> Result<()> {
        let dir = &self.dir;
        // In this order, no snapshot outlives a later one or the history that it describes.
        dir.disk.remove(&self.progress())?;
        dir.disk.remove(&self.checkpoint())?;
        dir.clear(&self.folder(), names::is_working)?;
        if dir.names_in(WORK)?.is_some() {
            dir.clear(&dir.work(), |_| false)?;
        }
        dir.disk.remove(&self.marker())?;
        dir.disk.sync_dir(dir.root())
    }

    /// Removes what an interrupted run leaves that no later one reads.
    pub fn remove_leftovers(&self) -> Result<()> {
        self.dir.remove_staged()?;
        self.remove_where(|name| names::is_staged(name) || name.starts_with(names::SPILL))?;
        self.dir.recount()
    }

    /// Removes all that the run has worked out. Its next checkpoint makes that durable.
    pub fn remove_results(&self) -> Result<()> {
        self.remove_where(|_| true)
    }

    pub fn sync_folder(&self) -> Result<()> {
        self.dir.disk.sync_dir(&self.folder())
    }

    pub fn marker(&self) -> PathBuf {
        self.dir.root().join(format!("{}{EXTENSION}", self.name))
    }

    pub fn folder(&self) -> PathBuf {
        self.dir.work().join(&self.name)
    }

    pub fn checkpoint(&self) -> PathBuf {
        self.folder().join(names::CHECKPOINT)
    }

    pub fn progress(&self) -> PathBuf {
        self.folder().join(names::PROGRESS)
    }

    pub fn folded(&self) -> PathBuf {
        self.folder().join(names::FOLDED)
    }

    pub fn ply(&self, ply: u16) -> PathBuf {
        self.folder().join(format!("{}{ply}{EXTENSION}", names::PLY))
    }

    pub fn open_file(&self, lions: Lions) -> PathBuf {
        self.folder().join(format!("{}{lions}{EXTENSION}", names::OPEN))
    }

    pub fn spill(&self, shelf: &str) -> PathBuf {
        self.folder().join(format!("{}{shelf}{EXTENSION}", names::SPILL))
    }

    /// The plies of which the folder holds some part.
    pub fn plies(&self) -> Result<Vec<u16>> {
        Ok(self
            .dir
            .disk
            .list(&self.folder())?
            .iter()
            .filter_map(|name| names::ply_of(name))
            .collect())
    }

    pub(super) fn remove_plies(&self, chosen: impl Fn(u16) -> bool) -> Result<()> {
        self.remove_where(|name| names::ply_of(name).is_some_and(&chosen))
    }

    fn remove_where(&self, chosen: impl Fn(&str) -> bool) -> Result<()> {
        self.dir.remove_from(&self.folder(), |name| names::is_working(name) && chosen(name))
    }
}

/// The working files of a format 1 run, which have no identity.
pub(crate) struct Format1Work<'a>(pub &'a Directory);

impl Format1Work<'_> {
    /// Whether there are such files, and they can only be this directory's. Where `work` is shared,
    /// a directory that is new or finished has none.
    pub fn is_ours(&self) -> Result<bool> {
        let dir = self.0;
        let names = dir.names_in(WORK)?.unwrap_or_default();
        if !names.iter().any(|name| names::is_format_1_work(name)) {
            return Ok(false);
        }
        Ok(!dir.is_work_elsewhere() || dir.has_lock_file()? && !dir.is_finished()?)
    }

    pub fn history(&self) -> PathBuf {
        self.0.work().join(names::FORMAT_1_HISTORY)
    }

    pub fn snapshots(&self) -> [PathBuf; 2] {
        [names::CHECKPOINT, names::PROGRESS].map(|name| self.0.work().join(name))
    }

    /// Removes all but the history.
    pub fn remove_leftovers(&self) -> Result<()> {
        let is_leftover =
            |name: &str| names::is_format_1_work(name) && name != names::FORMAT_1_HISTORY;
        self.0.remove_from(&self.0.work(), is_leftover)
    }

    pub fn remove(&self) -> Result<()> {
        self.0.clear(&self.0.work(), names::is_format_1_work)
    }
}
