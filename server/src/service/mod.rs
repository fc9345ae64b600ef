//! All that callgate does around the engine. It knows no transport: a front converts a request to
//! plain types, calls [`Service`] within a [`Job`], and converts what comes back.
//!
//! Each module uses only those before it, which a test checks:
//!
//! ```text
//! error, limits, call     how a request fails, how large it may be, and a call to decide
//! watch, metrics          following files; counting
//! masking                 finding credentials in text
//! quota, job              a tenant's part of this replica; where a request's work is done
//! tenants                 policy files → a catalog of policies
//! callers, intake         who may call, and how much they may have on its way
//! audit, sessions         the audit log; where sessions are kept
//! inbox                   asks that wait for a reviewer
//! reload                  the catalog in force, as files and admin calls change it
//! decide                  the one function that decides a call
//! offline                 that function, for a command that has no server
//! api                     every operation of the server
//! ```

mod api;
pub mod audit;
mod call;
pub mod callers;
mod decide;
mod error;
pub mod inbox;
mod intake;
mod job;
pub mod limits;
mod masking;
pub mod metrics;
mod offline;
mod quota;
mod reload;
pub mod sessions;
pub mod tenants;
mod watch;

pub use api::{DeleteTenant, PutTenant, Service, SessionRef, TenantReport, UploadedFile};
pub use call::{Call, CallContext, CallReply};
pub use error::{Error, ErrorKind};
pub use intake::Upload;
pub use job::Job;
pub use offline::{Offline, inspect, survey};
pub use quota::cores;
pub use reload::LiveCatalog;
