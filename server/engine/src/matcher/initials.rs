//! Passes over most patterns for commands at a glance, by how their first two words start.

use std::ops::BitOr;

use callgate_model::Text;

use crate::pattern::Alternative;

/// How many bytes of a word are looked at, so that `lint:*` says as much as `lint`.
const WORD_BYTES: usize = 3;

/// The starts of some words, each as one bit. Different starts may share a bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Initials(u32);

impl Initials {
    pub const NONE: Self = Self(0);
    pub const ANY: Self = Self(u32::MAX);

    /// Those of these words, or of any word if there is no list.
    pub fn of_words<'w>(words: Option<impl IntoIterator<Item = &'w str>>) -> Self {
        let Some(words) = words else { return Self::ANY };
        words.into_iter().fold(Self::NONE, |all, word| all | Self::of_word(word.as_bytes()))
    }

    /// Those of the first two words of a command that is spelt so.
    pub fn of_spelling(spelling: Text<'_>) -> Self {
        let text = spelling.encoded();
        let second = text.splitn(2, |&byte| byte == b' ').nth(1);
        Self::of_word(text) | Self::of_word(second.unwrap_or(b""))
    }

    /// Each spelling that a pattern matches has one of these. Rules are filed by their program, so
    /// it is the second word that tells them apart, unless the program has a wildcard.
    pub fn of_pattern(pattern: Alternative<'_>) -> Self {
        let is_literal = pattern.literal().is_some();
        let (word, is_whole) = match pattern.split_word() {
            (_, Some(rest)) => {
                let (second, after) = rest.split_word();
                (second, is_literal || after.is_some())
            }
            (first, None) => (first, is_literal),
        };
        if is_whole || word.len() >= WORD_BYTES {
            Self::of_word(word.as_bytes())
        } else {
            Self::ANY
        }
    }

    /// Whether a pattern with these may match a command that has the `given` ones.
    #[inline]
    pub fn may_meet(self, given: impl FnOnce() -> Self) -> bool {
        match self {
            Self::NONE => false,
            Self::ANY => true,
            _ => self.0 & given().0 != 0,
        }
    }

    /// Those of the word that a text starts with.
    fn of_word(text: &[u8]) -> Self {
        let word = text.iter().take(WORD_BYTES).take_while(|&&byte| byte != b' ');
        let start = word.fold(0, |start, &byte| start << 8 | u32::from(byte));
        Self(1 << (start.wrapping_mul(0x9E37_79B9) >> 27))
    }
}

impl BitOr for Initials {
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
        let given = || Initials::of_spelling(Text::new(spelling));
        pattern.alternatives().any(|each| Initials::of_pattern(each).may_meet(given))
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
