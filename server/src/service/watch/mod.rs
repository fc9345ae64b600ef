//! Follows files as they change: policies, keys and certificates.
//!
//! It polls, since change events do not cross network mounts and run out with many tenants. A poll
//! is one `stat` for each file and folder.

mod files;
mod poller;
mod stamp;

pub use files::follow_files;
pub use poller::Poller;
pub use stamp::Stamp;
