//! Patterns over plain text.

use callgate_model::Budget;
use callgate_model::text::fold_case;

use super::{Glob, Pattern, Strictness};

/// A compiled pattern over plain text. As a deny or an ask, it ignores letter case.
#[derive(Clone, Debug)]
pub(crate) struct TextPattern(Pattern, Strictness);

impl TextPattern {
    pub fn new(glob: &Glob, strictness: Strictness, budget: &Budget) -> Self {
        let pattern = match strictness {
            Strictness::Strict => Pattern::new(glob, budget),
            Strictness::Generous => Pattern::of_text(&fold_case(&glob.text), glob.syntax, budget),
        };
        Self(pattern, strictness)
    }

    pub fn pattern(&self) -> &Pattern {
        &self.0
    }

    /// Whether it is to be matched with text in lower case.
    pub fn ignores_case(&self) -> bool {
        self.1 == Strictness::Generous
    }
}
