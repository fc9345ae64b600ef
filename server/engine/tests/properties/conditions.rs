//! `callgate/1` rules, against a plain reading of the manual.

use std::collections::BTreeMap;

use callgate_engine::{
    Budget, Context, Decision, Policy, Principal, Request, Verdict, decide_without_session,
};
use proptest::collection::{btree_map, vec};
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Map, Value, json};

use super::{policy, seeded};

/// In this order, `and` is the least of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Truth {
    Fails,
    Doubt,
    Holds,
}

#[derive(Clone, Debug)]
enum Check {
    Text(&'static str),
    Number(i64),
    Boolean(bool),
    Above(i64),
    AtMost(i64),
    Present(bool),
}

#[derive(Clone, Debug)]
struct Test {
    check: Check,
    optional: bool,
}

type Table = BTreeMap<&'static str, Test>;

#[derive(Clone, Debug)]
struct Rule {
    verb: Verdict,
    tool: &'static str,
    when: Table,
    unless: Table,
}

const FIELDS: [&str; 5] = ["input.a", "input.b", "input.c.a", "principal.id", "principal.roles"];
const TEXTS: [&str; 6] = ["x", "X", "xy", "z", "1", "2.5"];

fn test(with_absence: bool) -> impl Strategy<Value = Test> + Clone {
    let check = prop_oneof![
        3 => select(vec!["x", "x*", "z"]).prop_map(Check::Text),
        1 => (0..3_i64).prop_map(Check::Number),
        1 => any::<bool>().prop_map(Check::Boolean),
        1 => (0..3_i64).prop_map(Check::Above),
        1 => (0..3_i64).prop_map(Check::AtMost),
        1 => any::<bool>().prop_map(Check::Present),
    ];
    (check, any::<bool>()).prop_map(move |(check, optional)| match check {
        Check::Present(_) if !with_absence => Test { check: Check::Text("x"), optional: false },
        Check::Present(_) => Test { check, optional: false },
        _ => Test { check, optional: optional && with_absence },
    })
}

/// `with_absence` lets tests say what a missing field means, by `optional` and `present`.
fn rules(with_absence: bool) -> impl Strategy<Value = Vec<Rule>> {
    let table = |most| btree_map(select(FIELDS.to_vec()), test(with_absence), 0..=most);
    let verb = select(vec![Verdict::Allow, Verdict::Allow, Verdict::Ask, Verdict::Deny]);
    let rule = (verb, select(vec!["pay", "p*", "other"]), table(2), table(1));
    vec(rule.prop_map(|(verb, tool, when, unless)| Rule { verb, tool, when, unless }), 1..5)
}

fn scalar() -> impl Strategy<Value = Value> + Clone {
    prop_oneof![
        4 => select(TEXTS.to_vec()).prop_map(Value::from),
        3 => (0..4).prop_map(Value::from),
        1 => any::<bool>().prop_map(Value::from),
    ]
}

fn input() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![6 => scalar(), 1 => Just(Value::Null)];
    let value = leaf.prop_recursive(3, 8, 3, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(Value::from),
            btree_map(Just("a".to_owned()), inner, 0..=1).prop_map(|members| json!(members)),
        ]
    });
    btree_map(select(vec!["a", "b", "c"]), value, 0..=3).prop_map(|members| json!(members))
}

fn principal() -> impl Strategy<Value = Option<Principal>> {
    let text = || select(TEXTS.to_vec()).prop_map(String::from);
    let given = (text(), vec(text(), 0..3));
    option::weighted(
        0.8,
        given.prop_map(|(id, roles)| Principal { id, roles, ..Default::default() }),
    )
}

fn file(rules: &[Rule], is_shadow: impl Fn(usize) -> bool) -> Policy {
    let mut written = Vec::new();
    for (index, rule) in rules.iter().enumerate() {
        let mut keys = json!({rule.verb.name(): rule.tool, "shadow": is_shadow(index)});
        for (key, table) in [("when", &rule.when), ("unless", &rule.unless)] {
            for (field, test) in table {
                keys[key][field] = match test.check {
                    Check::Text(glob) => json!({"is": glob}),
                    Check::Number(number) => json!({"is": number}),
                    Check::Boolean(boolean) => json!({"is": boolean}),
                    Check::Above(bound) => json!({"gt": bound}),
                    Check::AtMost(bound) => json!({"lte": bound}),
                    Check::Present(wanted) => json!({"present": wanted}),
                };
                if test.optional {
                    keys[key][field]["optional"] = true.into();
                }
            }
        }
        written.push(keys);
    }
    policy(&[json!({"format": "callgate/1", "rules": written}).to_string()])
}

fn decided(policy: &Policy, tool: &str, input: &Value, principal: Option<&Principal>) -> Decision {
    let context = Context { workspace: "/ws", home: "/home/dev", ..Context::default() };
    let input_json = &input.to_string();
    let request = Request { tool, input_json, principal, context, ..Request::default() };
    decide_without_session(policy, &request, &Budget::for_request()).unwrap()
}

fn truth(holds: bool) -> Truth {
    if holds { Truth::Holds } else { Truth::Fails }
}

fn of_scalar(check: &Check, value: &Value) -> Truth {
    let number = value.as_f64().or(value.as_str().and_then(|text| text.parse().ok()));
    let by_number = |test: &dyn Fn(f64) -> bool| number.map_or(Truth::Doubt, |it| truth(test(it)));
    let is_like = |text: &str, glob: &str| match glob.strip_suffix('*') {
        Some(start) => text.starts_with(start),
        None => text == glob,
    };
    match (check, value) {
        (Check::Present(wanted), _) => truth(*wanted),
        (Check::Text(glob), Value::String(text)) if is_like(text, glob) => Truth::Holds,
        (Check::Text(glob), Value::String(text)) if !is_like(&text.to_lowercase(), glob) => {
            Truth::Fails
        }
        (Check::Boolean(wanted), Value::Bool(boolean)) => truth(wanted == boolean),
        (Check::Text(_) | Check::Boolean(_), _) => Truth::Doubt,
        (Check::Number(wanted), _) => by_number(&|it| it == *wanted as f64),
        (Check::Above(bound), _) => by_number(&|it| it > *bound as f64),
        (Check::AtMost(bound), _) => by_number(&|it| it <= *bound as f64),
    }
}

fn of_json(test: &Test, value: &Value, path: &[&str], loosens: bool) -> Truth {
    match (value, path) {
        (Value::Array(items), _) if !items.is_empty() => {
            let truths = Vec::from_iter(items.iter().map(|it| of_json(test, it, path, loosens)));
            if truths.iter().all(|it| *it == truths[0]) { truths[0] } else { Truth::Doubt }
        }
        (Value::Array(_) | Value::Null, _) => match test.check {
            Check::Present(wanted) => truth(!wanted),
            _ if test.optional => truth(loosens),
            _ => Truth::Doubt,
        },
        (Value::Object(_), [name, rest @ ..]) => of_json(test, &value[name], rest, loosens),
        (_, [_, ..]) => Truth::Doubt,
        (_, []) => of_scalar(&test.check, value),
    }
}

/// A principal's values are all text, and so are the numbers and booleans that they are tested for.
fn of_principal(test: &Test, text: &str) -> Truth {
    match test.check {
        Check::Number(number) => truth(text == number.to_string()),
        Check::Boolean(boolean) => truth(text == boolean.to_string()),
        _ => of_scalar(&test.check, &text.into()),
    }
}

fn of_table(table: &Table, input: &Value, principal: Option<&Principal>, loosens: bool) -> Truth {
    let of_field = |(field, test): (&&str, &Test)| match (field.strip_prefix("input."), principal) {
        (Some(path), _) => of_json(test, input, &Vec::from_iter(path.split('.')), loosens),
        (None, None) => Truth::Doubt,
        (None, Some(principal)) if *field == "principal.id" => of_principal(test, &principal.id),
        (None, Some(principal)) if principal.roles.is_empty() => match test.check {
            Check::Present(wanted) => truth(!wanted),
            _ => truth(test.optional && loosens),
        },
        (None, Some(principal)) => {
            let best = principal.roles.iter().map(|role| of_principal(test, role)).max().unwrap();
            // Only letter case leaves a set in doubt.
            if matches!(test.check, Check::Text(_)) { best } else { truth(best == Truth::Holds) }
        }
    };
    table.iter().map(of_field).min().unwrap_or(Truth::Holds)
}

/// The verdict for a call of `pay`.
fn plainly(rules: &[Rule], input: &Value, principal: Option<&Principal>) -> Verdict {
    let applies = |rule: &&Rule| {
        let allows = rule.verb == Verdict::Allow;
        let when = of_table(&rule.when, input, principal, allows);
        let unless = match rule.unless.is_empty() {
            true => Truth::Fails,
            false => of_table(&rule.unless, input, principal, !allows),
        };
        match allows {
            true => when == Truth::Holds && unless == Truth::Fails,
            false => when != Truth::Fails && unless != Truth::Holds,
        }
    };
    let about_it = rules.iter().filter(|rule| rule.tool != "other");
    about_it.filter(applies).map(|rule| rule.verb).max().unwrap_or(Verdict::Ask)
}

/// What is no number, boolean or text: nothing, and the wrong shapes.
fn spoilt(input: &Value, key: &str) -> Vec<Value> {
    let mut without: Map<_, _> = input.as_object().unwrap().clone();
    without.remove(key);
    let mut all = vec![Value::from(without)];
    for wrong in [json!(null), json!([]), json!({}), json!([[]]), json!({"z": input[key]})] {
        all.push(input.clone());
        all.last_mut().unwrap()[key] = wrong;
    }
    all
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_evaluator_agrees_with_a_plain_one(
        rules in rules(true),
        calls in vec((input(), principal()), 12),
    ) {
        let policy = file(&rules, |_| false);
        for (input, principal) in &calls {
            let decision = decided(&policy, "pay", input, principal.as_ref());
            let expected = plainly(&rules, input, principal.as_ref());
            prop_assert_eq!(decision.verdict, expected, "{} {:?}: {}", input, principal, decision.reason);
        }
    }

    #[test]
    fn removing_or_mistyping_a_field_never_loosens_a_verdict(
        rules in rules(false),
        calls in vec((input(), principal()), 4),
    ) {
        let policy = file(&rules, |_| false);
        for (input, principal) in &calls {
            let verdict = |input: &Value| decided(&policy, "pay", input, principal.as_ref()).verdict;
            let before = verdict(input);
            prop_assert!(decided(&policy, "pay", input, None).verdict >= before);
            for other in ["a", "b", "c"].into_iter().flat_map(|key| spoilt(input, key)) {
                prop_assert!(verdict(&other) >= before, "{} became {}", input, other);
            }
        }
    }

    #[test]
    fn shadow_rules_change_nothing_and_say_what_they_would(
        rules in rules(true),
        shadows in any::<u8>(),
        calls in vec((input(), principal()), 6),
    ) {
        let is_shadow = |index: usize| shadows >> index & 1 == 1;
        let policy = file(&rules, is_shadow);
        let enforced = rules.iter().enumerate().filter(|(index, _)| !is_shadow(*index));
        let enforced = Vec::from_iter(enforced.map(|(_, rule)| rule.clone()));
        for (input, principal) in &calls {
            let principal = principal.as_ref();
            let decision = decided(&policy, "pay", input, principal);
            prop_assert_eq!(decision.verdict, plainly(&enforced, input, principal));
            let with_all = Some(plainly(&rules, input, principal)).filter(|it| *it != decision.verdict);
            prop_assert_eq!(decision.shadow.map(|shadow| shadow.verdict), with_all);
        }
    }

    #[test]
    fn a_rule_with_no_conditions_is_a_buckets(
        rules in vec(
            (
                select(vec!["allow", "allow", "ask", "deny"]),
                select(vec!["*", "Bash", "read_file", "write_file", "edit_file", "web_fetch", "mcp__*"]),
            ),
            1..4,
        ),
        calls in vec(super::calls::call(), 6),
    ) {
        let own = Vec::from_iter(rules.iter().map(|&(verb, tool)| json!({verb: tool})));
        let own = policy(&[json!({"format": "callgate/1", "rules": own}).to_string()]);
        let mut buckets = json!({"version": 2, "allow": [], "ask": [], "deny": []});
        for (verb, tool) in rules {
            buckets[verb].as_array_mut().unwrap().push(json!({"tool": tool}));
        }
        let buckets = policy(&[buckets.to_string()]);
        for call in &calls {
            let verdict = |policy| decided(policy, call.tool, &call.input, None).verdict;
            prop_assert_eq!(verdict(&own), verdict(&buckets), "{:?}", call);
        }
    }
}
