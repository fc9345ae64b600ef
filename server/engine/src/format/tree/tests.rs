//! The tree is what another YAML library reads, and is the same after pasting.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_yaml::Value as Yaml;

use super::*;

fn read(file: &str, text: &str) -> Result<Yaml, Problem> {
    parse(&Source::new(file, text), &Budget::for_policy(), |root| {
        serde::Deserialize::deserialize(root)
    })
}

/// The document on one line, as rules show it.
fn shown(file: &str, text: &str) -> String {
    let budget = Budget::for_policy();
    let mut line = String::new();
    parse(&Source::new(file, text), &budget, |root| Ok(root.write(&mut line, &budget)?)).unwrap();
    line
}

#[test]
fn yaml_is_read_as_serde_yaml_reads_it() {
    for text in [
        "a: [cd, -]\nb: {c: -, d: [-,--, a -b]}",
        "{\n\t\"a\": [\n\t\tb -,\n\t], ?c: d\n}",
        "a: >#\n  b",
        "a: [b\n  'c, d\n  -]",
        "a:\n|\n  b",
        "a: &k push\n*k: deny",
        "a: \"b\"# c\nd: [e]# f",
        "# a\u{2028}b: c\u{85}d: e",
        "%YAML 1.1\n%TAG !y! tag:yaml.org,2002:\n---\na: [!!str 1, !y!int '2', !!set {b}]\n...\n",
        "a: [0x1f, 1e3, .inf, 0644, True, ~, '~', 1_000]",
        "a: |\n  “b”: c\n  \u{a0}– d\n\n  'e\nf: >-\n  g\n  h",
        "- a: b\n    “c”\n  d: Note:\u{a0}e\u{a0}#1",
        "a: \"b\n  “c”, d\"\ne: 'it''s ’, f'",
        "a:\u{a0}b: “c” d",
        "a: [\nb,\n]\nc:\td\r\ne: \"f\ng\"",
    ] {
        assert_eq!(
            read("a.yaml", text).unwrap(),
            serde_yaml::from_str::<Yaml>(text).unwrap(),
            "{text}"
        );
    }
}

#[test]
fn pasted_syntax_reads_as_typed_syntax() {
    for (file, pasted, typed) in [
        (
            "a.yaml",
            "a:\n\u{a0}\u{a0}b:\u{a0}c\u{a0}# d\n\u{a0} e:\u{a0}\n\u{2003} –\u{a0}f",
            "a: {b: c, e: [f]}",
        ),
        ("a.yaml", "\u{200b}a: b\n\u{feff}c:\u{200b} d", "{a: b, c: d}"),
        (
            "a.yaml",
            "“a: #b”: [‘*, c’, “{d}”]\n\"e”: “f\\\\g”",
            r#"{"a: #b": ["*, c", "{d}"], e: f\g}"#,
        ),
        (
            "a.json",
            "\u{200b}{“a”:\u{a0}[“b \\”c\\””, ‘d’, “e\", \"f”]} // “g",
            r#"{"a": ["b \"c\"", "d", "e", "f"]}"#,
        ),
    ] {
        assert_eq!(shown(file, pasted), shown(file, typed));
    }
}

fn document() -> impl Strategy<Value = Yaml> {
    let text = "[a-c1 *&!#:,'\"\\[\\]{}\\\\\n“”‘’é-]{0,12}";
    // Curly quotes around all of a text may stand for YAML's own.
    let text =
        move || text.prop_filter("starts with a quote", |t| !t.starts_with(['“', '”', '‘', '’']));
    text().prop_map(Yaml::from).prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Yaml::Sequence),
            prop::collection::vec((text().prop_map(Yaml::from), inner), 0..4)
                .prop_map(|pairs| Yaml::Mapping(pairs.into_iter().collect())),
        ]
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(1000) })]

    #[test]
    fn mending_leaves_what_a_program_wrote_as_it_is(document in document()) {
        let document = Yaml::Sequence(vec![document]);
        let (yaml, json) = (serde_yaml::to_string(&document)?, serde_json::to_string(&document)?);
        for (file, text) in [("a.yaml", &yaml), ("a.yaml", &json), ("a.json", &json)] {
            prop_assert_eq!(&read(file, text)?, &document, "{}", text);
        }
    }
}
