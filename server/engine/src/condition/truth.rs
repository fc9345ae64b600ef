//! Truth with three values.

use super::Field;

/// What a test says. `D` is what is known of a doubt: a [`Why`], or a whole [`Doubt`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Truth<D> {
    Holds,
    Fails,
    Doubt(D),
}

/// Why a test is in doubt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Why<'a> {
    Missing,
    NoPrincipal,
    /// The field of a `same_as` is missing.
    OtherMissing,
    WrongType,
    /// Its text cannot be read as the test needs, for this reason.
    Unreadable(&'a str),
    SomeItems,
    LetterCase,
    /// It has several lines, and the `.` of a regular expression stops at the end of one.
    LineBreak,
    /// It is the raw text of a command, a path or a URL.
    RawText,
    /// A deny would match it, and an allow would not.
    Spelling,
    SeveralReadings,
    /// The command sets a variable that could pick code to run.
    Assignment,
    UnknownWord,
    UnknownEffect,
    TooLarge,
}

/// Which field is in doubt, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Doubt<'a> {
    pub field: &'a Field,
    pub why: Why<'a>,
}

/// What the truth of a test does to a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    /// It is in an allow's `when`, or in another verb's `unless`.
    Loosens,
    /// It is in an allow's `unless`, or in another verb's `when`.
    Tightens,
}

impl Side {
    /// The sides of a rule's `when` and of its `unless`.
    pub fn of_rule(allows: bool) -> (Self, Self) {
        if allows { (Self::Loosens, Self::Tightens) } else { (Self::Tightens, Self::Loosens) }
    }

    /// The truth that counts for the call.
    pub fn for_the_call<D>(self) -> Truth<D> {
        (self == Self::Loosens).into()
    }
}

impl<'a> Why<'a> {
    /// Whether it is only that callgate cannot tell, so that a deny holds the call for a person.
    pub fn is_unknown(self) -> bool {
        matches!(self, Self::UnknownWord | Self::UnknownEffect | Self::TooLarge)
    }

    /// Completes "`FIELD` …".
    pub fn words(self) -> &'a str {
        match self {
            Self::Missing => "is missing",
            Self::NoPrincipal => "is not known: the request has no principal",
            Self::OtherMissing => "is compared with a field that is missing",
            Self::WrongType => "is not of the type that the test needs",
            Self::Unreadable(why) => why,
            Self::SomeItems => "has several values, of which only some pass",
            Self::LetterCase => "matches only if letter case is ignored",
            Self::LineBreak => "matches only if line breaks or letter case are ignored",
            Self::RawText => "is the raw text of a command, a path or a URL",
            Self::Spelling => "matches only by another spelling",
            Self::SeveralReadings => "depends on an option that the program table does not list",
            Self::Assignment => "may not mean what it says, given the variables that are set",
            Self::UnknownWord => "depends on an unknown word",
            Self::UnknownEffect => "is not known",
            Self::TooLarge => "is too large to test",
        }
    }
}

impl AsRef<Self> for Why<'_> {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl<'a> AsRef<Why<'a>> for Doubt<'a> {
    fn as_ref(&self) -> &Why<'a> {
        &self.why
    }
}

impl<D> From<bool> for Truth<D> {
    fn from(holds: bool) -> Self {
        if holds { Self::Holds } else { Self::Fails }
    }
}

impl<'a, D: AsRef<Why<'a>>> Truth<D> {
    /// Of two doubts it keeps one that is more than an unknown word, so that it is known whether that
    /// is all the doubt that there is.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Fails, _) | (_, Self::Fails) => Self::Fails,
            (Self::Holds, only) | (only, Self::Holds) => only,
            (Self::Doubt(first), Self::Doubt(second)) => {
                let tells_more = first.as_ref().is_unknown() && !second.as_ref().is_unknown();
                Self::Doubt(if tells_more { second } else { first })
            }
        }
    }

    pub fn or(self, other: Self) -> Self {
        self.opposite().and(other.opposite()).opposite()
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Holds => Self::Fails,
            Self::Fails => Self::Holds,
            doubt @ Self::Doubt(_) => doubt,
        }
    }
}

impl<'a> Truth<Why<'a>> {
    /// The same, naming the field of any doubt.
    pub fn of(self, field: &'a Field) -> Truth<Doubt<'a>> {
        match self {
            Self::Holds => Truth::Holds,
            Self::Fails => Truth::Fails,
            Self::Doubt(why) => Truth::Doubt(Doubt { field, why }),
        }
    }
}
