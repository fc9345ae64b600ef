//! Tells whether files have changed, without reading them.

use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// How some files and folders looked just before they were read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stamp(Vec<(Box<Path>, Option<Version>)>);

/// Inode, size and times. A save by rename or a symlink swap changes the inode.
type Version = (u64, u64, [i64; 4]);

impl Stamp {
    /// How `paths` look now.
    pub fn of(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let look = |path: &Path| (path.into(), look_at(path));
        Self(paths.into_iter().map(|path| look(path.as_ref())).collect())
    }

    /// How the same paths look now.
    pub fn renewed(&self) -> Self {
        Self::of(self.0.iter().map(|(path, _)| path))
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
        self.0.iter().all(|(path, then)| look_at(path) == *then)
    }
}

fn look_at(path: &Path) -> Option<Version> {
    fs::metadata(path).as_ref().ok().map(version)
}

fn version(of: &Metadata) -> Version {
    (of.ino(), of.len(), [of.mtime(), of.mtime_nsec(), of.ctime(), of.ctime_nsec()])
}
