//! Links, mount points and the room that folders take.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

/// The room that a file or a folder takes, as `du` counts it. What cannot be seen counts nothing:
/// it may have just been deleted, or be the system's own.
pub(super) fn usage(path: &Path) -> u64 {
    let Ok(metadata) = fs::symlink_metadata(path) else { return 0 };
    let entries = metadata.is_dir().then(|| fs::read_dir(path).ok()).flatten();
    let within = entries.into_iter().flatten().flatten().map(|entry| usage(&entry.path()));
    room(&metadata) + within.sum::<u64>()
}

pub(super) fn is_mount_point(folder: &Path) -> bool {
    let device_of = |path: &Path| fs::metadata(path).ok().map(|metadata| device(&metadata));
    device_of(folder).is_some_and(|own| folder.parent().and_then(device_of) != Some(own))
}

/// A link on the way to `path` whose target is missing, and that target.
pub(super) fn broken_link(path: &Path) -> Option<(PathBuf, PathBuf)> {
    let mut missing = path.ancestors().take_while(|place| !place.exists());
    missing.find_map(|place| Some((place.to_owned(), fs::read_link(place).ok()?)))
}

#[cfg(unix)]
fn room(metadata: &Metadata) -> u64 {
    // A file with holes will fill them.
    (std::os::unix::fs::MetadataExt::blocks(metadata) * 512).max(metadata.len())
}

#[cfg(not(unix))]
fn room(metadata: &Metadata) -> u64 {
    metadata.len().next_multiple_of(4096)
}

#[cfg(unix)]
fn device(metadata: &Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::dev(metadata)
}

/// Windows shows a mounted volume as a link.
#[cfg(not(unix))]
fn device(_: &Metadata) -> u64 {
    0
}
