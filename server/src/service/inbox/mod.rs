//! The inbox: asks that wait for a reviewer, the agents that wait for them, and those who watch.
//!
//! Each module uses only those before it:
//!
//! ```text
//! args, ask               the limits; an ask, and what can become of it
//! input, show             a call as a reviewer sees it: masked, and cut to size
//! feed                    hands changes to this replica's listeners
//! memory, shared          asks in this process, or in a store that replicas share
//! follow                  brings a shared store's changes to the feeds
//! store                   either of the two
//! asks                    how asks enter and leave
//! listen                  waiting for an answer, and watching
//! ```

mod args;
mod ask;
mod asks;
mod feed;
mod follow;
mod input;
mod listen;
mod memory;
mod shared;
mod show;
mod store;

pub use args::Args;
pub use ask::{Ask, AskStep, Change, Ending, Page};
pub use asks::{Inbox, Review};
pub use listen::{Permit, Update, Watch};
