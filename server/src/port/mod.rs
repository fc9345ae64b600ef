//! The server's one port, which both fronts share.
//!
//! ```text
//! stream, listener    a connection's bytes; where connections come from
//! fronts              which front answers a request
//! connection          TLS, then HTTP/1.1 or HTTP/2, with their limits
//! server              accepting and draining
//! ```

mod connection;
mod fronts;
mod listener;
mod server;
mod stream;

pub use fronts::Fronts;
pub use listener::{Address, Listener};
pub use server::Server;
