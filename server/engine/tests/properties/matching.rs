//! Compiled and indexed rules decide as a plain reading of the ordered format does.

use callgate_engine::Verdict;
use proptest::prelude::*;
use serde_json::json;

use crate::calls::{decision, table};
use crate::{Call, plainly, policy, seeded};

fn matches(pattern: &[char], text: &[char]) -> bool {
    match pattern {
        [] => text.is_empty(),
        ['*', rest @ ..] => (0..=text.len()).any(|at| matches(rest, &text[at..])),
        [first, rest @ ..] => {
            !text.is_empty() && (*first == '?' || *first == text[0]) && matches(rest, &text[1..])
        }
    }
}

fn is_match(pattern: &str, text: &str) -> bool {
    matches(&pattern.chars().collect::<Vec<_>>(), &text.chars().collect::<Vec<_>>())
}

/// Whether the engine gives the verdict of the last entry that `fits`, or else asks.
fn agrees(
    tool: &'static str,
    field: &str,
    subject: &str,
    entries: Vec<(String, &str)>,
    fits: impl Fn(&str, &str) -> bool,
) -> Result<(), TestCaseError> {
    let mut seen = std::collections::BTreeSet::new();
    let entries: Vec<_> =
        entries.into_iter().filter(|(pattern, _)| seen.insert(pattern.clone())).collect();
    let last = entries.iter().rfind(|(pattern, decision)| fits(pattern, decision));
    let policy = policy(&[format!(r#"{{"permission": {{"{tool}": {}}}}}"#, table(&entries))]);
    let verdict: Verdict =
        plainly(&policy, &Call { tool, input: json!({ field: subject }) }).verdict;
    prop_assert_eq!(verdict.name(), last.map_or("ask", |(_, decision)| decision));
    Ok(())
}

fn entries(pattern: &'static str) -> impl Strategy<Value = Vec<(String, &'static str)>> {
    prop::collection::vec((pattern, decision()), 1..30)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn on_text(entries in entries(r"(abc|Abd|é日|-| |\*|\*|\?){1,4}"), text in r"(abc|Abd|é日|-| ){1,4}") {
        agrees("task", "description", &text, entries, |pattern, _| is_match(pattern, &text))?;
    }

    #[test]
    fn on_commands(entries in entries(r"(abc|abd|ab\?|ab\*|\*)( (push|pull|p\*)){0,2}( \*)?"), line in "(abc|abd)( push| pull){0,3}") {
        agrees("bash", "command", &line, entries, |pattern, _| {
            is_match(pattern, &line) || pattern.strip_suffix(" *").is_some_and(|bare| is_match(bare, &line))
        })?;
    }

    #[test]
    fn on_paths(entries in entries(r"(src|Docs|s\?c|\*\.rs)(/(src|main\.rs|m\*|\*)){0,2}"), path in r"(src|Docs|docs)(/src|/main\.rs){0,2}") {
        agrees("write_file", "path", &path, entries, |pattern, decision| {
            let (lower, text) = (pattern.to_lowercase(), path.to_lowercase());
            match decision {
                "allow" => is_match(pattern, &path),
                _ => is_match(&lower, &text) || lower.strip_suffix("/*").is_some_and(|directory| is_match(directory, &text)),
            }
        })?;
    }
}
