//! What paths on this machine resolve to.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use anyhow::bail;

/// More than any kernel follows, so a path that needs more cannot be opened.
const MAX_LINKS: u8 = 64;

/// The longest name that a file can have.
const MAX_NAME_BYTES: usize = 255;

/// Each absolute path that leads through a symlink, with where it ends.
///
/// Unlike `canonicalize` this resolves paths that do not exist yet: a write creates the target of a
/// dangling link.
pub fn among<'a>(paths: impl Iterator<Item = &'a str>) -> anyhow::Result<BTreeMap<String, String>> {
    // The files of a large call share a few folders, each of which is walked once.
    let (mut resolved, mut folders) = (BTreeMap::new(), HashMap::new());
    let absolute = paths.map(Path::new).filter(|path| path.is_absolute());
    for path in absolute {
        let mut parts = path.components();
        let last = parts.next_back();
        let folder = match folders.entry(parts.as_path().as_os_str().to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Walk::to(parts.as_path())?),
        };
        let mut walk = folder.clone();
        last.into_iter().try_for_each(|last| walk.along(last.as_ref()))?;
        if walk.links > 0 {
            resolved.insert(path.to_string_lossy().into(), walk.at.to_string_lossy().into());
        }
    }
    Ok(resolved)
}

/// A way through the file system, taken a name at a time as the kernel takes it.
#[derive(Clone, Default)]
struct Walk {
    at: PathBuf,
    links: u8,
}

impl Walk {
    fn to(path: &Path) -> anyhow::Result<Self> {
        let mut walk = Self::default();
        walk.along(path).map(|()| walk)
    }

    fn along(&mut self, path: &Path) -> anyhow::Result<()> {
        for part in path.components() {
            match part {
                Component::Normal(name) => {
                    self.at.push(name);
                    if name.len() <= MAX_NAME_BYTES {
                        self.follow()?;
                    }
                }
                Component::ParentDir => drop(self.at.pop()),
                Component::CurDir => {}
                Component::Prefix(_) | Component::RootDir => self.at.push(part),
            }
        }
        Ok(())
    }

    fn follow(&mut self) -> anyhow::Result<()> {
        match self.at.read_link() {
            Ok(target) if self.links < MAX_LINKS => {
                self.links += 1;
                self.at.pop();
                self.along(&target)
            }
            // The kernel would go on from here, through links that we cannot read.
            Err(error) if error.kind() == ErrorKind::InvalidFilename => {
                bail!("a path in the call is too long to check for symlinks")
            }
            _ => Ok(()),
        }
    }
}
