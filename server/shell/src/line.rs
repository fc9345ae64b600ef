//! What there is to read.

/// What a shell tool is given.
#[derive(Clone, Copy, Debug)]
pub enum Line<'a> {
    /// Text for a shell to read.
    Text(&'a str),
    /// The words of one command, which no shell reads.
    Words(&'a [&'a str]),
}
