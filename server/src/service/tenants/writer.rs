//! Replaces and removes a tenant's folder, so that a crash leaves all of the old or all of the new.
//!
//! Network filesystems cannot swap two folders in one step. So the new folder waits, complete, in
//! [`INCOMING`], where readers find it for as long as the tenant's own is missing.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::folder::{INCOMING, PROFILES, RECEIPT, TENANTS, is_hidden, is_policy_file, list};
use super::{PolicyFolder, TenantFiles};

/// The sole right to write, among all replicas that share the folder.
pub struct FolderWriter {
    tenants: PathBuf,
    incoming: PathBuf,
    staging: PathBuf,
    trash: PathBuf,
    _lock: File,
}

impl FolderWriter {
    /// Waits for other writers, then tidies up after any that crashed.
    pub fn lock(folder: &PolicyFolder) -> io::Result<Self> {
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

    /// Completes or undoes a put that a crash cut short, and readies a new, empty folder for puts.
    pub fn recover(folder: &PolicyFolder) -> io::Result<()> {
        let count = |path: &Path| fs::read_dir(path).map(Iterator::count).ok();
        let is_new = count(folder.path()) == Some(0);
        if is_new {
            tracing::warn!("the policy folder is empty, so only the built-in defaults apply");
        }
        let is_unfinished = count(&folder.path().join(INCOMING)) > Some(0);
        if is_new || is_unfinished { Self::lock(folder).map(drop) } else { Ok(()) }
    }

    /// Makes `stored` the tenant's policy files, durably. A failure leaves nothing behind.
    pub fn replace(&self, name: &str, stored: &TenantFiles) -> io::Result<()> {
        let replaced = self.stage_and_swap(name, stored);
        if replaced.is_err()
            && let Err(error) = self.finish()
        {
            tracing::warn!(%error, "cannot tidy up after a put that failed");
        }
        replaced
    }

    fn stage_and_swap(&self, name: &str, stored: &TenantFiles) -> io::Result<()> {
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

    fn stage(&self, stored: &TenantFiles) -> io::Result<()> {
        fs::create_dir(&self.staging)?;
        for profile in stored.profiles.keys() {
            fs::create_dir_all(self.staging.join(PROFILES).join(profile))?;
        }
        fs::write(self.staging.join(RECEIPT), serde_json::to_vec(&stored.receipt)?)?;
        // Creating each anew catches two names that this filesystem takes for one.
        stored.all_files().try_for_each(|file| {
            File::create_new(self.staging.join(file.path_in_tenant()))?
                .write_all(file.text.as_bytes())
        })
    }

    /// Moves a waiting folder in if the old one has gone, and drops it if not.
    fn finish(&self) -> io::Result<()> {
        // First, since on a full disk the other steps may need its room.
        remove_tree(&self.staging)?;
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
        remove_tree(&self.trash)
    }
}

/// Copies what a put cannot carry: tests, notes, and profiles that have no policy file. A profile
/// whose policy files the put leaves out is dropped whole.
fn keep_other_files(old: &Path, new: &Path) -> io::Result<()> {
    copy_tree(old, new, &|name| name == PROFILES || name == RECEIPT, false)?;
    let (old, new) = (old.join(PROFILES), new.join(PROFILES));
    if !old.is_dir() {
        return Ok(());
    }
    let profiles = list(&old)?.folders;
    copy_tree(&old, &new, &|name| profiles.contains(name), false)?;
    for profile in &profiles {
        let (old, new) = (old.join(profile), new.join(profile));
        if new.is_dir() || list(&old)?.policy_files.is_empty() {
            copy_tree(&old, &new, &|_| false, false)?;
        }
    }
    Ok(())
}

/// Copies a folder, but for its `skipped` entries. Policy files are copied only below a `hidden`
/// folder, which is never read: elsewhere the put replaces them, or they would break the tenant.
fn copy_tree(
    from: &Path,
    to: &Path,
    skipped: &dyn Fn(&str) -> bool,
    hidden: bool,
) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (name, kind) = (entry.file_name(), entry.file_type()?);
        let copy = to.join(&name);
        let name = name.to_string_lossy();
        if skipped(&name) || (!hidden && !kind.is_dir() && is_policy_file(&name)) {
            continue;
        }
        if kind.is_dir() {
            copy_tree(&entry.path(), &copy, &|_| false, hidden || is_hidden(&name))?;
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
        // A staged folder takes the permissions of the one that it is to replace.
        Err(error) if error.kind() == ErrorKind::PermissionDenied && !path.is_symlink() => {
            fs::set_permissions(path, fs::Permissions::from_mode(0o700))?;
            fs::remove_dir_all(path)
        }
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result,
    }
}
