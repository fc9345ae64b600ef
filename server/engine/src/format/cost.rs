//! What reading charges to a policy's budget. A step is about a nanosecond, or a byte allocated.

/// For each byte of a file, and for each byte of text that is copied from it.
pub const BYTE: usize = 4;
/// For each key, text, list and table. An alias pays again for all that it repeats.
pub const NODE: usize = 144;
/// For each word in a settings file, where it may become a field or an option of a row.
pub const WORD: usize = 384;
/// For each rule, besides its text.
pub const RULE: usize = 400;
/// For each of a rule's patterns, besides its text.
pub const PATTERN: usize = 64;
/// For mending one pasted character.
pub const EDIT: usize = 64;
/// For reporting one problem, or looking for the word that another is a slip for.
pub const PROBLEM: usize = 2000;
