//! Runs a program: finds what it runs in turn, and who needs an allow.

use bumpalo::collections::Vec as List;

use super::command::{Arg, Command, Doubt};
use super::effects::is_file;
use super::flow::{Flow, Scope, Stream};
use super::programs::{Free, Kind, Programs, Stdin, Wrapper};
use super::simple::Invocation;
use super::usage::Usage;
use super::world::{World, Worlds};
use super::{Hazard, Shell};
use crate::call::Need;
use crate::text::{UNKNOWN, is_name};

const MAX_READINGS: usize = 32;
/// Where a program of a known name can be taken to be that program.
const SYSTEM_DIRECTORIES: [&str; 4] = ["", "/bin/", "/usr/bin/", "/usr/local/bin/"];

impl<'a> Shell<'a, '_> {
    pub(super) fn run(
        &mut self,
        call: Invocation<'a>,
        world: &'a World<'a>,
        scope: Scope<'a>,
    ) -> Flow<'a> {
        let mut command = self.command(call);
        let Some(first) = call.words.first() else { return Flow::leaves(world) };
        if first.is_download {
            self.hazard(Hazard::DownloadRun);
        }
        if !first.is_known() || first.is_glob {
            self.actions.hold("the name of a program in it is not known");
        }
        if let Stream::Text(text) = scope.input {
            command.input = text.text;
            if matches!(command.name, "tee" | "patch" | "apply_patch")
                || (command.name == "cat" && call.opens_file)
            {
                self.actions.contents.extend(text.typed.ends_with('\n').then_some(text.typed));
            }
        }
        let own = self.programs.and_then(|programs| programs.get(command.name));
        command.program = own.or_else(|| Programs::built_in().get(command.name));
        let Some(program) = command.program else {
            self.emit(command, Need::Allow, scope);
            return Flow::leaves(world).printing(self.prints(&command, None, true, scope));
        };

        let (mut flow, mut guesses, mut tried) = (Flow::default(), List::new_in(self.arena), 0);
        let mut next = Some(0_u32);
        while let Some(guess) = next {
            let usage = Usage::read(self.arena, program, call.words, guess);
            // Each later unlisted option is tried with a value too.
            guesses.extend(
                (u32::BITS - guess.leading_zeros()..usage.guesses.min(u32::BITS))
                    .map(|bit| guess | 1 << bit),
            );
            let ended = self.run_as(command, &usage, call, world, scope);
            flow.add(self.arena, &ended);
            (next, tried) = (guesses.pop(), tried + 1);
            if tried == MAX_READINGS && next.take().is_some() {
                self.actions
                    .hold("too many unlisted options stand before the command that one runs");
            }
        }
        flow
    }

    fn run_as(
        &mut self,
        mut command: Command<'a>,
        usage: &Usage<'a>,
        call: Invocation<'a>,
        mut world: &'a World<'a>,
        scope: Scope<'a>,
    ) -> Flow<'a> {
        let (site, mut cwd) = (self.actions.site, world.cwd);
        let stays_inside = usage.all(Kind::Directory).all(|directory| {
            let place = site.locate(cwd, directory.text);
            cwd = site.join(cwd, directory.text);
            self.spend(cwd.len()) && site.ends(place).iter().all(|end| end.is_inside())
        });
        if stays_inside {
            command.see_through(self.arena, usage.first_operand);
        }

        let runs = runs_something(usage, scope);
        let start = self.actions.len();
        let kept = self.arena.alloc(command);
        let need_to_enter = if runs && usage.wrapper() != Wrapper::Launcher {
            Need::Boundary
        } else {
            Need::Nothing
        };
        let cwd = usage
            .all(Kind::Directory)
            .fold(world.cwd, |cwd, path| self.enter(cwd, path, kept, need_to_enter, scope));
        let names_file = self.file_effects(usage, cwd, scope);
        for name in usage.all(Kind::Variable) {
            world = match is_name(name.text) {
                true => self.assign(
                    name.text,
                    Arg {
                        is_download: scope.input.is_download(),
                        ..Arg::unknown(self.doubt_of(scope.input))
                    },
                    world,
                    scope,
                ),
                false => self.arena.alloc(World { is_blind: true, ..*world }),
            };
        }

        let commands = self.commands;
        let flow = match runs {
            true => self.nested(|this| this.wrap(kept, usage, call, cwd, world, scope)),
            false => {
                Flow::leaves(world).printing(self.prints(&command, Some(usage), names_file, scope))
            }
        };

        let is_genuine = command
            .path()
            .strip_suffix(command.name)
            .is_some_and(|directory| SYSTEM_DIRECTORIES.contains(&directory));
        let is_free = match command.program.and_then(|program| program.free) {
            Some(Free::Always) => true,
            Some(Free::Literal) => {
                call.words.iter().all(|word| word.doubt <= Doubt::Number && !word.is_glob)
            }
            Some(Free::Piped) => scope.is_piped,
            None => false,
        };
        let need = match is_genuine {
            // What it runs answers for its assignments, so it must run something.
            true if self.commands > commands && usage.wrapper() == Wrapper::Transparent && runs => {
                Need::Nothing
            }
            true if is_free && !names_file && !call.opens_file => Need::Company,
            _ => Need::Allow,
        };
        let end = self.actions.len();
        self.emit(command, need, scope);
        self.actions.move_to_end(start..end);
        flow
    }

    /// Runs all that a wrapper runs.
    fn wrap(
        &mut self,
        command: &'a Command<'a>,
        usage: &Usage<'a>,
        call: Invocation<'a>,
        cwd: &'a str,
        before: &'a World<'a>,
        scope: Scope<'a>,
    ) -> Flow<'a> {
        let arena = self.arena;
        let mut world = if cwd == before.cwd { before } else { before.moved(arena, cwd) };
        let mut assignments = List::from_iter_in(call.assignments.iter().copied(), arena);
        for word in usage.all(Kind::Assignment) {
            let (name, value) = word.text.split_once('=').unwrap_or_default();
            let value =
                Arg { typed: word.typed.split_once('=').unwrap_or_default().1, ..word.part(value) };
            assignments.push(self.assignment(name, value, world));
            world = self.bind(name, value, world);
        }
        let call = Invocation { assignments: assignments.into_bump_slice(), ..call };
        let is_launched = scope.is_launched || usage.wrapper() == Wrapper::Launcher;
        let scope =
            Scope { outer: Some(command), assignments: call.assignments, is_launched, ..scope };

        let takes_command = !usage.command.is_empty() || usage.all(Kind::Line).next().is_some();
        if takes_command
            && usage
                .items
                .iter()
                .any(|(kind, word)| *kind != Kind::Line && word.doubt == Doubt::Words)
        {
            self.actions.hold("an unknown word in it could change which command is run");
        }
        // These run what they are given in the shell itself, so what it changes lasts.
        match command.name {
            "command" | "builtin" if !usage.command.is_empty() => {
                let call = Invocation { words: usage.command, ..call };
                return self
                    .builtin(call, world, scope)
                    .unwrap_or_else(|| self.run(call, world, scope));
            }
            "eval" if let Some(text) = usage.all(Kind::Line).next() => {
                let script = self.parse(text);
                return self.walk(script, &Worlds::of(world), scope);
            }
            "trap" if let Some(text) = usage.all(Kind::Script).next() => {
                return self.trap(text, world, scope);
            }
            _ => {}
        }

        let mut prints = Stream::Empty;
        for (words, scope) in self.inner_commands(usage, scope) {
            prints = prints.then(
                self.nested(|this| this.run(Invocation { words, ..call }, world, scope)).prints,
            );
        }
        let arguments = usage
            .items
            .iter()
            .skip_while(|(kind, _)| *kind != Kind::Script)
            .skip(2)
            .map(|(_, word)| *word);
        let arguments = (usage.stdin() == Some(Stdin::Script))
            .then(|| List::from_iter_in(arguments, arena).into_bump_slice());
        for text in usage.all(Kind::Script).chain(usage.all(Kind::Line)) {
            prints = prints.then(self.child(text, arguments, world, scope));
        }
        if usage.all(Kind::Source).any(|source| source.is_download) {
            self.hazard(Hazard::DownloadRun);
        } else if usage
            .all(Kind::Source)
            .any(|source| !is_file(source.text) && !is_stdin(source.text))
        {
            self.actions.hold("a shell in it is fed text that is not known");
        } else if runs_input(usage, scope) {
            prints = self.fed_shell(world, scope);
        }
        Flow::leaves(before).printing(prints)
    }

    /// The words of each command that a wrapper runs, with the paths or input that it adds.
    fn inner_commands(
        &mut self,
        usage: &Usage<'a>,
        scope: Scope<'a>,
    ) -> Vec<(&'a [Arg<'a>], Scope<'a>)> {
        let mut commands = Vec::new();
        if !usage.commands.is_empty() {
            for &path in self.found(usage) {
                commands.extend(
                    usage
                        .commands
                        .iter()
                        .map(|words| (self.fill(words, Some("{}"), path), scope))
                        .filter(|(words, _)| !words.is_empty()),
                );
            }
        }
        if usage.stdin() == Some(Stdin::Arguments) && !usage.command.is_empty() {
            let placeholder = usage.all(Kind::Placeholder).last().map(|word| word.text);
            let from_input = usage.all(Kind::Read).next().is_none();
            let items = match scope.input {
                Stream::Paths(paths) if from_input => paths,
                input => {
                    let doubt = if from_input { self.doubt_of(input) } else { Doubt::Word };
                    let doubt = if placeholder.is_none() && doubt == Doubt::Word {
                        Doubt::Words
                    } else {
                        doubt
                    };
                    self.arena
                        .alloc([Arg { is_download: input.is_download(), ..Arg::unknown(doubt) }])
                }
            };
            commands.extend(items.iter().map(|&item| {
                (self.fill(usage.command, placeholder, item), scope.fed(Stream::Empty))
            }));
        } else if !usage.command.is_empty() {
            commands.push((usage.command, scope));
        }
        commands
    }

    /// What a line of this input could be.
    fn doubt_of(&self, input: Stream<'a>) -> Doubt {
        if matches!(input, Stream::Names | Stream::Paths(_)) { Doubt::Name } else { Doubt::Word }
    }

    /// The words with `item` in place of the placeholder, or after them if there is none.
    fn fill(
        &mut self,
        words: &'a [Arg<'a>],
        placeholder: Option<&str>,
        item: Arg<'a>,
    ) -> &'a [Arg<'a>] {
        let mut filled = List::with_capacity_in(words.len() + 1, self.arena);
        for &word in words {
            let found = placeholder
                .filter(|text| !text.is_empty())
                .map_or(0, |text| word.text.matches(text).count());
            if !self.spend(size_of::<Arg<'_>>() + found * (word.text.len() + item.text.len())) {
                return &[];
            }
            filled.push(match placeholder.filter(|_| found > 0) {
                Some(text) => Arg {
                    text: self.arena.alloc_str(&word.text.replace(text, item.text)),
                    ..word.and(&item)
                },
                None => word,
            });
        }
        filled.extend(placeholder.is_none().then_some(item));
        filled.into_bump_slice()
    }

    /// Runs shell text in a new shell, which inherits only the variables that were exported.
    fn child(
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

    fn fed_shell(&mut self, world: &'a World<'a>, scope: Scope<'a>) -> Stream<'a> {
        if scope.is_piped {
            self.actions.hold("a shell in it is fed text that is not known");
        }
        match scope.input {
            Stream::Text(text) => return self.child(text, None, world, scope.fed(Stream::Empty)),
            Stream::Download => self.hazard(Hazard::DownloadRun),
            _ => {}
        }
        Stream::Unknown
    }

    /// A trap runs at some later time, so it is walked now and again at the end of the line.
    fn trap(&mut self, text: Arg<'a>, world: &'a World<'a>, scope: Scope<'a>) -> Flow<'a> {
        let script = self.parse(text);
        self.traps.push((script, scope));
        let after = self.apart(script, &Worlds::of(world), scope).worlds(self.arena);
        let is_blind = world.is_blind || after.iter().any(|after| after != world);
        let cwd = if after.iter().all(|after| after.cwd == world.cwd) { world.cwd } else { "\0" };
        Flow::leaves(self.arena.alloc(World { is_blind, cwd, ..*world }))
    }

    /// Parses text that is handed to a shell. What is known of it is judged even if not all is.
    pub(super) fn parse(&mut self, text: Arg<'a>) -> &'a super::syntax::Node<'a> {
        if text.is_download {
            self.hazard(Hazard::DownloadRun);
        }
        if text.doubt > Doubt::Number {
            self.actions.hold("a shell in it is fed text that is not known");
        }
        let stand_in = if text.doubt == Doubt::Number { "$$" } else { "${_}" };
        let source = if text.is_known() {
            text.text
        } else {
            self.arena.alloc_str(&text.text.replace(UNKNOWN, stand_in))
        };
        self.parser.parse(source)
    }
}

fn runs_something(usage: &Usage<'_>, scope: Scope<'_>) -> bool {
    let is_text = |(kind, word): &(Kind, Arg<'_>)| match kind {
        Kind::Script | Kind::Line => word.text != "-",
        Kind::Source => !is_file(word.text) && !is_stdin(word.text),
        _ => false,
    };
    !usage.command.is_empty()
        || !usage.commands.is_empty()
        || usage.items.iter().any(is_text)
        || runs_input(usage, scope)
}

/// Whether it runs its standard input, and the line supplies that.
fn runs_input(usage: &Usage<'_>, scope: Scope<'_>) -> bool {
    let has_other = !usage.command.is_empty()
        || usage
            .items
            .iter()
            .any(|(kind, _)| matches!(kind, Kind::Source | Kind::Script | Kind::Line));
    let wants = usage.all(Kind::Source).any(|source| is_stdin(source.text))
        || (usage.stdin() == Some(Stdin::Script) && !has_other);
    wants && (scope.is_piped || matches!(scope.input, Stream::Text(_)))
}

fn is_stdin(path: &str) -> bool {
    matches!(path, "-" | "/dev/stdin" | "/dev/fd/0" | "/proc/self/fd/0")
}
