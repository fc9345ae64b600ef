//! Which files a program's options pick.

use crate::Scratch;

/// A test of one file or folder that a walk meets. Its globs have `*`, `?`, `[…]`, `{…}` and `\`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter<'a> {
    /// It holds.
    Always,
    /// It fails.
    Never,
    /// Its path does not tell, as with a size.
    Unknown,
    /// It is a folder.
    IsFolder,
    /// It is at least this many levels down.
    MinDepth(u32),
    /// Its name matches.
    Name(&'a str),
    /// Its path as the program spells it matches, where a `*` crosses `/`.
    Path(&'a str),
    /// Its path without any leading `./` matches, where only a `**` crosses `/`.
    Segments(&'a str),
    /// The test within holds in any letter case.
    AnyCase(&'a Filter<'a>),
    /// The test within fails.
    Not(&'a Filter<'a>),
    /// Both hold.
    And(&'a Filter<'a>, &'a Filter<'a>),
    /// Either holds.
    Or(&'a Filter<'a>, &'a Filter<'a>),
}

impl<'a> Filter<'a> {
    /// How many tests one filter may be made of, which bounds its depth.
    pub const MAX_TESTS: usize = 64;

    /// This and `other`.
    pub fn and(self, scratch: Scratch<'a>, other: Self) -> Self {
        match (self, other) {
            (Self::Never, _) | (_, Self::Never) => Self::Never,
            (Self::Always, only) | (only, Self::Always) => only,
            _ => Self::And(scratch.arena.alloc(self), scratch.arena.alloc(other)),
        }
    }

    /// This or `other`.
    pub fn or(self, scratch: Scratch<'a>, other: Self) -> Self {
        match (self, other) {
            (Self::Always, _) | (_, Self::Always) => Self::Always,
            (Self::Never, only) | (only, Self::Never) => only,
            _ => Self::Or(scratch.arena.alloc(self), scratch.arena.alloc(other)),
        }
    }

    /// Its opposite.
    pub fn negated(self, scratch: Scratch<'a>) -> Self {
        match self {
            Self::Always => Self::Never,
            Self::Never => Self::Always,
            Self::Not(within) => *within,
            _ => Self::Not(scratch.arena.alloc(self)),
        }
    }

    /// The same in any letter case.
    pub fn in_any_case(self, scratch: Scratch<'a>) -> Self {
        Self::AnyCase(scratch.arena.alloc(self))
    }

    /// The test of a glob in a `.gitignore`, or in ripgrep's `--glob`.
    pub fn of_ignore_glob(scratch: Scratch<'a>, glob: &'a str) -> Self {
        if let Some(folder) = glob.strip_suffix('/') {
            let test = Self::of_ignore_glob(scratch, folder.trim_end_matches('/'));
            return test.and(scratch, Self::IsFolder);
        }
        match glob.strip_prefix("**/").unwrap_or(glob) {
            name if !name.contains('/') => Self::Name(name),
            _ => Self::Segments(glob.trim_start_matches('/')),
        }
    }
}
