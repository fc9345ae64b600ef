//! What is sent: calls, rules, and the traffic made from them.

pub mod calls;
pub mod rules;
pub mod traffic;
