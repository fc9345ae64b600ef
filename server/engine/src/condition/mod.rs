//! What a rule asks of a call.

pub mod values;
