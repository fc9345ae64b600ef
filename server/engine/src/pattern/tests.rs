use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

/// The ordered format's patterns, as plainly as they can be written.
fn plainly_matches(pattern: &[char], text: &[char]) -> bool {
    match pattern {
        [] => text.is_empty(),
        ['*', rest @ ..] => (0..=text.len()).any(|at| plainly_matches(rest, &text[at..])),
        [first, rest @ ..] => {
            !text.is_empty()
                && (*first == '?' || *first == text[0])
                && plainly_matches(rest, &text[1..])
        }
    }
}

fn glob(text: &str, segments: bool) -> Pattern {
    Pattern::from_alternatives(compile::alternatives(&Glob::new(text, Syntax::Glob), segments))
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn wildcards_agree_with_a_plain_matcher(pattern in "[ab/é*?\\[]{0,7}", text in "[ab/é\n\\[]{0,8}") {
        let characters = |text: &str| text.chars().collect::<Vec<_>>();
        let expected = plainly_matches(&characters(&pattern), &characters(&text));
        prop_assert_eq!(Pattern::wildcard(&pattern).matches(&text), expected);
    }

    #[test]
    fn path_globs_agree_with_globset(
        segments in prop::collection::vec(r"\*\*|\*|([ab?]|[ab]\*[ab]|\[[ab]\]|\[!a/\]|\{a,b\*a,\}a){1,2}\*?", 1..4),
        text in "[ab]{1,3}(/[ab]{1,3}){0,3}",
    ) {
        let pattern = segments.join("/");
        let mut builder = globset::GlobBuilder::new(&pattern);
        let oracle = builder.literal_separator(true).empty_alternates(true).build().unwrap();
        prop_assert_eq!(glob(&pattern, true).matches(&text), oracle.compile_matcher().is_match(&text));
    }
}

#[test]
fn only_a_star_matches_an_unknown_part() {
    assert!(Pattern::wildcard("a*").matches("a\0"));
    assert!(!Pattern::wildcard("a?").matches("a\0"));
    assert!(!Pattern::wildcard("a\0").matches("a\0"));
    assert!(!glob("a[!b]", false).matches("a\0"));
}

#[test]
fn a_faulty_glob_is_explained() {
    let fault =
        |text: &str| Glob::new(text, Syntax::Glob).check(&crate::Budget::for_policy()).unwrap_err();
    assert_eq!(fault("a{b,c"), "a `{` is never closed");
    assert_eq!(fault("a[bc"), "a `[` is never closed");
    assert!(fault(&"{a,b}".repeat(20)).contains("too many"));
}
