//! Has Linux tell of changes below a folder, so that a poll need not look at every file.
//!
//! It takes on only what Linux is sure to tell of: files on a local disk, with no symlink on the
//! way from the folder. All else is left to be looked at.

use std::fs::{self, File};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
use rustix::fs::{AtFlags, FileType, fstat, fstatfs, statat};
use rustix::io::{self, Errno};

use super::Stamp;

/// What `statfs` calls ext4, XFS, Btrfs, ZFS and tmpfs. Only this kernel writes to them.
const LOCAL_FILESYSTEMS: [u32; 5] = [0xEF53, 0x5846_5342, 0x9123_683E, 0x2FC1_2FC1, 0x0102_1994];
/// A write to a mapped file is not told of until the file is closed.
const LONGEST_TRUST: Duration = Duration::from_secs(10);
const CHANGES: WatchFlags = WatchFlags::ALL_EVENTS
    .difference(WatchFlags::ACCESS)
    .difference(WatchFlags::OPEN)
    .difference(WatchFlags::CLOSE_NOWRITE);

/// Watches below one folder. It does not keep the folder open, which would stop an unmount.
pub struct Notices {
    inotify: OwnedFd,
    folder_watch: i32,
    mounts: Vec<u8>,
    last_news: Instant,
}

impl Notices {
    /// None if changes to `folder` may go untold.
    pub fn new(folder: &File) -> Option<Self> {
        if !LOCAL_FILESYSTEMS.contains(&(fstatfs(folder).ok()?.f_type as u32)) {
            return None;
        }
        let inotify = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?;
        let folder_watch = add_watch(&inotify, folder, Path::new(".")).ok()?;
        Some(Self { inotify, folder_watch, mounts: mounts()?, last_news: Instant::now() })
    }

    /// Whether `folder` is still the one that is watched, with nothing newly mounted over a part.
    pub fn are_for(&self, folder: &File) -> bool {
        add_watch(&self.inotify, folder, Path::new(".")) == Ok(self.folder_watch)
            && mounts().as_ref() == Some(&self.mounts)
    }

    /// Watches a stamp's paths, which start from `folder` and include each folder on their way.
    /// True if it is current, and any change will be told of. It fails if no watches are left.
    pub fn watch(&self, folder: &File, stamp: &Stamp) -> io::Result<bool> {
        let device = fstat(folder)?.st_dev;
        for path in stamp.paths() {
            let is_plain = statat(folder, path, AtFlags::SYMLINK_NOFOLLOW).is_ok_and(|found| {
                found.st_dev == device && !FileType::from_raw_mode(found.st_mode).is_symlink()
            });
            match is_plain.then(|| add_watch(&self.inotify, folder, path)) {
                Some(Ok(_)) => {}
                Some(Err(full @ (Errno::NOSPC | Errno::NOMEM))) => return Err(full),
                _ => return Ok(false),
            }
        }
        // Last, so that no change falls between this look and the watches.
        Ok(stamp.is_current_in(folder))
    }

    /// Whether anything that is watched may have changed since this was last asked.
    pub fn take_news(&mut self) -> bool {
        let mut has_news = self.last_news.elapsed() > LONGEST_TRUST;
        // What is left after so many reads is news for the next poll.
        let mut events = [0; 16 << 10];
        for _ in 0..64 {
            let read = io::read(&self.inotify, &mut events);
            if read == Err(Errno::AGAIN) {
                break;
            }
            has_news = true;
        }
        if has_news {
            self.last_news = Instant::now();
        }
        has_news
    }
}

fn add_watch(inotify: &OwnedFd, folder: &File, path: &Path) -> io::Result<i32> {
    // By the open folder, since its name may lead elsewhere by now.
    let folder = format!("/proc/self/fd/{}", folder.as_raw_fd());
    inotify::add_watch(inotify, Path::new(&folder).join(path), CHANGES)
}

fn mounts() -> Option<Vec<u8>> {
    fs::read("/proc/self/mountinfo").ok()
}
