//! Finds which of many stamps, all below one folder, are out of date.

use std::collections::BTreeSet;
use std::fs::File;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Stamp;
use super::notices::Notices;

/// Fewer are cheap to look at, and the kernel's watches are shared with other programs.
const LEAST_TO_WATCH: usize = 200;

/// Copies of the stamps. They lie side by side and have short paths, which makes a look at all of
/// them cheaper by a third.
pub struct Sweep {
    folder: PathBuf,
    /// In order of their names.
    items: Vec<Item>,
    notices: Option<Notices>,
    has_run_out_of_watches: bool,
}

struct Item {
    name: Arc<str>,
    /// None if it is not all below the folder.
    stamp: Option<Stamp>,
    /// Whether the kernel will tell if it goes out of date. None until the kernel has been asked.
    is_watched: Option<bool>,
}

impl Sweep {
    pub fn new(folder: &Path) -> Self {
        let folder = folder.into();
        Self { folder, items: Vec::new(), notices: None, has_run_out_of_watches: false }
    }

    /// Replaces the stamps.
    pub fn follow(&mut self, mut stamps: Vec<(Arc<str>, Arc<Stamp>)>) {
        stamps.sort_unstable_by(|(name, _), (other, _)| name.cmp(other));
        let mut earlier = mem::take(&mut self.items).into_iter().peekable();
        for (name, stamp) in stamps {
            let stamp = stamp.within(&self.folder);
            while earlier.next_if(|item| item.name < name).is_some() {}
            let same = earlier.next_if(|item| item.name == name && item.stamp == stamp);
            self.items.push(same.unwrap_or(Item { name, stamp, is_watched: None }));
        }
    }

    /// The names of the stamps that are out of date.
    pub fn touched(&mut self) -> BTreeSet<String> {
        // It is opened anew, since it may have been swapped. With the dot, only a folder opens.
        let folder = File::open(self.folder.join(".")).ok();
        let trusts_watches = folder.as_ref().is_some_and(|folder| self.is_quiet(folder));
        let mut touched = BTreeSet::new();
        for item in &mut self.items {
            if trusts_watches && item.is_watched == Some(true) {
                continue;
            }
            let looked_at = item.stamp.as_ref().zip(folder.as_ref());
            if !looked_at.is_some_and(|(stamp, folder)| stamp.is_current_in(folder)) {
                item.is_watched = None;
                touched.insert(item.name.to_string());
            }
        }
        // To watch takes longer than to look, so it waits until no edit does.
        if let Some(folder) = folder.filter(|_| touched.len() < LEAST_TO_WATCH) {
            self.watch(&folder);
        }
        touched
    }

    /// Whether nothing that is watched has changed.
    fn is_quiet(&mut self, folder: &File) -> bool {
        if self.notices.as_ref().is_some_and(|notices| !notices.are_for(folder)) {
            self.drop_watches();
        }
        self.notices.as_mut().is_some_and(|notices| !notices.take_news())
    }

    fn watch(&mut self, folder: &File) {
        if self.items.len() < LEAST_TO_WATCH || self.has_run_out_of_watches {
            return self.drop_watches();
        }
        self.notices = self.notices.take().or_else(|| Notices::new(folder));
        let Some(notices) = &self.notices else { return };
        for item in self.items.iter_mut().filter(|item| item.is_watched.is_none()) {
            let watched = item.stamp.as_ref().map_or(Ok(false), |it| notices.watch(folder, it));
            let Ok(is_watched) = watched else {
                // Other programs are then short of them too.
                self.has_run_out_of_watches = true;
                return self.drop_watches();
            };
            item.is_watched = Some(is_watched);
        }
    }

    fn drop_watches(&mut self) {
        if self.notices.take().is_some() {
            self.items.iter_mut().for_each(|item| item.is_watched = None);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    /// Tenants behind a link, of which `linked` has its file by two more.
    fn folder() -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        let at = |path: &str| root.path().join(path);
        let names = (0..LEAST_TO_WATCH).map(|number| format!("old/{number}"));
        for name in names.chain(["v1", "v2", "new/0"].map(String::from)) {
            fs::create_dir_all(at(&name)).unwrap();
            fs::write(at(&name).join("a"), "one").unwrap();
        }
        fs::hard_link(at("old/7/a"), at("other-name")).unwrap();
        fs::create_dir(at("old/linked")).unwrap();
        for (link, target) in [("tenants", "old"), ("data", "v1"), ("old/linked/a", "../../data/a")]
        {
            symlink(target, at(link)).unwrap();
        }
        root
    }

    /// What a sweep at rest finds after `change`, and goes on finding.
    fn touched_by(change: impl Fn(&dyn Fn(&str) -> PathBuf) -> std::io::Result<()>) -> Vec<String> {
        let root = folder();
        let tenants = root.path().join("tenants");
        let stamp = |entry: fs::DirEntry| {
            let stamp = Stamp::of([entry.path(), entry.path().join("a")]);
            (entry.file_name().to_str().unwrap().into(), Arc::new(stamp))
        };
        let mut sweep = Sweep::new(&tenants);
        sweep.follow(fs::read_dir(&tenants).unwrap().flatten().map(stamp).collect());
        assert_eq!([sweep.touched().len(), sweep.touched().len()], [0, 0]);
        let watched = sweep.items.iter().filter(|item| item.is_watched == Some(true)).count();
        assert_eq!(watched, if sweep.notices.is_some() { LEAST_TO_WATCH } else { 0 });

        // A folder's times move in steps.
        std::thread::sleep(std::time::Duration::from_millis(20));
        change(&|path| root.path().join(path)).unwrap();
        let touched = sweep.touched();
        assert_eq!(sweep.touched(), touched);
        touched.into_iter().collect()
    }

    #[test]
    fn every_way_to_change_a_file_is_seen_by_the_next_sweep() {
        assert_eq!(touched_by(|at| fs::write(at("old/1/a"), "two")), ["1"]);
        assert_eq!(touched_by(|at| fs::write(at("old/2/b"), "two")), ["2"]);
        assert_eq!(touched_by(|at| fs::rename(at("v2/a"), at("old/3/a"))), ["3"]);
        assert_eq!(touched_by(|at| fs::rename(at("old/4"), at("away"))), ["4"]);
        assert_eq!(touched_by(|at| fs::remove_dir_all(at("old/5"))), ["5"]);
        assert_eq!(touched_by(|at| fs::write(at("other-name"), "two")), ["7"]);
    }

    #[test]
    fn so_is_the_swap_of_a_link() {
        let swap = |link: &'static str, target: &'static str| {
            touched_by(move |at| fs::remove_file(at(link)).and(symlink(target, at(link))))
        };
        assert_eq!(swap("data", "v2"), ["linked"]);
        assert_eq!(swap("tenants", "new").len(), LEAST_TO_WATCH + 1);
    }
}
