//! Passes over most patterns for a program at a glance, by the word that follows it.

use std::ops::BitOr;

use callgate_model::Text;

use crate::pattern::Alternative;

/// How many bytes of a word are looked at, so that `lint:*` says as much as `lint`.
const WORD_BYTES: usize = 3;

/// The words that may follow a program, each as one bit. Different words may share a bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct NextWords(u32);

impl NextWords {
    pub const NONE: Self = Self(0);
    pub const ANY: Self = Self(u32::MAX);

    /// Each of these, or any word if there is no list.
    pub fn among<'w>(words: Option<impl IntoIterator<Item = &'w str>>) -> Self {
        let Some(words) = words else { return Self::ANY };
        words.into_iter().fold(Self::NONE, |all, word| all | Self::at_start_of(word.as_bytes()))
    }

    /// The second word of a command that is spelt so.
    pub fn in_spelling(spelling: Text<'_>) -> Self {
        let mut words = spelling.encoded().splitn(2, |&byte| byte == b' ');
        Self::at_start_of(words.nth(1).unwrap_or(b""))
    }

    /// The second word of each spelling that a pattern matches.
    pub fn in_pattern(pattern: Alternative<'_>) -> Self {
        let is_literal = pattern.literal().is_some();
        let (word, is_whole) = match pattern.split_word() {
            (_, Some(rest)) => {
                let (word, after) = rest.split_word();
                (word, is_literal || after.is_some())
            }
            (_, None) => ("", is_literal),
        };
        if is_whole || word.len() >= WORD_BYTES {
            Self::at_start_of(word.as_bytes())
        } else {
            Self::ANY
        }
    }

    /// Whether a pattern with these may match a command that has the `given` ones.
    #[inline]
    pub fn may_meet(self, given: impl FnOnce() -> Self) -> bool {
        self == Self::ANY || self.0 & given().0 != 0
    }

    fn at_start_of(text: &[u8]) -> Self {
        let word = text.iter().take(WORD_BYTES).take_while(|&&byte| byte != b' ');
        let start = word.fold(0, |start, &byte| start << 8 | u32::from(byte));
        Self(1 << (start.wrapping_mul(0x9E37_79B9) >> 27))
    }
}

impl BitOr for NextWords {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[cfg(test)]
mod tests {
    use callgate_model::Budget;
    use proptest::prelude::*;

    use super::*;
    use crate::pattern::{Pattern, Syntax};
    use crate::testing::seeded;

    fn may_match(pattern: &Pattern, spelling: &str) -> bool {
        let given = || NextWords::in_spelling(Text::new(spelling));
        pattern.alternatives().any(|each| NextWords::in_pattern(each).may_meet(given))
    }

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn a_pattern_is_not_passed_over_for_a_spelling_that_it_matches(
            pieces in prop::collection::vec((r"a|bc|é| | |\*|\?", r"[a é]{0,3}"), 1..8),
        ) {
            let spell = |(piece, filler): &(String, String)| match piece.as_str() {
                "*" => filler.clone(),
                "?" => filler.chars().chain(['a']).take(1).collect(),
                _ => piece.clone(),
            };
            let text = String::from_iter(pieces.iter().map(|(piece, _)| piece.as_str()));
            let pattern = Pattern::of_text(&text, Syntax::Wildcard, &Budget::for_policy());
            prop_assert!(may_match(&pattern, &String::from_iter(pieces.iter().map(spell))));
            // A last ` *` also stands for no arguments.
            if let [bare @ .., (space, _), (star, _)] = &*pieces && space == " " && star == "*" {
                prop_assert!(may_match(&pattern, &String::from_iter(bare.iter().map(spell))));
            }
        }
    }

    #[test]
    fn a_pattern_for_another_subcommand_is_passed_over() {
        let pattern = Pattern::of_text("git push *", Syntax::Wildcard, &Budget::for_policy());
        assert!(!may_match(&pattern, "git status push"));
    }
}
