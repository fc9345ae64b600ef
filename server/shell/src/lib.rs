//! Reads a shell line into the commands that it runs and the files that it touches. It knows no policy.

pub mod parser;
pub mod syntax;
