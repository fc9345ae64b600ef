//! Policies on disk, and the tenants that they describe.
//!
//! ```text
//! folder → stored → tenant → catalog     read, compile and gather: all that a command needs
//! watch, writer → live                   a server's catalog, swapped whole when files change
//! inventory, dropped                     what a change loses by accident, or drops on purpose
//! ```

mod catalog;
mod dropped;
mod findings;
mod folder;
mod inventory;
mod live;
mod quota;
mod stored;
mod tenant;
mod watch;
mod writer;

use std::num::NonZero;
use std::path::Path;
use std::sync::LazyLock;
use std::{fmt, thread};

use callgate_engine::Policy;
use callgate_engine::format::Diagnostic;

pub use catalog::Catalog;
pub use findings::findings;
pub use folder::{Folder, check_name, is_test_file};
pub use live::{Live, Refusal};
pub use quota::TenantQuota;
pub use stored::{File, Stored};
pub use tenant::{LoadState, Tenant};

/// The stack of a thread that runs the engine, which recurses as deep as its nesting limit.
pub const ENGINE_STACK_BYTES: usize = 8 << 20;

/// Why a tenant and profile have no policy.
#[derive(Debug, thiserror::Error)]
pub enum NoPolicy {
    /// There is no such tenant.
    #[error("tenant: there is no tenant {0:?}")]
    UnknownTenant(String),
    /// The tenant has no such profile.
    #[error("profile: there is no profile {0:?}")]
    UnknownProfile(String),
    /// The files do not load. [`Folder::source`] has the text that a diagnostic points into.
    #[error("{}", Faults(.0))]
    Broken(Vec<Diagnostic>),
}

/// How many threads can run at once.
pub fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
    *CORES
}

/// Loads one policy, reading no other tenant's files. With no path, the built-in defaults apply.
pub fn load(path: Option<&Path>, tenant: &str, profile: &str) -> Result<Policy, NoPolicy> {
    let catalog = match path {
        Some(path) => Catalog::load_one(&Folder::new(path), tenant, profile),
        None => Catalog::default(),
    };
    catalog.policy(tenant, profile).cloned()
}

/// Shows diagnostics on one line, each with its place and its likely fix.
pub struct Faults<'a>(pub &'a [Diagnostic]);

impl fmt::Display for Faults<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The line has to fit in a gRPC status.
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
