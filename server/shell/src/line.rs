//! What there is to read.

use callgate_model::Dialect;

/// What a shell tool is given.
#[derive(Clone, Copy, Debug)]
pub enum Line<'a> {
    /// Text for a user's own shell to read, which may be bash or zsh.
    Text(&'a str),
    /// Text for a shell of this dialect.
    In(Dialect, &'a str),
    /// The words of one command, which no shell reads.
    Words(&'a [&'a str]),
}
