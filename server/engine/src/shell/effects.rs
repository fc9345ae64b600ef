//! The files that a command touches, and what it prints.

use bumpalo::collections::Vec as List;

use super::Shell;
use super::command::{Arg, Command, Doubt};
use super::expand::joined;
use super::flow::{Scope, Stream};
use super::programs::{Kind, Prints};
use super::usage::Usage;
use crate::call::{Action, Need, Origin, Subject};
use crate::policy::rule::Access;
use crate::text::{UNKNOWN, join};

const STREAMS: [&str; 8] =
    ["null", "stdin", "stdout", "stderr", "tty", "zero", "random", "urandom"];

/// Whether a path names a file, rather than a stream or a descriptor.
pub(super) fn is_file(path: &str) -> bool {
    let is_stream = |name: &str| {
        STREAMS.contains(&name)
            || name.strip_prefix("fd/").is_some_and(|number| number.parse::<u32>().is_ok())
    };
    !path.is_empty() && !path.strip_prefix("/dev/").is_some_and(is_stream)
}

impl<'a> Shell<'a, '_> {
    pub(super) fn touch(
        &mut self,
        access: Access,
        cwd: &'a str,
        path: Arg<'a>,
        need: Need,
        scope: Scope<'a>,
    ) {
        if is_file(path.text) && self.spend(cwd.len() + path.text.len()) {
            let need = if scope.is_launched { Need::Nothing } else { need };
            self.actions.touch(access, cwd, path.text, need, Origin::Shell);
            if path.is_glob || !path.is_known() || cwd.contains(UNKNOWN) {
                self.actions.touch_known_parts(access, cwd, path.text, Origin::Shell);
            }
        }
    }

    /// Enters a directory, and gives its normalised path.
    pub(super) fn enter(
        &mut self,
        cwd: &'a str,
        path: Arg<'a>,
        command: &'a Command<'a>,
        need: Need,
        scope: Scope<'a>,
    ) -> &'a str {
        if !self.spend(cwd.len() + path.text.len()) {
            return "\0";
        }
        let need = if scope.is_launched { Need::Nothing } else { need };
        for place in self.actions.places(cwd, path.text) {
            self.actions.push(Action {
                need,
                origin: Origin::Shell,
                ..Action::new(self.tool, Subject::Directory(place, command))
            });
        }
        self.actions.site.join(cwd, path.text)
    }

    /// Adds the effects of a command's operands and options. Says whether any names a file.
    pub(super) fn file_effects(
        &mut self,
        usage: &Usage<'a>,
        cwd: &'a str,
        scope: Scope<'a>,
    ) -> bool {
        let mut names_file = false;
        for &(kind, word) in &usage.items {
            let (accesses, path): (&[Access], _) = match kind {
                Kind::Read | Kind::Source => (&[Access::Read], word),
                Kind::Write => (&[Access::Write], word),
                Kind::Edit => (&[Access::Read, Access::Write], word),
                Kind::Keyed if let Some(path) = word.text.strip_prefix("if=") => {
                    (&[Access::Read], word.part(path))
                }
                Kind::Keyed if let Some(path) = word.text.strip_prefix("of=") => {
                    (&[Access::Write], word.part(path))
                }
                Kind::Upload if let Some(path) = uploaded(word.text) => {
                    (&[Access::Read], word.part(path))
                }
                Kind::Target => {
                    self.target(usage, word, cwd, scope);
                    continue;
                }
                Kind::Name
                    if usage.all(Kind::Tree).next().is_none()
                        && usage.commands.is_empty()
                        && usage.prints() != Some(Prints::Paths) =>
                {
                    if !word.text.starts_with('!') {
                        self.touch(
                            Access::Read,
                            cwd,
                            Arg { is_glob: true, ..word },
                            Need::Nothing,
                            scope,
                        );
                    }
                    continue;
                }
                _ => continue,
            };
            if path.text != "-" {
                names_file |= is_file(path.text);
                accesses
                    .iter()
                    .for_each(|&access| self.touch(access, cwd, path, Need::Boundary, scope));
            }
        }
        names_file
    }

    /// The last operand of `cp` and its like, which may be a file or a directory.
    fn target(&mut self, usage: &Usage<'a>, target: Arg<'a>, cwd: &'a str, scope: Scope<'a>) {
        let is_directory = target.text.ends_with('/') || target.text == ".";
        if !is_directory {
            self.touch(Access::Write, cwd, target, Need::Boundary, scope);
        }
        for source in usage.all(Kind::Read).chain(usage.all(Kind::Edit)) {
            let name = source
                .part(source.text.trim_end_matches('/').rsplit('/').next().unwrap_or_default());
            let need = if is_directory { Need::Boundary } else { Need::Nothing };
            self.touch(Access::Write, cwd, self.inside(target, name), need, scope);
        }
    }

    fn inside(&self, directory: Arg<'a>, name: Arg<'a>) -> Arg<'a> {
        let separator = if directory.text.ends_with('/') { "" } else { "/" };
        directory.and(&name).part(join(self.arena, [directory.text, separator, name.text], ""))
    }

    /// Globs that stand for the paths that a command finds.
    pub(super) fn found(&mut self, usage: &Usage<'a>) -> &'a [Arg<'a>] {
        let roots = usage
            .all(Kind::Tree)
            .chain(usage.all(Kind::Read))
            .filter(|root| !matches!(root.text, "(" | ")" | "!" | ","));
        let here = roots.clone().next().is_none().then_some(Arg::known("."));
        let names = usage.all(Kind::Name).filter(|name| !name.text.starts_with('!'));
        let any = names.clone().next().is_none().then_some(Arg::known("*"));
        let mut found = List::new_in(self.arena);
        for root in roots.chain(here) {
            // What is found is one word, and starts as its root does.
            let root = Arg { doubt: root.doubt.min(Doubt::Name), ..root };
            // A root with an extension is likely to be a file, which is found itself.
            if root
                .text
                .rsplit('/')
                .next()
                .is_some_and(|name| name.trim_end_matches('.').contains('.'))
            {
                found.push(root);
            }
            for name in names.clone().chain(any) {
                if self.spend(root.text.len() + name.text.len() + size_of::<Arg<'_>>()) {
                    found.push(self.inside(
                        root,
                        Arg { is_glob: true, doubt: name.doubt.min(Doubt::Name), ..name },
                    ));
                }
            }
        }
        found.into_bump_slice()
    }

    pub(super) fn prints(
        &mut self,
        command: &Command<'a>,
        usage: Option<&Usage<'a>>,
        names_file: bool,
        scope: Scope<'a>,
    ) -> Stream<'a> {
        let operands = command.words.get(1..).unwrap_or_default();
        match usage.map(|usage| (usage, usage.prints())) {
            Some((_, Some(Prints::Download))) => Stream::Download,
            _ if scope.input.is_download() || operands.iter().any(|each| each.is_download) => {
                Stream::Download
            }
            Some((_, Some(Prints::Word))) => Stream::Names,
            Some((usage, Some(Prints::Paths))) => Stream::Paths(self.found(usage)),
            Some((_, Some(Prints::Input)))
                if !names_file && matches!(scope.input, Stream::Paths(_) | Stream::Names) =>
            {
                scope.input
            }
            // Near enough for the guard and for denies: nothing is allowed on the strength of it.
            _ if matches!(command.name, "echo" | "printf") => Stream::Text(joined(
                self.arena,
                operands
                    .get(operands.iter().take_while(|each| each.is_option()).count()..)
                    .unwrap_or_default(),
            )),
            _ if matches!(command.name, "cat" | "tee")
                && matches!(scope.input, Stream::Text(_)) =>
            {
                scope.input
            }
            _ => Stream::Unknown,
        }
    }
}

/// The file in `@file`, `name=@file`, `name@file` or `name=<file`.
fn uploaded(value: &str) -> Option<&str> {
    let (name, rest) = value.split_at(value.find(['@', '='])?);
    let path = rest.strip_prefix("=@").or(rest.strip_prefix("=<")).or(rest.strip_prefix('@'))?;
    let is_field = name.chars().all(|each| each.is_alphanumeric() || "_-.[]".contains(each));
    path.split(';').next().filter(|_| is_field)
}
