//! Reads a shell line into the commands that it runs and the files that it touches. It knows no policy.

mod lexer;
pub mod parser;
pub mod syntax;
