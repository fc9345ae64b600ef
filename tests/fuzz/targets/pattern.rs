//! The compiled and indexed matcher, against a plain one.

#![no_main]

use callgate_engine::{Budget, Verdict, decide_without_session};
use callgate_fuzz::{policy, request};
use serde_json::json;

const GLOB_PIECES: [&str; 9] = ["a", "b", "name", "é", "*", "?", "a*b", "x/**/x", "x/x"];
const PATH_PIECES: [&str; 6] = ["a", "b", "name", "é", "x", "x/x"];

/// With `segments`, as a path glob: `*` and `?` stop at `/`, and `/**/` is any directories.
fn matches(pattern: &[char], text: &[char], segments: bool) -> bool {
    let fits = |character: &char| !segments || *character != '/';
    // Whether the pattern so far matches the text up to each place.
    let mut reached: Vec<bool> = (0..=text.len()).map(|at| at == 0).collect();
    let mut rest = pattern;
    while let [first, after @ ..] = rest {
        let crosses = segments && rest.starts_with(&['*', '*', '/']);
        rest = if crosses { &rest[3..] } else { after };
        let ends_at = |end: usize| match first {
            '*' if crosses => {
                reached[end] || (end > 0 && text[end - 1] == '/' && reached[..end].contains(&true))
            }
            '*' => (0..=end).any(|start| reached[start] && text[start..end].iter().all(fits)),
            '?' => end > 0 && reached[end - 1] && fits(&text[end - 1]),
            _ => end > 0 && reached[end - 1] && text[end - 1] == *first,
        };
        reached = (0..=text.len()).map(ends_at).collect();
    }
    reached[text.len()]
}

fn compare(
    file: serde_json::Value,
    (tool, field): (&str, &str),
    pattern: &str,
    text: &str,
    segments: bool,
) {
    let Some(policy) = policy(&[("a.json", &file.to_string())], &Budget::for_policy()) else {
        return;
    };
    let decision = decide_without_session(
        &policy,
        &request(tool, &json!({ field: text }).to_string()),
        &Budget::for_request(),
    )
    .expect("the request is valid");
    let [plain_pattern, plain_text] = [pattern, text].map(|text| text.chars().collect::<Vec<_>>());
    assert_eq!(
        decision.verdict == Verdict::Allow,
        matches(&plain_pattern, &plain_text, segments),
        "{pattern:?} on {text:?}"
    );
}

libfuzzer_sys::fuzz_target!(|line: &str| {
    let Some((pattern, text)) =
        line.split_once('\n').filter(|_| line.len() < 100 && !line.contains('\0'))
    else {
        return;
    };
    compare(
        json!({ "permission": { "task": { pattern: "allow" } } }),
        ("task", "description"),
        pattern,
        text,
        false,
    );

    // Paths are spelt from pieces, so that they are already normal.
    let spell = |source: &str, pieces: &[&str]| {
        source
            .bytes()
            .take(12)
            .map(|byte| pieces[usize::from(byte) % pieces.len()])
            .collect::<String>()
    };
    let (glob, path) = (spell(pattern, &GLOB_PIECES), spell(text, &PATH_PIECES));
    if !path.is_empty() && !glob.replace("/**/", "/").contains("**") {
        let file = json!({ "version": 2, "allow": [{ "tool": "file_write", "args": { "path": { "glob": glob } } }] });
        compare(file, ("file_write", "path"), &glob, &path, true);
    }
});
