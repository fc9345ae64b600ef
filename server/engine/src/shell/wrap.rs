//! What a wrapper runs: commands, shell text, or its input.

use bumpalo::collections::Vec as List;

use super::command::{Arg, Command, Doubt};
use super::effects::is_file;
use super::flow::{Flow, Scope, Stream};
use super::programs::{Kind, Stdin, Wrapper};
use super::script::UNKNOWN_SCRIPT;
use super::simple::Invocation;
use super::usage::Usage;
use super::world::{World, Worlds};
use super::{Hazard, Shell};

const MAX_ITEMS: usize = 32;

impl<'a> Shell<'a, '_> {
    /// Runs all that a wrapper runs.
    pub(super) fn wrap(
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

        let takes_command = !usage.command.is_empty() || usage.has(Kind::Line);
        if takes_command
            && usage
                .items
                .iter()
                .any(|(kind, word)| *kind != Kind::Line && word.doubt == Doubt::Words)
        {
            self.hold("an unknown word in it could change which command is run");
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
                return self.trap(text, usage.all(Kind::Text), world, scope);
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
            // Code can pipe whatever it likes into what it runs.
            let scope =
                if usage.language().is_some() { scope.piped(Stream::Unknown) } else { scope };
            prints = prints.then(self.child(text, arguments, world, scope));
        }
        if usage.all(Kind::Source).any(|source| source.is_download) {
            self.hazard(Hazard::DownloadRun);
        } else if usage
            .all(Kind::Source)
            .any(|source| !is_file(source.text) && !is_stdin(source.text))
        {
            self.hold(UNKNOWN_SCRIPT);
        } else if runs_input(usage, scope) {
            prints = self.fed_shell(world, scope);
        }
        // Only a plain wrapper adds nothing to the output of what it runs.
        let own = if usage.prints().is_some() || usage.language().is_some() {
            Stream::Unknown
        } else {
            Stream::Empty
        };
        Flow::leaves(before).printing(prints.then(own))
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
            let from_input = !usage.has(Kind::Read);
            let items = match scope.input {
                Stream::Paths(paths) if from_input => paths,
                input => {
                    let doubt = if from_input { input.doubt() } else { Doubt::Word };
                    let doubt = if placeholder.is_none() && doubt == Doubt::Word {
                        Doubt::Words
                    } else {
                        doubt
                    };
                    self.arena
                        .alloc([Arg { is_download: input.is_download(), ..Arg::unknown(doubt) }])
                }
            };
            // Denies also try the text that is known to be on its input.
            if let (Stream::Text(text), true) = (scope.input, from_input) {
                let scope = Scope { is_launched: true, ..scope.fed(Stream::Empty) };
                for item in text.text.split_ascii_whitespace().take(MAX_ITEMS) {
                    commands.push((self.fill(usage.command, placeholder, text.part(item)), scope));
                }
            }
            commands.extend(items.iter().map(|&item| {
                (self.fill(usage.command, placeholder, item), scope.fed(Stream::Empty))
            }));
        } else if !usage.command.is_empty() {
            commands.push((usage.command, scope));
        }
        commands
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
}

pub(super) fn runs_something(usage: &Usage<'_>, scope: Scope<'_>) -> bool {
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
    wants && (scope.is_piped || scope.input != Stream::Empty)
}

fn is_stdin(path: &str) -> bool {
    matches!(path, "-" | "/dev/stdin" | "/dev/fd/0" | "/proc/self/fd/0")
}
