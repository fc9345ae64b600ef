//! The files of the baseline or of one tenant, before they are compiled.

use std::collections::BTreeMap;

use callgate_engine::format::Diagnostic;
use sha2::{Digest, Sha256};

use super::folder::{PROFILES, TENANTS, check_name, is_policy_file};
use super::inventory::PutReceipt;
use crate::service::watch::Stamp;

/// The most text that the baseline, or one tenant with its profiles, may hold.
const MAX_BYTES: u64 = 4 << 20;
/// The most files that either may hold.
const MAX_FILES: usize = 1000;

/// One policy or settings file.
#[derive(Clone, Debug)]
pub struct PolicyFile {
    /// Its path within the policy folder, as diagnostics and rules name it.
    pub name: String,
    /// Its text.
    pub text: String,
}

impl PolicyFile {
    /// The path of a tenant's file within that tenant's folder.
    pub fn path_in_tenant(&self) -> &str {
        self.name.splitn(3, '/').last().unwrap_or(&self.name)
    }
}

/// The files of the baseline or of one tenant, each list in order of name.
#[derive(Debug, Default)]
pub struct TenantFiles {
    /// The files of its own layer.
    pub files: Vec<PolicyFile>,
    /// The files of each profile.
    pub profiles: BTreeMap<String, Vec<PolicyFile>>,
    /// What could not be read, or lies where no policy may.
    pub errors: Vec<Diagnostic>,
    /// Its one error is that the policy folder has neither a policy file nor `tenants/`.
    pub is_vacant: bool,
    /// What the last put left, if there was one.
    pub(super) receipt: Option<PutReceipt>,
    pub(super) stamp: Stamp,
    admitted_files: usize,
    admitted_bytes: u64,
}

impl TenantFiles {
    /// A tenant's files as they would be read back, given `(path within its folder, text)` pairs.
    pub fn from_upload(tenant: &str, mut upload: Vec<(String, String)>) -> Self {
        let mut stored = Self::default();
        upload.sort();
        for (path, text) in upload {
            let file = PolicyFile { name: format!("{TENANTS}/{tenant}/{path}"), text };
            if let Err(error) = stored.add_upload(&path, file) {
                stored.errors.push(error);
                break;
            }
        }
        stored.receipt = Some(PutReceipt::new(&stored));
        stored
    }

    fn add_upload(&mut self, path: &str, file: PolicyFile) -> Result<(), Diagnostic> {
        let refuse = |problem: &str| Diagnostic::new(&file.name, problem);
        self.admit(&file.name, file.text.len() as u64)?;
        let (files, name) = match Vec::from_iter(path.split('/')).as_slice() {
            [name] => (&mut self.files, *name),
            [PROFILES, profile, name] => {
                check_name(profile).map_err(refuse)?;
                (self.profiles.entry((*profile).into()).or_default(), *name)
            }
            _ => return Err(refuse("a path is NAME or profiles/PROFILE/NAME")),
        };
        check_name(name).map_err(refuse)?;
        if !is_policy_file(name) {
            return Err(refuse(
                "a policy file ends in .json, .jsonc, .yaml or .yml, and is no test",
            ));
        }
        if files.last().is_some_and(|last| last.name == file.name) {
            return Err(refuse("the path is given twice"));
        }
        files.push(file);
        Ok(())
    }

    /// Its own files, then those of its profiles.
    pub fn all_files(&self) -> impl Iterator<Item = &PolicyFile> {
        self.files.iter().chain(self.profiles.values().flatten())
    }

    /// The files of each profile, after its own under the empty name.
    pub fn layers(&self) -> impl Iterator<Item = (&str, &[PolicyFile])> {
        let profiles = self.profiles.iter().map(|(name, files)| (name.as_str(), files.as_slice()));
        [("", self.files.as_slice())].into_iter().chain(profiles)
    }

    /// A hash of all that was read.
    pub fn revision(&self) -> String {
        let files = self.all_files().flat_map(|file| [&file.name, &file.text]);
        let errors = self.errors.iter().flat_map(|error| [&error.file, &error.message]);
        let mut hash = Sha256::new();
        for part in files.chain(self.profiles.keys()).chain(errors) {
            hash.update((part.len() as u64).to_le_bytes());
            hash.update(part);
        }
        hex::encode(hash.finalize().split_at(12).0)
    }

    /// Counts a file against the size limits, before it is read.
    pub(super) fn admit(&mut self, name: &str, bytes: u64) -> Result<(), Diagnostic> {
        self.admitted_files += 1;
        self.admitted_bytes += bytes;
        if self.admitted_files > MAX_FILES || self.admitted_bytes > MAX_BYTES {
            let limit = format!("{} MiB in {MAX_FILES} files", MAX_BYTES >> 20);
            return Err(Diagnostic::new(name, format!("the policy is over its limit of {limit}")));
        }
        Ok(())
    }
}
