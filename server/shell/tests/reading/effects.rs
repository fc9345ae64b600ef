//! The structure and the effect of commands.

use callgate_model::program::{CommandEffect, Programs};
use callgate_model::{Actions, Arena, Budget, Meaning, Role, Scratch};
use callgate_shell::Line;
use serde_json::Value;

const ROWS: &str = r#"
ship|sp:
  dashed: true
  selects: -n|--namespace
  values: -o|--output
  writes: --log
  flags: -q|--quiet
  groups: fleet dock
  when: {--pretend: {dry_run: true, effect: read}, --unsafe: {effect: write}}
  subcommands:
    list|ls describe-*: {effect: read, when: {operand=secret*&-o=yaml|json: {effect: secret}}}
    describe-key: {effect: secret}
    remove|rm: {effect: destroy, flags: -f|--force -n|--dry-run, when: {-n: {dry_run: true, effect: read}}}
    tag: {effect: read, other_options: plain, when: {operands>0: {effect: write}, --: {effect: destroy}}}
    call: {effect: read, values: -X|--method, when: {-X: {effect: write}, -X=get: {effect: read}}}
    crate: {subcommands: {rm: {means: ship remove}}}
    eval: {takes: {module: -m}, effect: read}
sink: {means: ship remove --force}
"#;

/// Looks at the meaning of each command of a line that needs an allow.
pub(super) fn each_meaning<T>(
    line: &str,
    own: Option<&Programs>,
    look: impl Fn(Meaning<'_>) -> T,
) -> Vec<T> {
    let (arena, budget) = (Arena::new(), Budget::for_request());
    let scratch = Scratch { arena: &arena, budget: &budget };
    let mut actions = Actions::new(super::paths(&arena, &budget));
    callgate_shell::read(Line::Text(line), "", own, &mut actions);
    let (actions, _) = actions.finish();
    let main = actions.iter().filter(|action| action.role == Role::Main);
    let commands = main.filter_map(|action| action.subject.command());
    commands.map(|command| look(callgate_shell::meaning(scratch, own, command))).collect()
}

fn shown(meaning: Meaning<'_>) -> String {
    let form = meaning.forms[0];
    let mut words = vec![form.program.to_string()];
    words.extend(form.subcommand.iter().map(ToString::to_string));
    words.extend(form.options.iter().map(|given| match given.value {
        Some(value) => format!("{}={}", given.name(), value.text),
        None => given.name().to_string(),
    }));
    words.extend(form.operands.iter().map(|operand| format!("<{}>", operand.word.text)));
    words.join(" ")
}

#[test]
fn spellings_have_one_structure() {
    let rows = serde_yaml::from_str(ROWS).unwrap();
    for (line, structure) in [
        ("sp ls -qoyaml a", "ship list --quiet --output=yaml <a>"),
        ("ship -n x fleet dock describe-y", "ship fleet dock describe-y --namespace=x"),
        ("ship crate rm a -f", "ship remove --force <a>"),
        ("ship -f rm a", "ship remove --force <a>"),
        ("ship rm -n a", "ship remove --dry-run <a>"),
        ("sink a", "ship remove --force <a>"),
        ("ship-rm a", "ship remove <a>"),
        ("/opt/Ship3.12.cmd rm -- -f", "ship remove <-f>"),
        ("ship eval -qmpip install -q", "ship eval --quiet -m <pip> <install> <-q>"),
        ("other -ab c --d=e", "other -a -b --d=e <c>"),
    ] {
        assert_eq!(each_meaning(line, Some(&rows), shown)[0], structure, "{line}");
    }
}

#[test]
fn each_form_has_its_effect() {
    use CommandEffect::{Destroy, Read, Secret, Write};
    let rows = serde_yaml::from_str(ROWS).unwrap();
    for (line, effect, is_dry_run) in [
        ("ship fleet describe-x", Some(Read), false),
        ("ship describe-key", Some(Secret), false),
        ("ship -o YAML ls secrets", Some(Secret), false),
        ("ship ls secrets", Some(Read), false),
        ("ship ls secrets -o \"$X\"", None, false),
        ("ship ls pods -o \"$X\"", Some(Read), false),
        ("ship ls --other", None, false),
        ("ship ls --log a", Some(Write), false),
        ("ship --unsafe ls", Some(Write), false),
        ("ship other", None, false),
        ("ship fleet", None, false),
        ("ship tag --other", Some(Read), false),
        ("ship tag a", Some(Write), false),
        ("ship tag -- a", Some(Destroy), false),
        ("ship tag $X", None, false),
        ("ship call --method=GET", Some(Read), false),
        ("ship call -X GET -X PUT", None, false),
        ("ship rm -fn a", Some(Read), true),
        ("ship --pretend rm a", Some(Read), true),
        ("ship rm -n --no-dry-run a", None, false),
        ("ship rm --dry-run=false a", None, false),
        ("ship rm -- -n", Some(Destroy), false),
        ("ship rm --help", Some(Read), true),
        ("ship eval -m x", Some(Write), false),
        ("./ship ls", None, false),
        ("other --version", None, false),
    ] {
        let found = each_meaning(line, Some(&rows), |it| (it.effect(), it.is_dry_run()));
        assert_eq!(found[0], (effect, is_dry_run), "{line}");
    }
}

/// Prints the lines of the file that `LABELLED_COMMANDS` names whose label and effect differ:
/// `LABELLED_COMMANDS=FILE cargo test -p callgate-shell --test reading labels -- --nocapture`.
/// With no file, those bundled here must all agree.
#[test]
fn labels_agree_with_effects() {
    let file = std::env::var_os("LABELLED_COMMANDS");
    let lines = match &file {
        Some(path) => std::fs::read_to_string(path).unwrap(),
        None => include_str!("../labelled.jsonl").into(),
    };
    let mut differing = 0;
    for line in lines.lines() {
        let labelled: Value = serde_json::from_str(line).unwrap();
        let (command, label) = (labelled["command"].as_str().unwrap(), &labelled["read_only"]);
        let effects = each_meaning(command, None, |meaning| meaning.effect());
        if *label != effects.iter().all(|effect| *effect == Some(CommandEffect::Read)) {
            println!("read_only: {label}, {effects:?}: {command}");
            differing += 1;
        }
    }
    println!("{differing} of {} differ", lines.lines().count());
    assert!(file.is_some() || differing == 0);
}
