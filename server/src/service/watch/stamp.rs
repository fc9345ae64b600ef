//! Tells whether files have changed, without reading them.

use std::fs::{self, Metadata};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::fs::{AtFlags, CWD, statat};

/// How some files and folders looked just before they were read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stamp(Vec<(Box<Path>, Option<Version>)>);

/// Inode, size and times. A save by rename or a symlink swap changes the inode.
type Version = (u64, u64, [i64; 4]);

impl Stamp {
    /// How `paths` look now.
    pub fn of(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let look = |path: &Path| (path.into(), look_at(CWD, path));
        Self(paths.into_iter().map(|path| look(path.as_ref())).collect())
    }

    /// How the same paths look now.
    pub fn renewed(&self) -> Self {
        Self::of(self.paths())
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|(path, _)| &**path)
    }

    /// Looks at `path` through symlinks, and remembers what was there, or that nothing was.
    pub fn note(&mut self, path: &Path) -> io::Result<Metadata> {
        let metadata = fs::metadata(path);
        self.0.push((path.into(), metadata.as_ref().ok().map(version)));
        metadata
    }

    /// Notes that `path` could not be read, which may pass with no change to it.
    pub fn note_failure(&mut self, path: &Path) {
        self.0.push((path.into(), None));
    }

    /// Whether every path still looks the same.
    pub fn is_current(&self) -> bool {
        self.is_current_in(CWD)
    }

    /// The same stamp with paths that start from `folder`, if they all lie there.
    pub(super) fn within(&self, folder: &Path) -> Option<Self> {
        let mut inner = Vec::with_capacity(self.0.len());
        for (path, version) in &self.0 {
            inner.push((path.strip_prefix(folder).ok()?.into(), *version));
        }
        Some(Self(inner))
    }

    /// [`Self::is_current`], for paths that start from an open `folder`.
    pub(super) fn is_current_in(&self, folder: impl AsFd) -> bool {
        self.0.iter().all(|(path, then)| look_at(&folder, path) == *then)
    }
}

fn look_at(folder: impl AsFd, path: &Path) -> Option<Version> {
    let at = statat(folder, path, AtFlags::empty()).ok()?;
    // Each system has its own types for these.
    let times = [at.st_mtime as _, at.st_mtime_nsec as _, at.st_ctime as _, at.st_ctime_nsec as _];
    Some((at.st_ino as _, at.st_size as _, times))
}

fn version(of: &Metadata) -> Version {
    (of.ino(), of.len(), [of.mtime(), of.mtime_nsec(), of.ctime(), of.ctime_nsec()])
}
