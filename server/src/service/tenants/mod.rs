//! Policies on disk, and the tenants that they describe.
//!
//! ```text
//! folder → files → tenant → catalog      read, compile and gather
//! writer                                 replace a tenant's folder
//! inventory, dropped, dropped_programs   what a change loses by accident, or drops on purpose
//! ```

mod catalog;
mod dropped;
mod dropped_programs;
mod files;
mod findings;
mod folder;
mod inventory;
mod tenant;
mod writer;

use std::fmt;
use std::path::Path;

use callgate_engine::Policy;
use callgate_engine::format::Diagnostic;

pub use catalog::{Catalog, Edits};
pub use dropped::dropped_denies;
pub use files::{PolicyFile, TenantFiles};
pub use findings::findings;
pub use folder::{PROFILES, PolicyFolder, TENANTS, check_name, is_test_file};
pub use tenant::{LoadState, Tenant};
pub use writer::FolderWriter;

use super::error::{Error, ErrorKind};

/// Why a tenant and profile have no policy.
#[derive(Debug, thiserror::Error)]
pub enum NoPolicy {
    /// There is no such tenant.
    #[error("tenant: there is no tenant {0:?}")]
    UnknownTenant(String),
    /// The tenant has no such profile.
    #[error("profile: there is no profile {0:?}")]
    UnknownProfile(String),
    /// The files do not load. [`PolicyFolder::source`] has the text that a diagnostic points into.
    #[error("{}", Faults(.0))]
    Broken(Vec<Diagnostic>),
}

impl From<NoPolicy> for Error {
    fn from(error: NoPolicy) -> Self {
        match error {
            NoPolicy::UnknownTenant(_) | NoPolicy::UnknownProfile(_) => {
                Self::new(ErrorKind::NotFound, error)
            }
            NoPolicy::Broken(_) => {
                let message = format!("the policy does not load: {error}");
                Self::new(ErrorKind::FailedPrecondition, message)
            }
        }
    }
}

/// Loads one policy, reading no other tenant's files. With no path, the built-in defaults apply.
pub fn load(path: Option<&Path>, tenant: &str, profile: &str) -> Result<Policy, NoPolicy> {
    let catalog = match path {
        Some(path) => Catalog::load_one(&PolicyFolder::new(path), tenant, profile),
        None => Catalog::default(),
    };
    catalog.policy(tenant, profile).cloned()
}

/// Shows diagnostics on one line, each with its place and its likely fix.
pub struct Faults<'a>(pub &'a [Diagnostic]);

impl fmt::Display for Faults<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The line has to fit in an error's message.
        const SHOWN: usize = 3;
        for (index, fault) in self.0.iter().take(SHOWN).enumerate() {
            write!(out, "{}{}", if index == 0 { "" } else { " | " }, fault.file)?;
            if let Some((line, column)) = fault.position {
                write!(out, ":{line}:{column}")?;
            }
            write!(out, ": {:.200}", fault.message)?;
            if let Some(help) = &fault.help {
                write!(out, "; {help:.200}")?;
            }
        }
        match self.0.len().saturating_sub(SHOWN) {
            0 => Ok(()),
            more => write!(out, " | and {more} more"),
        }
    }
}
