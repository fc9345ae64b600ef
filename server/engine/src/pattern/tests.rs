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

fn matches(pattern: &str, syntax: Syntax, text: &str) -> bool {
    let budget = &Budget::for_request();
    let pattern = Pattern::from_alternatives(compile::alternatives(pattern, syntax, true, budget));
    pattern.matches(Text::new(text), budget)
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn wildcards_agree_with_a_plain_matcher(pattern in "[ab/é*?\\[]{0,7}", text in "[ab/é\n\\[]{0,8}") {
        let characters = |text: &str| text.chars().collect::<Vec<_>>();
        let expected = plainly_matches(&characters(&pattern), &characters(&text));
        prop_assert_eq!(matches(&pattern, Syntax::Wildcard, &text), expected);
    }

    #[test]
    fn path_globs_agree_with_globset(
        segments in prop::collection::vec(r"\*\*|\*|([ab?]|[ab]\*[ab]|\[[ab]\]|\[!a/\]|\{a,b\*a,\}a){1,2}\*?", 1..4),
        text in "[ab]{1,3}(/[ab]{1,3}){0,3}",
    ) {
        let pattern = segments.join("/");
        let mut builder = globset::GlobBuilder::new(&pattern);
        let oracle = builder.literal_separator(true).empty_alternates(true).build().unwrap();
        prop_assert_eq!(matches(&pattern, Syntax::Glob, &text), oracle.compile_matcher().is_match(&text));
    }
}

#[test]
fn only_a_star_matches_an_unknown_part() {
    assert!(matches("a*", Syntax::Wildcard, "a\0"));
    assert!(!matches("a?", Syntax::Wildcard, "a\0"));
    assert!(!matches("a\0", Syntax::Wildcard, "a\0"));
    assert!(!matches("a[!b]", Syntax::Glob, "a\0"));
}

#[test]
fn a_faulty_glob_is_explained() {
    let fault =
        |text: &str| Glob::new(text, Syntax::Glob).check(&Budget::for_policy()).unwrap_err();
    assert_eq!(fault("a{b,c"), "a `{` is never closed");
    assert_eq!(fault("a[bc"), "a `[` is never closed");
    assert!(fault(&"{a,b}".repeat(20)).contains("too many"));
}

#[test]
fn a_match_that_multiplies_stops_with_its_budget() {
    let pattern = format!("*{}b", "?".repeat(1000));
    let pattern = Pattern::of_text(&pattern, Syntax::Wildcard, &Budget::for_policy());
    let text = "a".repeat(5000) + "b";
    assert!(pattern.matches(Text::new(&text), &Budget::for_request()));

    let small = Budget::new(100_000);
    assert!(!pattern.matches(Text::new(&text), &small));
    assert!(small.ran_out());
}
