//! A pattern as it is written.

use callgate_model::Budget;
use smol_str::SmolStr;

/// A pattern as written.
///
/// As a path it is absolute (`/x`, `C:/x`), under home (`~/x`) or relative to the workspace.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Glob {
    /// Its text.
    pub text: SmolStr,
    /// Which characters of the text are special.
    pub syntax: Syntax,
}

/// A pattern language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Syntax {
    /// Nothing is special.
    Exact,
    /// `*` is any text and `?` any one character. In a path, a leading `**/` may match nothing.
    Wildcard,
    /// Also `[a-z]`, `{a,b}` and `\` escapes. In paths and URLs `*` stays within a segment and
    /// `**` crosses; a relative deny or ask with no `/` matches at any depth.
    Glob,
}

impl Glob {
    /// A pattern in the given language.
    pub fn new(text: &str, syntax: Syntax) -> Self {
        Self { text: text.into(), syntax }
    }

    /// A path and all that is below it, whatever characters are in its name.
    pub fn of_tree(path: &str) -> Self {
        Self::new(&(Self::escape(path, "*?[]{}\\") + "{,/**}"), Syntax::Glob)
    }

    /// `text` with a backslash before each of the `special` characters.
    pub(crate) fn escape(text: &str, special: &str) -> String {
        let mut escaped = String::with_capacity(text.len());
        for character in text.chars() {
            if special.contains(character) {
                escaped.push('\\');
            }
            escaped.push(character);
        }
        escaped
    }

    /// Whether it matches one text only.
    pub fn is_literal(&self) -> bool {
        match self.syntax {
            Syntax::Exact => true,
            Syntax::Wildcard => !self.text.contains(['*', '?']),
            Syntax::Glob => !self.text.contains(['*', '?', '[', '{', '\\']),
        }
    }

    /// Says what is wrong with it, if anything. A reader calls this to report the place.
    pub fn check(&self, budget: &Budget) -> Result<(), String> {
        super::compile::check(self, budget)
    }
}
