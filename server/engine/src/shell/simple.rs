//! One simple command: its expansions, assignments and redirects.

use bumpalo::collections::Vec as List;

use super::Shell;
use super::command::{Arg, Assignment, Command, Doubt, Redirected};
use super::effects::is_file;
use super::expand::PIPE_FILE;
use super::flow::{Flow, Scope, Stream};
use super::syntax::{Redirection, Simple, TypedAssignment as Setting, TypedRedirect as Redirect};
use super::world::World;
use crate::call::Need;
use crate::rule::Access;
use crate::text::join;
use callgate_model::Position;

const MAX_DEFAULTS: usize = 8;
/// In a POSIX shell, the assignments before these last.
const SPECIAL_BUILTINS: [&str; 12] = [
    ":", ".", "source", "eval", "exec", "export", "readonly", "set", "shift", "times", "trap",
    "unset",
];

/// A command about to be run.
#[derive(Clone, Copy, Default)]
pub(super) struct Invocation<'a> {
    pub words: &'a [Arg<'a>],
    pub assignments: &'a [Assignment<'a>],
    pub redirects: &'a [Redirected<'a>],
    /// A redirect opens a file.
    pub opens_file: bool,
    pub position: Position,
}

/// What a command's redirects come to.
pub(super) struct Plumbing<'a> {
    pub scope: Scope<'a>,
    list: &'a [Redirected<'a>],
    opens_file: bool,
}

impl<'a> Shell<'a, '_> {
    /// Runs a command as it stands, and again as if each unknown `${name:-…}` took its default.
    pub(super) fn simple_with_defaults(
        &mut self,
        simple: &'a Simple<'a>,
        world: &'a World<'a>,
        scope: Scope<'a>,
    ) -> Flow<'a> {
        let (arena, mut flow) = (self.arena, self.simple(simple, world, scope));
        let names =
            || simple.defaulted().filter(|name| world.value(name).text == "\0").take(MAX_DEFAULTS);
        if names().next().is_some() {
            let unset = names().fold(world, |world, name| world.set(arena, name, Arg::default()));
            let restore =
                |after: &'a World<'a>, name| match after.variable(name) == unset.variable(name) {
                    true => after.with(arena, name, world.variable(name).copied()),
                    false => after,
                };
            flow.add(
                arena,
                &self.simple(simple, unset, scope).map(arena, |after| names().fold(after, restore)),
            );
        }
        flow
    }

    fn simple(
        &mut self,
        simple: &'a Simple<'a>,
        mut world: &'a World<'a>,
        scope: Scope<'a>,
    ) -> Flow<'a> {
        let (arena, start) = (self.arena, self.actions.len());
        let scope = if world.is_fed && scope.input == Stream::Empty {
            scope.fed(Stream::Unknown)
        } else {
            scope
        };
        let words = self.expand(simple.words, &mut world, scope);
        if words.is_empty() {
            for setting in simple.assignments {
                let value = self.value_of(setting, &mut world, scope);
                world = self.assign(setting.name, value, world, scope);
            }
            let prints = self.redirect(simple.redirects, &mut world, scope).scope.input;
            return Flow::leaves(world).printing(if simple.redirects.is_empty() {
                Stream::Empty
            } else {
                prints.then(Stream::Unknown)
            });
        }
        let Plumbing { scope: inner, list, opens_file } =
            self.redirect(simple.redirects, &mut world, scope);

        let mut assignments = List::from_iter_in(scope.assignments.iter().copied(), arena);
        let mut temporary = world;
        for setting in simple.assignments {
            let value = self.value_of(setting, &mut temporary, scope);
            let mut assignment = self.assignment(setting.name, value, temporary);
            // `IFS= read` is the usual way to read a line, and reaches nothing else.
            assignment.is_harmless |=
                setting.name == "IFS" && words.first().is_some_and(|word| word.text == "read");
            assignments.push(assignment);
            temporary = self.bind(setting.name, value, temporary);
        }

        let expanded = self.actions.len();
        let call = Invocation {
            words,
            assignments: assignments.into_bump_slice(),
            redirects: list,
            opens_file,
            position: simple.position,
        };
        let mut flow = self.dispatch(call, temporary, inner);
        // A person reads the command before the substitutions and redirects within it.
        self.actions.move_to_end(start..expanded);

        let is_special = |word: &Arg<'_>| SPECIAL_BUILTINS.contains(&word.text);
        let lasting = (!simple.assignments.is_empty() && words.first().is_some_and(is_special))
            .then(|| flow.clone());
        for Setting { name, .. } in simple.assignments {
            flow =
                flow.map(arena, |after| match after.variable(name) == temporary.variable(name) {
                    true => after.with(arena, name, world.variable(name).copied()),
                    false => after.set(arena, name, Arg::unknown(Doubt::Word)),
                });
        }
        if let Some(lasting) = lasting {
            flow.add(arena, &lasting);
        }
        if matches!(words, [only] if only.text == "exec") && inner.input != scope.input {
            flow = flow.map(arena, |after| arena.alloc(World { is_fed: true, ..*after }));
        }
        if !simple.redirects.is_empty() {
            // If a redirect fails, the command does not run.
            flow.failed.add(arena, [world]);
        }
        flow
    }

    fn value_of(
        &mut self,
        setting: &'a Setting<'a>,
        world: &mut &'a World<'a>,
        scope: Scope<'a>,
    ) -> Arg<'a> {
        let value = self.expand_one(&setting.value, world, scope);
        if setting.append { self.appended(world.value(setting.name), value) } else { value }
    }

    pub(super) fn appended(&mut self, old: Arg<'a>, more: Arg<'a>) -> Arg<'a> {
        let old = self.afford(old);
        Arg { text: join(self.arena, [old.text, more.text], ""), ..more.and(&old) }
    }

    /// Runs a function, a builtin or a program, as the shell would choose.
    fn dispatch(
        &mut self,
        call: Invocation<'a>,
        world: &'a World<'a>,
        scope: Scope<'a>,
    ) -> Flow<'a> {
        let function = call
            .words
            .split_first()
            .and_then(|(name, rest)| Some((world.function(name.text)?, rest)));
        let Some((function, arguments)) = function else {
            return self
                .builtin(call, world, scope)
                .unwrap_or_else(|| self.run(call, world, scope));
        };
        let Some(body) = function.body else {
            self.hold("it is not known what a function or an alias in it stands for");
            return Flow::leaves(world);
        };
        self.emit(self.command(call), Need::Nothing, scope);
        self.call(body, Some(arguments), world, Scope { assignments: call.assignments, ..scope })
    }

    pub(super) fn command(&self, call: Invocation<'a>) -> Command<'a> {
        Command {
            position: call.position,
            ..Command::new(self.arena, call.words, call.assignments, call.redirects)
        }
    }

    pub(super) fn redirect(
        &mut self,
        redirects: &'a [Redirect<'a>],
        world: &mut &'a World<'a>,
        outer: Scope<'a>,
    ) -> Plumbing<'a> {
        let (mut scope, mut opens_file) = (outer, false);
        let mut list = List::with_capacity_in(redirects.len(), self.arena);
        for redirect in redirects {
            let commands = self.commands;
            let target = self.expand_one(&redirect.target, world, outer);
            if matches!(redirect.kind, Redirection::Read | Redirection::ReadWrite) {
                self.touch(Access::Read, world.cwd, target, Need::Boundary, outer);
            }
            if matches!(redirect.kind, Redirection::Write | Redirection::ReadWrite) {
                self.touch(Access::Write, world.cwd, target, Need::Allow, outer);
            }
            // Bash expands the file of `>&` a second time.
            let is_live = target.doubt > Doubt::Number
                || target.text.contains(['$', '`', '\'', '"', '\\', '(', '{', '~']);
            if redirect.operator.ends_with(">&") && is_live {
                self.hold("the file after a `>&` in it would be expanded twice");
            }
            let names_file = !matches!(
                redirect.kind,
                Redirection::Duplicate | Redirection::Heredoc | Redirection::HereString
            ) && is_file(target.text);
            opens_file |= names_file;
            if let Some(name) = redirect.variable {
                *world = self.assign(name, Arg::unknown(Doubt::Word), world, outer);
            }
            if redirect.feeds {
                scope = match redirect.kind {
                    Redirection::Heredoc if self.commands == commands => {
                        outer.fed(Stream::Text(target))
                    }
                    // As typed, it is more than text.
                    Redirection::Heredoc | Redirection::HereString => {
                        outer.fed(Stream::Text(Arg { typed: "", ..target }))
                    }
                    _ if target.is_download && target.text == PIPE_FILE => {
                        outer.piped(Stream::Download)
                    }
                    _ if target.text == "/dev/null" => outer.fed(Stream::Empty),
                    _ if names_file => outer.fed(Stream::Unknown),
                    // Another descriptor, which could hold anything.
                    _ => outer.piped(outer.input.then(Stream::Unknown)),
                };
            }
            // The body of a heredoc is left out of what rules see.
            let target =
                if redirect.kind == Redirection::Heredoc { Arg::default() } else { target };
            list.push(Redirected { operator: redirect.operator, target });
        }
        Plumbing { scope, list: list.into_bump_slice(), opens_file }
    }
}
