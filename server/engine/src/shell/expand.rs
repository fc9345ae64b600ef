//! Expands words, as far as their values are known.

use bumpalo::Bump;
use bumpalo::collections::Vec as List;
use smallvec::SmallVec;

use super::Shell;
use super::command::{Arg, Doubt, text_of};
use super::flow::{Scope, Stream};
use super::syntax::{Node, Opaque, Part, Redirection, Simple, TypedWord as Word};
use super::world::{World, Worlds};
use crate::text::join;

/// What a process substitution expands to.
pub(super) const PIPE_FILE: &str = "/dev/fd/63";

impl<'a> Shell<'a, '_> {
    pub(super) fn expand(
        &mut self,
        words: &'a [Word<'a>],
        world: &mut &'a World<'a>,
        scope: Scope<'a>,
    ) -> &'a [Arg<'a>] {
        let mut fields = Fields::new(self.arena, words.len());
        for word in words {
            if word.parts.is_empty() {
                fields.done.push(Arg::known(word.typed));
            }
            fields.typed = word.typed;
            for part in word.parts {
                self.add_part(part, &mut fields, world, scope);
            }
            fields.end_word();
        }
        fields.done.into_bump_slice()
    }

    /// Expands a word that stands for one value.
    pub(super) fn expand_one(
        &mut self,
        word: &'a Word<'a>,
        world: &mut &'a World<'a>,
        scope: Scope<'a>,
    ) -> Arg<'a> {
        let fields = self.expand(std::slice::from_ref(word), world, scope);
        Arg { typed: word.typed, ..joined(self.arena, fields) }
    }

    fn add_part(
        &mut self,
        part: &'a Part<'a>,
        fields: &mut Fields<'a>,
        world: &mut &'a World<'a>,
        scope: Scope<'a>,
    ) {
        let (value, quoted) = match *part {
            Part::Bare("") => return,
            Part::Bare(text) => (Arg { is_glob: is_glob(text), ..Arg::known(text) }, true),
            Part::Quoted(text) => (Arg::known(text), true),
            Part::Variable { name: name @ ("@" | "*"), quoted } => match world.arguments {
                Some(arguments) if name == "@" && quoted => {
                    for (index, argument) in arguments.iter().enumerate() {
                        if index > 0 {
                            fields.end_word();
                        }
                        fields.add(self.afford(*argument));
                    }
                    return;
                }
                Some(arguments) if world.variable("IFS").is_none() => {
                    (joined(self.arena, arguments), quoted)
                }
                _ => (Arg::unknown(Doubt::Word), quoted && name == "*"),
            },
            Part::Variable { name, quoted } => (world.value(name), quoted),
            Part::Defaulted { name, otherwise, quoted } => {
                let (value, otherwise) =
                    (world.value(name), self.expand_one(otherwise, world, scope));
                match value.text {
                    "" => (otherwise, quoted),
                    "\0" => (
                        value
                            .and(&Arg { is_glob: false, ..otherwise })
                            .and(&Arg::unknown(Doubt::Word)),
                        quoted,
                    ),
                    _ => (value, quoted),
                }
            }
            Part::Output { of, quoted } => (self.output(of, world, scope), quoted),
            Part::Process { of, fed } => {
                let scope =
                    if fed { scope.piped(scope.input.then(Stream::Unknown)) } else { scope };
                let is_download = self.apart(of, &Worlds::of(world), scope).prints.is_download();
                (Arg { is_download, ..Arg::known(PIPE_FILE) }, true)
            }
            Part::Opaque(opaque) => (self.opaque(opaque, world, scope), opaque.quoted),
        };
        let value = self.afford(value);
        if quoted {
            fields.add(value);
        } else if world.variable("IFS").is_some() {
            fields.add(Arg { is_download: value.is_download, ..Arg::unknown(Doubt::Words) });
        } else {
            fields.split(value);
        }
    }

    pub(super) fn afford(&mut self, value: Arg<'a>) -> Arg<'a> {
        if self.spend(value.text.len()) { value } else { Arg::unknown(Doubt::Word) }
    }

    /// The value of a command substitution.
    fn output(&mut self, node: &'a Node<'a>, world: &'a World<'a>, scope: Scope<'a>) -> Arg<'a> {
        if let Node::Simple(Simple { assignments: [], words: [program], redirects, .. }) = node
            && world.functions.is_empty()
        {
            match (program.typed, redirects) {
                ("pwd", []) => return world.directory(),
                ("cat", [text])
                    if matches!(text.kind, Redirection::Heredoc | Redirection::HereString)
                        && text.feeds =>
                {
                    let value = self.expand_one(&text.target, &mut { world }, scope);
                    return value.part(value.text.trim_end_matches('\n'));
                }
                _ => {}
            }
        }
        let prints = self.apart(node, &Worlds::of(world), scope).prints;
        let doubt = if prints == Stream::Names { Doubt::Name } else { Doubt::Word };
        Arg { is_download: prints.is_download(), ..Arg::unknown(doubt) }
    }

    fn opaque(
        &mut self,
        opaque: &'a Opaque<'a>,
        world: &mut &'a World<'a>,
        scope: Scope<'a>,
    ) -> Arg<'a> {
        let mut inner = Fields::new(self.arena, 0);
        for part in opaque.inner {
            self.add_part(part, &mut inner, world, scope);
        }
        inner.end_word();
        let inner = joined(self.arena, &inner.done);
        if opaque.has_arithmetic {
            *world = self.arithmetic(inner.text, world, scope);
        }
        if let Some(name) = opaque.sets {
            *world = self.assign(name, Arg::unknown(Doubt::Word), world, scope);
        }
        let doubt = if opaque.is_number { Doubt::Number } else { Doubt::Word };
        Arg { is_download: inner.is_download, ..Arg::unknown(doubt) }
    }
}

/// The words that an expansion has made so far.
struct Fields<'a> {
    arena: &'a Bump,
    done: List<'a, Arg<'a>>,
    /// The pieces of the word being made, and all that is true of them.
    pieces: SmallVec<[&'a str; 4]>,
    current: Arg<'a>,
    typed: &'a str,
}

impl<'a> Fields<'a> {
    fn new(arena: &'a Bump, capacity: usize) -> Self {
        let done = List::with_capacity_in(capacity, arena);
        Self { arena, done, pieces: SmallVec::new(), current: Arg::default(), typed: "" }
    }

    fn add(&mut self, value: Arg<'a>) {
        self.pieces.push(value.text);
        self.current = self.current.and(&value);
    }

    /// Adds an unquoted value, which is split at blanks and may be a glob.
    fn split(&mut self, value: Arg<'a>) {
        let doubt = if value.doubt == Doubt::Word { Doubt::Words } else { value.doubt };
        for (index, text) in value.text.split([' ', '\t', '\n']).enumerate() {
            if index > 0 {
                self.end_word();
            }
            if !text.is_empty() {
                self.add(Arg { doubt, is_glob: is_glob(text), ..value }.part(text));
            }
        }
    }

    fn end_word(&mut self) {
        if !self.pieces.is_empty() {
            let text = join(self.arena, self.pieces.iter().copied(), "");
            let typed = std::mem::take(&mut self.typed);
            self.done.push(Arg { text, typed, ..std::mem::take(&mut self.current) });
            self.pieces.clear();
        }
    }
}

impl Arg<'_> {
    /// This, with all that is true of `other` true of it too.
    pub(super) fn and(self, other: &Self) -> Self {
        Self {
            doubt: self.doubt.max(other.doubt),
            is_glob: self.is_glob || other.is_glob,
            is_download: self.is_download || other.is_download,
            ..self
        }
    }
}

/// The words as one, with spaces between.
pub(super) fn joined<'a>(arena: &'a Bump, words: &[Arg<'a>]) -> Arg<'a> {
    words.iter().fold(Arg::known(text_of(arena, words)), Arg::and)
}

fn is_glob(text: &str) -> bool {
    text.contains(['*', '?', '(']) || (text.contains(['[', ']']) && !matches!(text, "[" | "]"))
}
