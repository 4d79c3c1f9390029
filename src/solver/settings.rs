//! What a run was asked for, kept in its marker so that it resumes in the same way.

use std::collections::HashSet;

use bytesize::ByteSize;
use serde::{Deserialize, Serialize};

use super::{Event, Reporter};
use crate::error::{Error, Result, unless_damaged};
use crate::index::Address;
use crate::rules::Position;
use crate::storage::Run;
use crate::storage::sealed::{self, Payload, Unsealed};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Settings {
    /// The budgets, where they were given rather than left to the machine.
    pub memory: Option<u64>,
    pub disk: Option<u64>,
    /// The questions, if the run keeps no table.
    pub asked: Option<Vec<Position>>,
    /// Whether the format 1 files in `work` are this run's.
    pub has_format_1_work: bool,
}

impl Payload for Settings {
    const KIND: u8 = b'M';
}

impl Settings {
    pub fn read(run: &Run) -> Result<Option<Unsealed<Settings>>> {
        sealed::read(&run.dir.disk, &run.marker())
    }

    /// The settings of a run, unless its marker is lost.
    pub fn held_by(run: &Run) -> Result<Option<Settings>> {
        Ok(unless_damaged(Settings::read(run))?.map(|file| file.payload))
    }

    /// Says which of these earlier settings go on because `given` does not replace them.
    pub fn announce_kept(&self, given: &Settings, reporter: &mut Reporter) {
        let memory = self.memory.filter(|_| given.memory.is_none());
        let disk = self.disk.filter(|_| given.disk.is_none());
        let asked = self.asked.as_ref().filter(|_| given.asked.as_ref().is_none_or(Vec::is_empty));
        let kept = [
            memory.map(|bytes| format!("its memory budget of {}", ByteSize(bytes))),
            disk.map(|bytes| format!("its disk budget of {}", ByteSize(bytes).display().si())),
            asked.map(|asked| format!("its mode: no table, and {} positions asked", asked.len())),
        ];
        let kept: Vec<String> = kept.into_iter().flatten().collect();
        if !kept.is_empty() {
            reporter.send(Event::Notice { text: format!("this run keeps {}", kept.join(", ")) });
        }
    }
}

/// Refuses questions other than those that a run began with. Their order does not matter.
pub(super) fn check_same_questions(held: &[Position], given: &[Position]) -> Result<()> {
    let places = |positions: &[Position]| positions.iter().map(Address::of).collect::<HashSet<_>>();
    if given.is_empty() || places(held) == places(given) {
        return Ok(());
    }
    Err(Error::InvalidArgument(format!(
        "this solve was begun with other questions ({} of them), and cannot take new ones; ask the \
         same or none, or restart it",
        held.len()
    )))
}
