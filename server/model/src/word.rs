//! One word of a command.

use crate::Text;

/// One word of a command, after expansion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Word<'a> {
    /// With quotes removed.
    pub text: Text<'a>,
    /// As typed. Empty for all but the first of the words that one typed word stands for.
    pub typed: Text<'a>,
    /// What the gaps in `text` could be.
    pub unknown: Unknown,
    /// It stands for the names of files.
    pub is_glob: bool,
    /// Some of it comes from the network.
    pub is_download: bool,
    /// Nobody typed it here: `xargs` adds it from its input.
    pub is_from_input: bool,
    /// Some of it comes from a variable whose name says that it is secret.
    pub is_secret: bool,
    /// It is made from a path that another command of its line found.
    pub found: Option<Found>,
}

/// Where a path that `find` or its like printed comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Found {
    /// The first of the line's finders that may have printed it.
    pub first: u8,
    /// The last of those. It may come from any in between.
    pub last: u8,
    /// The paths have passed through a command that may have dropped some.
    pub is_filtered: bool,
}

impl Found {
    /// Where a path comes from that may come from either.
    pub fn either(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        let (Some(one), Some(other)) = (one, other) else { return one.or(other) };
        Some(Self {
            first: one.first.min(other.first),
            last: one.last.max(other.last),
            is_filtered: one.is_filtered || one != other,
        })
    }
}

/// What the unknown parts of a word could be, narrowest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unknown {
    /// It has none.
    #[default]
    Nothing,
    /// Digits.
    Number,
    /// One word that is not a flag.
    Name,
    /// Any one word.
    Word,
    /// Any number of words.
    Words,
}

impl<'a> Word<'a> {
    /// What is read in place of an unknown part of a script, and so seems to have been typed there.
    pub const STAND_IN: &'static str = "${_}";
    /// The same, where that part is a number.
    pub const STAND_IN_FOR_NUMBER: &'static str = "$$";

    /// A word that is just what was typed.
    pub const fn known(text: &'a str) -> Self {
        let text = Text::new(text);
        Self {
            text,
            typed: text,
            unknown: Unknown::Nothing,
            is_glob: false,
            is_download: false,
            is_from_input: false,
            is_secret: false,
            found: None,
        }
    }

    /// A word that is just `text`, whose gaps, if it has any, could be `unknown`.
    pub fn of(text: Text<'a>, unknown: Unknown) -> Self {
        Self::unknown(unknown).part(text)
    }

    /// A word of which nothing is known but its kind.
    pub const fn unknown(unknown: Unknown) -> Self {
        Self { text: Text::UNKNOWN, typed: Text::UNKNOWN, unknown, ..Self::known("") }
    }

    /// Whether it has no unknown part.
    pub fn is_known(&self) -> bool {
        self.unknown == Unknown::Nothing
    }

    /// A part of it, such as the value in `--out=file`.
    pub fn part(&self, text: Text<'a>) -> Self {
        // A gap that the budget left in a known word could be anything.
        let unknown = match (text.is_known(), self.unknown) {
            (true, _) => Unknown::Nothing,
            (false, Unknown::Nothing) => Unknown::Words,
            (false, unknown) => unknown,
        };
        Self { text, typed: text, unknown, ..*self }
    }

    /// This word, with all that is true of `other` true of it too.
    pub fn and(self, other: &Self) -> Self {
        Self {
            unknown: self.unknown.max(other.unknown),
            is_glob: self.is_glob || other.is_glob,
            is_download: self.is_download || other.is_download,
            is_secret: self.is_secret || other.is_secret,
            found: Found::either(self.found, other.found),
            ..self
        }
    }

    /// Whether it is spelt as an option.
    pub fn is_option(&self) -> bool {
        self.text.len() > 1 && self.text.starts_with("-")
    }

    /// Whether it could turn out to be, or to hold, a flag that it does not spell.
    pub fn may_be_flag(&self) -> bool {
        match self.unknown {
            Unknown::Words => true,
            Unknown::Word => {
                let name = self.text.before_first(&['=']);
                name.starts_unknown() || (name.starts_with("-") && !name.is_known())
            }
            Unknown::Nothing | Unknown::Number | Unknown::Name => false,
        }
    }

    /// Whether it could turn out to be `word`, though it is not spelt so.
    pub fn may_be(&self, word: &str) -> bool {
        if !self.is_glob && self.unknown <= Unknown::Number {
            return false;
        }
        let wildcards: &[char] = if self.is_glob { &['*', '?', '[', ']'] } else { &[] };
        word.starts_with(self.text.before_first(wildcards).known_start())
            && word.ends_with(self.text.after_last(wildcards).known_end())
    }
}
