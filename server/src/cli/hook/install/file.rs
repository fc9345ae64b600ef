//! Reads and replaces a settings file, which may be a link into the user's dotfiles.

use std::fs::{self, Metadata, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, ensure};

/// The file's text, or `None` if it is not there.
pub fn read(path: &Path) -> anyhow::Result<Option<String>> {
    let Some(metadata) = metadata(path)? else { return Ok(None) };
    ensure!(metadata.is_file(), "it is not a regular file");
    let text = String::from_utf8(fs::read(path)?).ok().context("it is not UTF-8 text")?;
    Ok(Some(text))
}

/// Replaces the file in one step, so that an agent never reads half of it. It keeps its mode, its
/// owner and any link to it.
pub fn write(path: &Path, text: &str) -> anyhow::Result<()> {
    let old = writable(path)?;
    let path = behind_links(path)?;
    let folder = path.parent().context("it is not a file")?;
    fs::create_dir_all(folder).context("its folder cannot be made")?;

    let mode = old.as_ref().map_or(0o666, MetadataExt::mode);
    let new =
        tempfile::Builder::new().permissions(Permissions::from_mode(mode)).tempfile_in(folder);
    let mut new = new.context("its folder cannot be written to")?;
    if let Some(old) = old {
        fchown(&new, Some(old.uid()), Some(old.gid())).context("it has another owner")?;
        // The umask took part of the mode away.
        new.as_file().set_permissions(old.permissions())?;
    }
    new.write_all(text.as_bytes())?;
    new.as_file().sync_all()?;
    new.persist(&path).map_err(|failed| failed.error)?;
    Ok(())
}

pub fn remove(path: &Path) -> anyhow::Result<()> {
    writable(path)?;
    Ok(fs::remove_file(path)?)
}

/// What is known of a file that may be changed. Renaming over it would ignore its mode.
fn writable(path: &Path) -> anyhow::Result<Option<Metadata>> {
    let metadata = metadata(path)?;
    let is_read_only = metadata.as_ref().is_some_and(|file| file.permissions().readonly());
    ensure!(!is_read_only, "it is read-only; make it writable, or see --print-config");
    Ok(metadata)
}

fn metadata(path: &Path) -> io::Result<Option<Metadata>> {
    match fs::metadata(path) {
        Ok(metadata) => Ok(Some(metadata)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// Where a path leads, even if nothing is there yet. `metadata` has refused a loop.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path::absolute(path)?;
    while path.is_symlink() {
        let destination = fs::read_link(&path)?;
        path.pop();
        path.push(destination);
    }
    Ok(path)
}
