//! Text that is handed to a shell.

use bumpalo::collections::Vec as List;

use super::command::{Arg, Doubt};
use super::flow::{Flow, Scope, Stream};
use super::syntax::Node;
use super::world::{World, Worlds};
use super::{Hazard, Shell};
use crate::text::UNKNOWN;

pub(super) const UNKNOWN_SCRIPT: &str = "a shell in it is fed text that is not known";

/// A script that waits for a signal, with the worlds that the shell has been in since.
pub(super) struct Trap<'a> {
    pub script: &'a Node<'a>,
    pub scope: Scope<'a>,
    pub worlds: Worlds<'a>,
}

impl<'a> Shell<'a, '_> {
    /// Runs shell text in a new shell, which inherits only the variables that were exported.
    pub(super) fn child(
        &mut self,
        text: Arg<'a>,
        arguments: Option<&'a [Arg<'a>]>,
        parent: &'a World<'a>,
        scope: Scope<'a>,
    ) -> Stream<'a> {
        let script = self.parse(text);
        let is_sure =
            |name: &str| name == "HOME" || scope.assignments.iter().any(|each| each.name == name);
        let sure = parent.variables.iter().copied().filter(|variable| is_sure(variable.name));
        let variables = List::from_iter_in(sure, self.arena).into_bump_slice();
        let mut worlds = Worlds::of(self.arena.alloc(World {
            cwd: parent.cwd,
            variables,
            arguments,
            ..World::default()
        }));
        if parent.variables.iter().any(|each| !is_sure(each.name) && each.name != "OLDPWD")
            || !parent.functions.is_empty()
        {
            worlds.add(self.arena, [&*self.arena.alloc(World { arguments, ..*parent })]);
        }
        self.apart(script, &worlds, scope).prints
    }

    pub(super) fn fed_shell(&mut self, world: &'a World<'a>, scope: Scope<'a>) -> Stream<'a> {
        if scope.is_piped || !matches!(scope.input, Stream::Text(_)) {
            self.hold(UNKNOWN_SCRIPT);
        }
        match scope.input {
            Stream::Text(text) => return self.child(text, None, world, scope.fed(Stream::Empty)),
            Stream::Download => self.hazard(Hazard::DownloadRun),
            _ => {}
        }
        Stream::Unknown
    }

    /// A trap runs at some later time, so it is walked now and again when its shell ends.
    pub(super) fn trap(
        &mut self,
        text: Arg<'a>,
        signals: impl Iterator<Item = Arg<'a>>,
        world: &'a World<'a>,
        scope: Scope<'a>,
    ) -> Flow<'a> {
        let script = self.parse(text);
        let after = self.apart(script, &Worlds::of(world), scope).worlds(self.arena);
        self.traps.push(Trap { script, scope, worlds: Worlds::default() });
        let mut interrupts = signals.filter(|signal| !matches!(signal.text, "EXIT" | "0"));
        if interrupts.next().is_some() && after.iter().any(|after| after != world) {
            self.hold("a trap in it could change a variable or the directory at any time");
        }
        Flow::leaves(world)
    }

    /// Shows denies some text that may be run one day, such as an alias. It needs no allow.
    pub(super) fn foresee(&mut self, text: Arg<'a>, world: &'a World<'a>) {
        let before = (self.is_foreseeing, self.commands, self.parser.problem);
        self.is_foreseeing = true;
        let script = self.parse(text);
        self.apart(script, &Worlds::of(world), Scope { is_launched: true, ..Scope::default() });
        (self.is_foreseeing, self.commands, self.parser.problem) = before;
    }

    /// Parses text that is handed to a shell. What is known of it is judged even if not all is.
    pub(super) fn parse(&mut self, text: Arg<'a>) -> &'a Node<'a> {
        if text.is_download {
            self.hazard(Hazard::DownloadRun);
        }
        if text.doubt > Doubt::Number {
            self.hold(UNKNOWN_SCRIPT);
        }
        let stand_in = if text.doubt == Doubt::Number { "$$" } else { "${_}" };
        let source = if text.is_known() {
            text.text
        } else {
            self.arena.alloc_str(&text.text.replace(UNKNOWN, stand_in))
        };
        self.parser.parse(source, super::Dialect::Bash)
    }
}
