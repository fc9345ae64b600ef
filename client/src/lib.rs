//! A client for callgate that fails closed: no error and no unknown verdict ever becomes an allow.
//!
//! ```no_run
//! use callgate_client::{Call, Client, Outcome, json};
//!
//! # async fn demo() -> Result<(), callgate_client::Error> {
//! let client = Client::new("http://127.0.0.1:50051")?;
//! let session = client.session("chat-1").workspace("/ws");
//!
//! let call = Call::new("bash", json!({"command": "git status"}));
//! match session.run(&call, || async { "the tool's output" }).await? {
//!     Outcome::Ran(output, _) => println!("{output}"),
//!     Outcome::Ask(decision) | Outcome::Deny(decision) => println!("{}", decision.reason),
//! }
//! # Ok(())
//! # }
//! ```

mod builder;
mod client;
mod decision;
mod disk;
mod error;
mod review;
mod session;

pub use builder::Builder;
pub use callgate_proto::v1::{self, Cause, Mode, Principal};
pub use client::{Bearer, Client, Transport};
pub use decision::{Decision, Outcome, Verdict};
pub use disk::look;
pub use error::Error;
pub use serde_json::json;
pub use session::{Breadth, Call, Session};
pub use tonic::Code;
