//! Follows files as they change: policies, keys and certificates.
//!
//! It polls, since change events do not cross network mounts, miss the swap of a symlink, and can
//! run out. A poll is one `stat` for each file and folder, less those that events are sure to cover.

mod files;
#[cfg_attr(not(target_os = "linux"), path = "no_notices.rs")]
mod notices;
mod poller;
mod stamp;
mod sweep;

pub use files::follow_files;
pub use poller::Poller;
pub use stamp::Stamp;
pub use sweep::Sweep;
