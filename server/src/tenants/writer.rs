//! Replaces and removes a tenant's folder, so that a crash leaves all of the old or all of the new.
//!
//! Network filesystems cannot swap two folders in one step. So the new folder waits, complete, in
//! [`INCOMING`], where readers find it for as long as the tenant's own is missing.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::folder::{INCOMING, PROFILES, TENANTS, is_policy_file};
use super::{Folder, Stored};

/// The sole right to write, among all replicas that share the folder.
pub struct Writer {
    tenants: PathBuf,
    incoming: PathBuf,
    staging: PathBuf,
    trash: PathBuf,
    _lock: File,
}

impl Writer {
    /// Waits for other writers, then tidies up after any that crashed.
    pub fn lock(folder: &Folder) -> io::Result<Self> {
        let (tenants, incoming) = (folder.path().join(TENANTS), folder.path().join(INCOMING));
        if !incoming.is_dir() {
            fs::create_dir_all(&incoming)?;
            sync(&tenants)?;
            sync(folder.path())?;
        }
        let lock = File::options().create(true).append(true).open(tenants.join(".lock"))?;
        lock.lock()?;
        let (staging, trash) = (tenants.join(".staging"), tenants.join(".trash"));
        let writer = Self { tenants, incoming, staging, trash, _lock: lock };
        writer.finish()?;
        Ok(writer)
    }

    /// Completes or undoes a put that a crash cut short, if there was one.
    pub fn recover(folder: &Folder) -> io::Result<()> {
        let waiting = fs::read_dir(folder.path().join(INCOMING)).into_iter().flatten().next();
        waiting.map_or(Ok(()), |_| Self::lock(folder).map(drop))
    }

    /// Makes `stored` the tenant's policy files, durably.
    pub fn replace(&self, name: &str, stored: &Stored) -> io::Result<()> {
        let target = self.tenants.join(name);
        self.stage(stored)?;
        if !target.is_dir() {
            sync_tree(&self.staging)?;
            fs::rename(&self.staging, &target)?;
            return sync(&self.tenants);
        }
        keep_other_files(&target, &self.staging)?;
        fs::set_permissions(&self.staging, fs::metadata(&target)?.permissions())?;
        sync_tree(&self.staging)?;
        fs::rename(&self.staging, self.incoming.join(name))?;
        sync(&self.incoming)?;
        self.remove(name)
    }

    /// Takes the tenant's folder away, durably. One that waits to replace it moves in.
    pub fn remove(&self, name: &str) -> io::Result<()> {
        let moved = fs::rename(self.tenants.join(name), &self.trash);
        self.finish().and(moved)
    }

    fn stage(&self, stored: &Stored) -> io::Result<()> {
        fs::create_dir(&self.staging)?;
        for profile in stored.profiles.keys() {
            fs::create_dir_all(self.staging.join(PROFILES).join(profile))?;
        }
        // Creating each anew catches two names that this filesystem takes for one.
        stored.all_files().try_for_each(|file| {
            File::create_new(self.staging.join(file.path_in_tenant()))?
                .write_all(file.text.as_bytes())
        })
    }

    /// Moves a waiting folder in if the old one has gone, and drops it if not.
    fn finish(&self) -> io::Result<()> {
        for waiting in fs::read_dir(&self.incoming)? {
            let waiting = waiting?;
            let target = self.tenants.join(waiting.file_name());
            if target.exists() {
                remove_tree(&self.trash)?;
                fs::rename(waiting.path(), &self.trash)?;
            } else {
                fs::rename(waiting.path(), target)?;
            }
        }
        sync(&self.tenants)?;
        remove_tree(&self.staging)?;
        remove_tree(&self.trash)
    }
}

/// Copies what a put cannot carry, such as tests and notes, except from profiles that it drops.
fn keep_other_files(old: &Path, new: &Path) -> io::Result<()> {
    copy_tree(old, new, &|name| name != PROFILES && !is_policy_file(name))?;
    for profile in fs::read_dir(new.join(PROFILES)).into_iter().flatten() {
        let profile = profile?;
        let old = old.join(PROFILES).join(profile.file_name());
        if old.is_dir() {
            copy_tree(&old, &profile.path(), &|name| !is_policy_file(name))?;
        }
    }
    Ok(())
}

/// Copies the entries of `from` that are `wanted`, each with all that is below it.
fn copy_tree(from: &Path, to: &Path, wanted: &dyn Fn(&str) -> bool) -> io::Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (name, kind) = (entry.file_name(), entry.file_type()?);
        let copy = to.join(&name);
        let name = name.to_string_lossy();
        if !wanted(&name) {
            continue;
        }
        if kind.is_dir() {
            fs::create_dir(&copy)?;
            // A misplaced policy file would break the tenant, but hidden folders are never read.
            let below: &dyn Fn(&str) -> bool =
                if name.starts_with('.') { &|_| true } else { wanted };
            copy_tree(&entry.path(), &copy, below)?;
        } else if kind.is_symlink() {
            std::os::unix::fs::symlink(fs::read_link(entry.path())?, copy)?;
        } else if kind.is_file() {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

fn sync_tree(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        match entry.file_type()? {
            kind if kind.is_dir() => sync_tree(&entry.path())?,
            kind if kind.is_file() => sync(&entry.path())?,
            _ => {}
        }
    }
    sync(folder)
}

fn sync(path: &Path) -> io::Result<()> {
    File::open(path)?.sync_all()
}

fn remove_tree(path: &Path) -> io::Result<()> {
    match fs::remove_dir_all(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result,
    }
}
