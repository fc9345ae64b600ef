//! Whatever a slip of the hand does to a file, it loads or is refused at a place within it.

use std::sync::Arc;

use crate::lint::lint;
use crate::{Budget, Layer, Level, Policy};

const SAMPLES: [(&str, &str); 4] = [
    ("a.yaml", "permission:\n  read: &a {'*': ask, é/*: deny}\n  edit: {<<: *a, 1.0: allow}\n"),
    ("a.yaml", "version: 2\ndeny:\n- {tool: bash, args: {command_tokens: [é, {glob: '[a]{b,}'}]}}"),
    ("a.json", r#"{"permissions": {"deny": ["Read(//c/é/**)", "WebFetch(domain:*.é)"]}}"#),
    ("opencode.json", r#"{"permission": {"external_directory": {"~/é/*": "deny"}}}"#),
];

#[test]
fn one_wrong_character_never_panics_or_misplaces_a_fault() {
    for (file, sample) in SAMPLES {
        assert!(super::read(file, sample, &Budget::for_policy()).is_ok(), "{sample}");
        for (at, character) in sample.char_indices() {
            let (before, after) = (&sample[..at], &sample[at + character.len_utf8()..]);
            for slip in ["", "\n", "\t", "\0", "\\", "\"", "*", "&", "[", "}", ":", "日"] {
                let text = format!("{before}{slip}{after}");
                let faults =
                    match Layer::load(Level::Baseline, [(file, &*text)], &Budget::for_policy()) {
                        Ok(layer) => {
                            lint(&Policy::new(Arc::new(layer)), file, &text, &Budget::for_policy())
                        }
                        Err(faults) => faults,
                    };
                for (line, column) in faults.iter().filter_map(|fault| fault.position) {
                    let line = text.split('\n').nth(line - 1).unwrap();
                    assert!(column <= line.chars().count() + 1, "{text}");
                }
            }
        }
    }
}
