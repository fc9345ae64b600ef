//! The builtins that change how the rest of a line is read.

use bumpalo::collections::Vec as List;

use super::command::{Arg, Command, Doubt};
use super::flow::{Flow, Scope, Stream};
use super::simple::Invocation;
use super::variables::is_dangerous;
use super::world::{Function, Variable, World, Worlds};
use super::{STEP, Shell};
use crate::call::Need;
use crate::text::is_name;

/// The options of `set` that only make a shell stricter or more talkative.
const SAFE_LETTERS: &str = "eEfuvxCTo";
const SAFE_OPTIONS: [&str; 9] = [
    "errexit",
    "errtrace",
    "functrace",
    "noclobber",
    "noglob",
    "nounset",
    "pipefail",
    "verbose",
    "xtrace",
];

/// Builtins, with the word that makes them redefine commands.
const RENAMING: [(&str, &str); 4] =
    [("shopt", "expand_aliases"), ("hash", "-p"), ("enable", "-f"), ("enable", "-n")];

impl<'a> Shell<'a, '_> {
    /// Runs the command, if it is one of these builtins.
    pub(super) fn builtin(
        &mut self,
        call: Invocation<'a>,
        world: &'a World<'a>,
        scope: Scope<'a>,
    ) -> Option<Flow<'a>> {
        let (name, operands) = call.words.split_first()?;
        let handle = match name.text {
            "cd" | "chdir" | "pushd" | "popd" => Self::change_directory,
            "export" | "declare" | "typeset" | "local" | "readonly" => Self::declare,
            "exit" | "return" | "break" | "continue" => Self::leave,
            "unset" => Self::unset,
            "set" => Self::set,
            "shift" => Self::shift,
            "alias" => Self::alias,
            "source" | "." => {
                let mut flow = self.run(call, world, scope);
                flow.add(self.arena, &flow.map(self.arena, |after| after.forgotten(self.arena)));
                return Some(flow);
            }
            "let" | "test" | "[" | "printf" | "read" => {
                // The others evaluate only the subscript of a name.
                let evaluates = |operand: &&Arg<'_>| {
                    name.text == "let"
                        || operand.text.split_once('[').is_some_and(|(name, _)| is_name(name))
                };
                let world = operands
                    .iter()
                    .filter(evaluates)
                    .fold(world, |world, operand| self.arithmetic(operand.text, world, scope));
                return Some(self.run(call, world, scope));
            }
            "shopt" | "hash" | "enable"
                if operands.iter().any(|each| RENAMING.contains(&(name.text, each.text))) =>
            {
                self.hold("it changes what the name of a command stands for");
                return None;
            }
            _ => return None,
        };
        Some(handle(self, self.command(call), operands, world, scope))
    }

    fn change_directory(
        &mut self,
        command: Command<'a>,
        operands: &'a [Arg<'a>],
        world: &'a World<'a>,
        scope: Scope<'a>,
    ) -> Flow<'a> {
        let command = self.emit(command, Need::Company, scope);
        let unknown = Arg::unknown(Doubt::Word);
        let is_plain = |operand: &&Arg<'_>| matches!(operand.text, "-L" | "-P" | "-e" | "--");
        let (mut pushed, operand) =
            (world.pushed, operands.iter().find(|operand| !is_plain(operand)));
        let target = match (command.name, operand) {
            ("popd", None) => pushed.split_off_last().map_or(unknown, |top| unknown.part(top)),
            ("cd" | "chdir", None) => world.value("HOME"),
            (_, Some(dash)) if dash.text == "-" => world.value("OLDPWD"),
            ("cd" | "chdir" | "pushd", Some(path))
                if !path.text.starts_with(['-', '+']) && world.variable("CDPATH").is_none() =>
            {
                *path
            }
            _ => {
                pushed = &[];
                unknown
            }
        };
        if command.name == "pushd" {
            pushed = List::from_iter_in(pushed.iter().copied().chain([world.cwd]), self.arena)
                .into_bump_slice();
            self.spend(size_of_val(pushed));
        }
        let cwd = self.enter(world.cwd, target, Some(command), Need::Boundary, scope);
        let moved = self.arena.alloc(World { pushed, ..*world.moved(self.arena, cwd) });
        Flow { succeeded: Worlds::of(moved), failed: Worlds::of(world), prints: Stream::Empty }
    }

    fn declare(
        &mut self,
        mut command: Command<'a>,
        operands: &'a [Arg<'a>],
        before: &'a World<'a>,
        scope: Scope<'a>,
    ) -> Flow<'a> {
        let (options, names) = operands
            .split_at(operands.iter().take_while(|each| each.text.starts_with(['-', '+'])).count());
        let has = |letters: &[char]| options.iter().any(|option| option.text.contains(letters));
        let exports = command.name == "export" || has(&['x']);
        let is_local = command.name == "local"
            || (matches!(command.name, "declare" | "typeset") && !has(&['g']));
        if names.is_empty() || has(&['p', 'f', 'F']) {
            self.emit(command, Need::Allow, scope);
            return Flow::leaves(before).printing(Stream::Unknown);
        }

        let (mut world, mut spelt_out) = (before, List::new_in(self.arena));
        for word in names {
            self.check_subscripts(word.text);
            let (target, value) = word
                .text
                .split_once('=')
                .map_or((word.text, None), |(name, value)| (name, Some(word.part(value))));
            let name = target.trim_end_matches('+');
            // An array's elements are expanded again, even if they were quoted.
            if let Some(list) =
                value.filter(|value| value.text.starts_with('(') && has(&['a', 'A']))
            {
                self.child(list, None, world, scope);
            }
            if !is_name(name) || (has(&['n']) && command.name != "export") {
                // It sets some variable, or makes one stand for another.
                spelt_out.push(word.typed);
                world = self.arena.alloc(World { is_blind: true, ..*world });
                continue;
            }
            if is_local && let Some(frame) = &mut self.exits.function {
                frame.locals.push((name, before.variable(name).copied()));
            }
            let value = match value {
                _ if has(&['i', 'l', 'u', 'c', 'a', 'A']) => Arg::unknown(Doubt::Word),
                Some(value) if name != target => self.appended(world.value(name), value),
                Some(value) => Arg { typed: word.typed, ..value },
                None if is_local && self.exits.function.is_some() => Arg::unknown(Doubt::Word),
                None => world.value(name),
            };
            if (exports || is_dangerous(name))
                && let assignment = self.assignment(name, value, world)
                && !assignment.is_harmless
            {
                // A deny on `NAME=*` holds however the name is set.
                self.emit(
                    Command::new(self.arena, &[], self.arena.alloc([assignment]), &[]),
                    Need::Nothing,
                    scope,
                );
                spelt_out.push(word.text.split_inclusive('=').next().unwrap_or(name));
            }
            world = self.bind(name, value, world);
            if command.name == "readonly" || has(&['r', 'i', 'l', 'u', 'c']) {
                let wilful =
                    world.variable(name).map(|variable| Variable { is_wilful: true, ..*variable });
                world = world.with(self.arena, name, wilful);
            }
        }
        command.spelt_out = spelt_out.into_bump_slice();
        self.emit(
            command,
            if command.spelt_out.is_empty() && !has(&['i']) { Need::Company } else { Need::Allow },
            scope,
        );
        let mut flow = Flow::leaves(world);
        if command.name == "local" && self.exits.function.is_none() {
            flow.add(self.arena, &Flow::leaves(before));
        }
        flow
    }

    fn unset(
        &mut self,
        command: Command<'a>,
        operands: &'a [Arg<'a>],
        before: &'a World<'a>,
        scope: Scope<'a>,
    ) -> Flow<'a> {
        let names =
            || operands.iter().filter(|operand| !operand.is_option()).map(|operand| operand.text);
        let is_weighty = names().any(|name| !is_name(name) || is_dangerous(name));
        self.emit(command, if is_weighty { Need::Allow } else { Need::Company }, scope);
        let mut worlds = Worlds::of(before);
        for name in names() {
            let flow = self.in_each(&worlds, |this, world| {
                this.check_subscripts(name);
                let world = match is_name(name) {
                    true => this.bind(name, Arg::unknown(Doubt::Word), world),
                    false => this.arena.alloc(World { is_blind: true, ..*world }),
                };
                // The name may be a function's.
                let mut worlds = Worlds::of(world);
                worlds.add(this.arena, world.define(this.arena, name, None));
                Flow::either(worlds)
            });
            worlds = flow.succeeded;
        }
        Flow::either(worlds)
    }

    fn set(
        &mut self,
        command: Command<'a>,
        operands: &'a [Arg<'a>],
        world: &'a World<'a>,
        scope: Scope<'a>,
    ) -> Flow<'a> {
        let is_safe = |operand: &Arg<'_>| match operand.text.strip_prefix(['-', '+']) {
            Some(letters) => letters.chars().all(|letter| SAFE_LETTERS.contains(letter)),
            None => SAFE_OPTIONS.contains(&operand.text),
        };
        let (arguments, is_free) = match operands {
            [] => (world.arguments, false),
            [dashes, rest @ ..] if dashes.text == "--" => (Some(rest), true),
            _ if operands.iter().all(is_safe) => {
                (world.arguments.filter(|_| operands.iter().all(|each| each.text != "-")), true)
            }
            _ => (None, false),
        };
        self.emit(command, if is_free { Need::Company } else { Need::Allow }, scope);
        Flow::leaves(self.arena.alloc(World { arguments, ..*world }))
    }

    fn shift(
        &mut self,
        command: Command<'a>,
        operands: &'a [Arg<'a>],
        world: &'a World<'a>,
        scope: Scope<'a>,
    ) -> Flow<'a> {
        self.emit(command, Need::Company, scope);
        let count = operands.first().map_or(Some(1), |count| count.text.parse().ok());
        let arguments = world.arguments.zip(count).and_then(|(arguments, count)| {
            let are_single =
                arguments.iter().take(count).all(|each| each.doubt < Doubt::Words && !each.is_glob);
            are_single.then(|| arguments.get(count..).unwrap_or(arguments))
        });
        Flow::leaves(self.arena.alloc(World { arguments, ..*world }))
    }

    /// An alias may be used by a later call to the same shell, so denies see its text now.
    fn alias(
        &mut self,
        command: Command<'a>,
        operands: &'a [Arg<'a>],
        world: &'a World<'a>,
        scope: Scope<'a>,
    ) -> Flow<'a> {
        self.emit(command, Need::Allow, scope);
        let mut after = world;
        for operand in operands {
            if let Some((name, text)) = operand.text.split_once('=')
                && self.spend(STEP)
            {
                self.foresee(operand.part(text), world);
                after = after
                    .define(self.arena, name, Some(Function { name, body: None }))
                    .unwrap_or(after);
            }
        }
        // Whether aliases are expanded depends on the shell.
        let mut flow = Flow::leaves(world);
        flow.add(self.arena, &Flow::leaves(after));
        flow
    }

    fn leave(
        &mut self,
        command: Command<'a>,
        operands: &'a [Arg<'a>],
        world: &'a World<'a>,
        scope: Scope<'a>,
    ) -> Flow<'a> {
        self.emit(command, Need::Company, scope);
        let has_left = match (command.name, &mut self.exits.function) {
            ("exit", _) => true,
            ("return", Some(frame)) => {
                frame.returns.add(self.arena, [world]);
                true
            }
            ("return", None) => false,
            _ => {
                self.exits
                    .loops
                    .iter_mut()
                    .rev()
                    .take(if operands.is_empty() { 1 } else { usize::MAX })
                    .for_each(|left| left.add(self.arena, [world]));
                !self.exits.loops.is_empty()
            }
        };
        if has_left && operands.len() <= 1 { Flow::default() } else { Flow::leaves(world) }
    }
}
