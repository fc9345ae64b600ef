//! The HTTP front: every RPC as JSON, in the shape of the Connect protocol, and the console.
//!
//! It reads and writes JSON around the gRPC front's handlers, so the two cannot differ.
//!
//! ```text
//! origins     which web pages may call
//! console     the files of the page
//! reply       a reply, a stream or an error as Connect has them
//! request     a request's headers and body
//! rpc         one RPC, from its key to its reply
//! ```

pub mod console;
mod origins;
mod reply;
mod request;
mod rpc;

pub use origins::Origins;
pub use reply::refusal;
pub use rpc::answer;
