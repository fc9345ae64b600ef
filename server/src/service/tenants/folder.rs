//! Reads a policy file or folder.
//!
//! ```text
//! FILE                                   the baseline
//! tenants/NAME/FILE                      a tenant
//! tenants/NAME/profiles/PROFILE/FILE     a profile
//! ```

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use callgate_engine::format::Diagnostic;

use super::inventory::PutReceipt;
use super::{PolicyFile, TenantFiles};

/// The folder of tenants, in the baseline's.
pub const TENANTS: &str = "tenants";
/// The folder of profiles, in a tenant's.
pub const PROFILES: &str = "profiles";
/// Holds a tenant's new folder for the moment in which a put has moved the old one aside.
pub(super) const INCOMING: &str = "tenants/.incoming";
/// The file in a tenant's folder that holds its [`PutReceipt`].
pub(super) const RECEIPT: &str = ".put";

/// How deep to look for misplaced files. Symlinks can make a folder endless.
const MAX_DEPTH: usize = 8;

/// What `--policies` names: a folder, or one file that is the whole baseline.
#[derive(Clone, Debug)]
pub struct PolicyFolder {
    root: PathBuf,
}

impl PolicyFolder {
    /// Nothing is read yet.
    pub fn new(path: &Path) -> Self {
        Self { root: path.into() }
    }

    /// The path as given.
    pub fn path(&self) -> &Path {
        &self.root
    }

    /// The text of the file that a diagnostic or a rule names.
    pub fn source(&self, file: &str) -> Option<String> {
        let path = if self.root.is_dir() { &self.root.join(file) } else { &self.root };
        path.is_file().then(|| fs::read_to_string(path).ok())?
    }

    /// Reads the baseline's files.
    pub fn baseline(&self) -> TenantFiles {
        self.baseline_and_names().0
    }

    /// Reads the baseline's files and the tenants' names.
    pub fn baseline_and_names(&self) -> (TenantFiles, BTreeSet<String>) {
        let mut reader = FolderReader::default();
        reader.baseline(&self.root);
        let names =
            [TENANTS, INCOMING].map(|place| reader.subfolders(&self.root.join(place), place));
        (reader.stored, names.into_iter().flatten().flatten().collect())
    }

    /// Reads a tenant's files, if there is such a tenant.
    pub fn tenant(&self, name: &str) -> Option<TenantFiles> {
        check_name(name).ok()?;
        let mut attempts = 0;
        loop {
            let places = [TENANTS, INCOMING, TENANTS].into_iter();
            let path =
                places.map(|place| self.root.join(place).join(name)).find(|at| at.is_dir())?;
            let mut reader = FolderReader::default();
            reader.tenant(&path, &format!("{TENANTS}/{name}"));
            attempts += 1;
            // A folder that was swapped meanwhile may have given some files of each version.
            if attempts == 3 || reader.stored.stamp.is_current() {
                return Some(reader.stored);
            }
        }
    }
}

/// Whether a file of this name holds policy tests, which the loader skips.
pub fn is_test_file(name: &str) -> bool {
    name.ends_with(".test.yaml") || name.ends_with(".test.yml")
}

/// Whether the loader reads a file of this name.
pub(super) fn is_policy_file(name: &str) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default();
    ["json", "jsonc", "yaml", "yml"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        && !is_hidden(name)
        && !is_test_file(name)
}

/// The root of a freshly made volume has a `lost+found` that only root may list.
pub(super) fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name == "lost+found"
}

/// Checks that a tenant's, profile's or file's name is one visible entry of its folder.
pub fn check_name(name: &str) -> Result<(), &'static str> {
    if name.is_empty() || name.len() > 200 {
        Err("a name has 1 to 200 bytes")
    } else if is_hidden(name) {
        Err("a name cannot start with a dot, or be lost+found")
    } else if name.contains(|c: char| c == '/' || c == '\\' || c.is_control()) {
        Err("a name cannot hold a slash, a backslash or a control character")
    } else {
        Ok(())
    }
}

/// The visible entries of one folder.
#[derive(Default)]
pub(super) struct Listing {
    pub policy_files: BTreeSet<String>,
    pub folders: BTreeSet<String>,
}

/// Fills in one [`TenantFiles`]. Each `shown` is a path within the policy folder.
#[derive(Default)]
struct FolderReader {
    stored: TenantFiles,
}

impl FolderReader {
    fn baseline(&mut self, root: &Path) -> Option<()> {
        if root.is_dir() {
            self.stored.files = self.layer(root, "", Some(TENANTS))?;
            self.refuse_vacant(root);
        } else {
            let name = root.file_name().filter(|_| root.exists()).unwrap_or(root.as_os_str());
            self.stored.files = vec![self.file(root, name.to_string_lossy().into_owned())?];
        }
        Some(())
    }

    fn tenant(&mut self, path: &Path, shown: &str) -> Option<()> {
        self.stored.files = self.layer(path, shown, Some(PROFILES))?;
        self.stored.receipt = read_receipt(&path.join(RECEIPT));
        let (path, shown) = (path.join(PROFILES), join(shown, PROFILES));
        if path.is_symlink() || path.exists() {
            for profile in self.subfolders(&path, &shown)? {
                let files = self.layer(&path.join(&profile), &join(&shown, &profile), None)?;
                self.stored.profiles.insert(profile, files);
            }
        }
        Some(())
    }

    /// Reads a folder's policy files. Its only subfolder that may hold any is `nested`.
    fn layer(&mut self, path: &Path, shown: &str, nested: Option<&str>) -> Option<Vec<PolicyFile>> {
        let listing = self.list(path, shown)?;
        for folder in listing.folders.iter().filter(|folder| Some(folder.as_str()) != nested) {
            self.expect_no_policies(&path.join(folder), &join(shown, folder), MAX_DEPTH)?;
        }
        let files = listing.policy_files.iter();
        files.map(|name| self.file(&path.join(name), join(shown, name))).collect()
    }

    /// Names the subfolders of a folder that may be missing, and may hold no policy file itself.
    fn subfolders(&mut self, path: &Path, shown: &str) -> Option<BTreeSet<String>> {
        let absent = [ErrorKind::NotFound, ErrorKind::NotADirectory];
        if self.stored.stamp.note(path).is_err_and(|error| absent.contains(&error.kind())) {
            return Some(BTreeSet::new());
        }
        let listing = self.list(path, shown)?;
        self.refuse_misplaced(&listing, shown);
        Some(listing.folders)
    }

    fn expect_no_policies(&mut self, path: &Path, shown: &str, depth: usize) -> Option<()> {
        let listing = self.list(path, shown)?;
        self.refuse_misplaced(&listing, shown);
        for folder in &listing.folders {
            if depth > 0 && self.stored.errors.is_empty() {
                self.expect_no_policies(&path.join(folder), &join(shown, folder), depth - 1)?;
            }
        }
        Some(())
    }

    /// Files that were lost or renamed must not pass for a choice of the built-in defaults.
    fn refuse_vacant(&mut self, root: &Path) {
        let TenantFiles { files, errors, is_vacant, .. } = &mut self.stored;
        *is_vacant = files.is_empty() && errors.is_empty() && !root.join(TENANTS).is_dir();
        if *is_vacant {
            let help = Some("`callgate init` writes a starter policy".into());
            errors
                .push(Diagnostic { help, ..Diagnostic::new(".", "there is no policy file here") });
        }
    }

    fn refuse_misplaced(&mut self, listing: &Listing, shown: &str) {
        let help = "move it to the top of the policy folder, to tenants/NAME/ or to \
                    tenants/NAME/profiles/PROFILE/";
        self.stored.errors.extend(listing.policy_files.iter().map(|name| Diagnostic {
            help: Some(help.into()),
            ..Diagnostic::new(&join(shown, name), "a policy file here would apply to nobody")
        }));
    }

    fn list(&mut self, path: &Path, shown: &str) -> Option<Listing> {
        let listing = self.stored.stamp.note(path).and_then(|_| list(path));
        self.report(listing, path, if shown.is_empty() { "." } else { shown })
    }

    fn file(&mut self, path: &Path, name: String) -> Option<PolicyFile> {
        let metadata = self.stored.stamp.note(path).and_then(|metadata| {
            // Reading a pipe or a device might never end.
            metadata.is_file().then_some(metadata).ok_or(io::Error::other("not a regular file"))
        });
        let bytes = self.report(metadata, path, &name)?.len();
        self.stored.admit(&name, bytes).map_err(|error| self.stored.errors.push(error)).ok()?;
        let text = self.report(fs::read_to_string(path), path, &name)?;
        Some(PolicyFile { name, text })
    }

    fn report<T>(&mut self, result: io::Result<T>, path: &Path, shown: &str) -> Option<T> {
        if let Err(error) = &result {
            self.stored.stamp.note_failure(path);
            self.stored.errors.push(Diagnostic::new(shown, format!("cannot be read: {error}")));
        }
        result.ok()
    }
}

/// Without a receipt that can be read, what is missing counts as lost, which is the safe side.
fn read_receipt(path: &Path) -> Option<PutReceipt> {
    if !path.is_file() {
        return None;
    }
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

pub(super) fn list(path: &Path) -> io::Result<Listing> {
    let mut listing = Listing::default();
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let kind = entry.file_type()?;
        if is_hidden(&name) {
            continue;
        }
        if kind.is_dir() || (kind.is_symlink() && entry.path().is_dir()) {
            listing.folders.insert(name);
        } else if is_policy_file(&name) {
            listing.policy_files.insert(name);
        }
    }
    Ok(listing)
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { format!("{folder}/{name}") }
}
