//! The verdict of a deny does not change when a command of the built-in table is respelt.

use std::sync::LazyLock;

use callgate_engine::Verdict;
use callgate_model::Text;
use callgate_model::program::{Kind, Program, Programs, Style, Switch, Takes};
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::json;

use crate::{Call, plainly, policy, seeded};

const WRAPPERS: [&str; 6] = ["", "", "timeout 5 ", "env CI=1 ", "sudo -u dev ", "nice -n 1 nohup "];
const VALUE: &str = "v1";

/// A program or a subcommand.
struct Form {
    /// Its canonical words, and then each other way to write them.
    starts: Vec<String>,
    /// Its flags, and its options that take plain text.
    options: Vec<Switch>,
    bundles: bool,
}

static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../shell/data/programs");
    let (mut forms, mut meanings) = (Vec::new(), Vec::new());
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "yaml") {
            let table: Programs =
                serde_yaml::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
            collect(&table, &[String::new()], &mut forms, &mut meanings);
        }
    }
    // In a row that several programs share, each means itself.
    meanings.retain(|(start, means)| {
        !start.contains(' ') || start.split(' ').next() == means.split(' ').next()
    });
    meanings.sort();
    forms.sort_by(|first, second| first.starts.cmp(&second.starts));
    for form in &mut forms {
        let short_for_it = meanings.iter().filter(|(_, means)| *means == form.starts[0]);
        form.starts.extend(short_for_it.map(|(start, _)| start.clone()).collect::<Vec<_>>());
    }
    forms
});

/// Adds the forms of a table that stands after any of `outer`, and each start that means another.
fn collect(
    table: &Programs,
    outer: &[String],
    forms: &mut Vec<Form>,
    meanings: &mut Vec<(String, String)>,
) {
    let is_word = |name: &str| name.starts_with(char::is_lowercase) && !name.contains('*');
    for (name, _, row) in
        table.iter().filter(|(name, canonical, _)| name == canonical && is_word(name))
    {
        let mut names: Vec<_> =
            table.iter().filter(|it| it.1 == name && is_word(it.0)).map(|it| it.0).collect();
        names.sort_by_key(|other| (*other != name, *other));
        let join = |outer: &String, name| format!("{outer} {name}").trim_start().to_owned();
        let starts: Vec<_> = outer
            .iter()
            .flat_map(|outer| names.iter().map(move |name| join(outer, name)))
            .collect();
        if let Some(means) = &row.means {
            meanings.extend(starts.iter().map(|start| (start.clone(), means.clone())));
        } else if let Some(subcommands) = &row.subcommands {
            collect(subcommands, &starts, forms, meanings);
        } else {
            forms.extend(form_of(row, starts));
        }
    }
}

fn form_of(row: &Program, starts: Vec<String>) -> Option<Form> {
    // After a command or a script, an option is no longer the program's own.
    let kinds = &row.behaviour(0, |it| it.operands.as_ref())?.kinds;
    let is_plain = |kind: &Kind| {
        matches!(
            kind,
            Kind::Text
                | Kind::Read
                | Kind::Write
                | Kind::Maybe
                | Kind::Object
                | Kind::Remote
                | Kind::Refspec
                | Kind::Resource
        )
    };
    let is_usable = |switch: &&Switch| {
        let is_own = |name: &str| {
            name.starts_with('-') && name.len() > 1 && row.option(Text::new(name)) == Some(switch)
        };
        matches!(
            switch.takes,
            Takes::Nothing | Takes::Harmless | Takes::Value(Kind::Text | Kind::Prose)
        ) && switch.names.iter().all(|name| is_own(name) && !name.contains(['?', '#']))
    };
    let options: Vec<_> = row.options().filter(is_usable).cloned().collect();
    let mut entries = row.when.entries.iter().filter_map(|entry| entry.behaviour.operands.as_ref());
    let is_fit = kinds.iter().all(is_plain)
        && entries.all(|it| it.kinds.iter().all(is_plain))
        && options.len() > 1;
    is_fit.then_some(Form { starts, options, bundles: row.style == Style::Letters })
}

/// How one option is written: by which name, whether it joins a neighbour, and where it stands.
type Spelling = (Index, bool, u8);

fn plain(switch: &Switch) -> String {
    if switch.kind().is_some() {
        format!("{} {VALUE}", switch.name())
    } else {
        switch.name().into()
    }
}

fn respelt(form: &Form, options: &[(&Switch, Spelling)]) -> String {
    let mut options = options.to_vec();
    options.sort_by_key(|(_, (_, _, place))| *place);
    let (mut line, mut is_in_bundle, mut has_operand) = (String::new(), false, false);
    for (switch, (name, joins, place)) in options {
        if place > 127 && !has_operand {
            (line, is_in_bundle, has_operand) = (line + " word", false, true);
        }
        let name = name.get(&switch.names);
        let is_letter = name.len() == 2 && form.bundles;
        match name.strip_prefix('-') {
            Some(letter) if is_letter && is_in_bundle && joins => line.push_str(letter),
            _ => line.extend([" ", name]),
        }
        if switch.kind().is_some() {
            let gap = match (joins, is_letter) {
                (true, true) => "",
                (true, false) if name.len() > 2 => "=",
                _ => " ",
            };
            line.extend([gap, VALUE]);
        }
        is_in_bundle = is_letter && switch.kind().is_none();
    }
    if has_operand { line } else { line + " word" }
}

#[test]
fn the_table_has_forms_to_draw_on() {
    assert!(FORMS.len() > 300, "{}", FORMS.len());
    assert!(FORMS.iter().any(|form| form.starts.contains(&"docker container rm".to_owned())));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_deny_holds_through_any_spelling(
        (form, denied, rule_start, rule_name, start, wrapper) in any::<(Index, Index, Index, Index, Index, Index)>(),
        given in prop::collection::vec(any::<(Index, Spelling)>(), 0..4),
        denied_spelling in any::<Option<Spelling>>(),
    ) {
        let form = form.get(&FORMS);
        let denied = denied.get(&form.options);
        let mut options: Vec<_> = denied_spelling.map(|spelling| (denied, spelling)).into_iter().collect();
        for (option, spelling) in given {
            let option = option.get(&form.options);
            if option != denied && options.iter().all(|(other, _)| *other != option) {
                options.push((option, spelling));
            }
        }
        let value = if denied.kind().is_some() { format!(" {VALUE}") } else { String::new() };
        let rule = format!("{} {}{value} *", rule_start.get(&form.starts), rule_name.get(&denied.names));
        let policy = policy(&[format!(r#"{{"permission": {{"bash": {{"*": "allow", {rule:?}: "deny"}}}}}}"#)]);
        let decide = |line: &str| plainly(&policy, &Call { tool: "bash", input: json!({"command": line}) });

        let words: Vec<_> = options.iter().map(|(switch, _)| plain(switch)).collect();
        let first = format!("{} {} word", form.starts[0], words.join(" "));
        let second = format!("{}{}{}", wrapper.get(&WRAPPERS), start.get(&form.starts), respelt(form, &options));
        for line in [first, second] {
            let decision = decide(&line);
            let cites_rule = decision.verdict == Verdict::Deny && decision.reason.contains(&rule);
            match denied_spelling {
                Some(_) => prop_assert_eq!(decision.verdict, Verdict::Deny, "`{}` on `{}`", rule, line),
                None => prop_assert!(!cites_rule, "`{}` on `{}`", rule, line),
            }
        }
    }
}
