//! What is known of a command's output.

use bumpalo::collections::Vec as List;

use super::Shell;
use super::command::{Arg, Command, Doubt};
use super::expand::joined;
use super::flow::{Scope, Stream};
use super::programs::{Kind, Prints};
use super::usage::Usage;

impl<'a> Shell<'a, '_> {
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
            if !self.spend(usage.items.len()) {
                break;
            }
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
            Some((_, Some(Prints::Arguments))) => {
                let options = operands.iter().take_while(|each| each.is_option()).count();
                let text = joined(self.arena, operands.get(options..).unwrap_or_default());
                match text.text.contains(r"\n") {
                    true => Stream::Text(
                        text.part(self.arena.alloc_str(&text.text.replace(r"\n", "\n"))),
                    ),
                    false => Stream::Text(text),
                }
            }
            _ if matches!(command.name, "cat" | "tee")
                && matches!(scope.input, Stream::Text(_)) =>
            {
                scope.input
            }
            _ => Stream::Unknown,
        }
    }
}
