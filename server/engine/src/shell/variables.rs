//! Assignments: what they change, and which of them need an allow.

use std::sync::LazyLock;

use serde::Deserialize;

use super::Shell;
use super::command::{Arg, Assignment, Command, Doubt};
use super::flow::Scope;
use super::world::World;
use crate::call::Need;
use crate::pattern::Pattern;
use crate::table::embedded;
use crate::text::{is_name, join};

static NAMES: LazyLock<Names> =
    LazyLock::new(|| embedded(include_str!("../../data/variables.yaml")));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Names {
    harmless: NameList,
    workspace_paths: NameList,
    dangerous: NameList,
    commands: NameList,
}

#[derive(Deserialize)]
#[serde(from = "Vec<String>")]
struct NameList(Vec<Pattern>);

impl From<Vec<String>> for NameList {
    fn from(names: Vec<String>) -> Self {
        Self(names.iter().map(|name| Pattern::wildcard(name)).collect())
    }
}

impl NameList {
    fn has(&self, name: &str) -> bool {
        self.0.iter().any(|pattern| pattern.matches(name))
    }
}

/// Whether setting or unsetting it needs an allow even with no command after it.
pub(super) fn is_dangerous(name: &str) -> bool {
    NAMES.dangerous.has(name)
}

/// Whether the value of this variable or setting is a command that some program runs.
pub(super) fn names_command(name: &str) -> bool {
    NAMES.commands.has(name)
}

impl<'a> Shell<'a, '_> {
    /// An assignment that a command will see.
    pub(super) fn assignment(
        &mut self,
        name: &'a str,
        value: Arg<'a>,
        world: &'a World<'a>,
    ) -> Assignment<'a> {
        let site = self.actions.site;
        let is_inside = |path: &'a str| {
            site.ends(site.locate(world.cwd, path)).iter().all(|place| place.is_inside())
        };
        // `PYTHONPATH=src:$PYTHONPATH` adds nothing but `src`.
        let inherits = value
            .typed
            .trim_end_matches(['"', '}'])
            .strip_suffix(name)
            .is_some_and(|start| start.ends_with(":$") || start.ends_with(":${"));
        let added = value
            .text
            .strip_suffix(":\0")
            .filter(|_| inherits && world.variable(name).is_none())
            .unwrap_or(value.text);
        let is_harmless = NAMES.harmless.has(name)
            || (NAMES.workspace_paths.has(name) && added.split(':').all(is_inside));
        if !is_harmless && names_command(name) {
            self.foresee(value, world);
        }
        let [text, typed] =
            [value.text, value.typed].map(|value| join(self.arena, [name, "=", value], ""));
        Assignment { name, word: Arg { text, typed, ..value }, is_harmless }
    }

    /// Sets a variable of the shell itself.
    pub(super) fn assign(
        &mut self,
        name: &'a str,
        value: Arg<'a>,
        world: &'a World<'a>,
        scope: Scope<'a>,
    ) -> &'a World<'a> {
        if is_dangerous(name) {
            let assignment = self.assignment(name, value, world);
            if !assignment.is_harmless {
                self.emit(
                    Command::new(self.arena, &[], self.arena.alloc([assignment]), &[]),
                    Need::Allow,
                    scope,
                );
            }
        }
        self.bind(name, value, world)
    }

    /// Gives a variable its value, with no action.
    pub(super) fn bind(
        &mut self,
        name: &'a str,
        value: Arg<'a>,
        world: &'a World<'a>,
    ) -> &'a World<'a> {
        self.check_subscripts(value.text);
        if self.spend(size_of_val(world.variables) / 16) {
            world.set(self.arena, name, value)
        } else {
            world
        }
    }

    /// Forgets what an expression could assign, by itself or through a value that it evaluates.
    pub(super) fn arithmetic(
        &mut self,
        expression: &'a str,
        mut world: &'a World<'a>,
        scope: Scope<'a>,
    ) -> &'a World<'a> {
        self.check_subscripts(expression);
        for text in world.variables.iter().map(|each| each.value.text).chain([expression]) {
            if !self.spend(text.len()) {
                break;
            }
            for name in assigned_names(text) {
                // The assignment may be skipped, so the old value counts too.
                let is_number =
                    |old: Arg<'_>| old.doubt == Doubt::Number || old.text.parse::<u64>().is_ok();
                let was_number = world.variable(name).is_none_or(|old| is_number(old.value));
                let value = Arg::unknown(if was_number { Doubt::Number } else { Doubt::Word });
                world = self.assign(name, value, world, scope);
            }
        }
        world
    }

    /// Arithmetic runs the substitutions in `name[…]`, even if they were quoted or held in a value.
    pub(super) fn check_subscripts(&mut self, text: &str) {
        let mut pieces = text.split('[');
        let mut before = pieces.next().unwrap_or_default();
        for piece in pieces {
            let subscript = piece.split(']').next().unwrap_or_default();
            let follows_name =
                before.ends_with(|last: char| last.is_ascii_alphanumeric() || last == '_');
            if follows_name && (subscript.contains("$(") || subscript.contains('`')) {
                self.hold("a value in it holds a command that arithmetic would run");
            }
            before = piece;
        }
    }
}

/// The variables that an arithmetic expression assigns to.
fn assigned_names(text: &str) -> impl Iterator<Item = &str> {
    let is_part = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let starts = text.match_indices(is_part).map(|(at, _)| text.split_at(at));
    starts.filter(move |(before, _)| !before.ends_with(is_part)).filter_map(
        move |(before, rest)| {
            let name = rest.split(|character| !is_part(character)).next()?;
            let (before, after) = (before.trim_end(), rest.get(name.len()..)?.trim_start());
            let steps =
                ["++", "--"].iter().any(|step| before.ends_with(step) || after.starts_with(step));
            let operator = after.trim_start_matches(['+', '-', '*', '/', '%', '&', '|', '^']);
            let operator =
                operator.strip_prefix("<<").or(operator.strip_prefix(">>")).unwrap_or(operator);
            let assigns = operator.starts_with('=') && !operator.starts_with("==");
            (is_name(name) && (steps || assigns)).then_some(name)
        },
    )
}
