//! The flags of `serve` that are about the inbox.

use std::time::Duration;

use crate::service::error::Error;
use crate::service::sessions::{count, duration};

/// How long asks wait for a reviewer, and how many may.
#[derive(Clone, Copy, clap::Args)]
#[group(id = "inbox")]
#[command(next_help_heading = "Inbox")]
pub struct Args {
    /// How long an ask waits for a reviewer, up to --session-idle
    #[arg(long, env = "CALLGATE_ASK_TTL", value_name = "DURATION")]
    #[arg(default_value = "1h", value_parser = duration)]
    pub(super) ask_ttl: Duration,

    /// The most asks in one tenant's inbox
    #[arg(long, env = "CALLGATE_MAX_ASKS", value_name = "N", value_parser = count())]
    #[arg(default_value_t = 20_000)]
    pub(super) max_asks: usize,

    /// The most memory that one tenant's inbox may take
    #[arg(long, env = "CALLGATE_MAX_ASKS_MIB", value_name = "MIB", value_parser = count())]
    #[arg(default_value_t = 128)]
    max_asks_mib: usize,

    /// The most AwaitAnswer calls that one tenant may have open on this replica
    #[arg(long, env = "CALLGATE_MAX_WAITERS", value_name = "N", value_parser = count())]
    #[arg(default_value_t = 20_000)]
    pub(super) max_waiters: usize,

    /// The most WatchAsks streams that one tenant may have open on this replica
    #[arg(long, env = "CALLGATE_MAX_WATCHERS", value_name = "N", value_parser = count())]
    #[arg(default_value_t = 100)]
    pub(super) max_watchers: usize,
}

impl Args {
    pub(super) fn max_bytes(&self) -> usize {
        self.max_asks_mib.saturating_mul(1 << 20)
    }

    pub(super) fn too_many_asks(&self) -> Error {
        let limit = self.max_asks;
        Error::exhausted(format!("the tenant's inbox is at its limit of {limit} asks; answer some"))
    }

    pub(super) fn too_many_bytes(&self) -> Error {
        let limit = self.max_asks_mib;
        Error::exhausted(format!(
            "the tenant's inbox would pass its limit of {limit} MiB; answer some asks"
        ))
    }
}
