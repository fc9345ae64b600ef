//! Expands words, as far as their values are known.

use std::{mem, slice};

use bumpalo::collections::Vec as List;
use callgate_model::{Scratch, Text, Unknown, Word};
use smallvec::SmallVec;

use super::Interpreter;
use super::scope::{Scope, Stream};
use super::state::{ANY_VALUE, ShellState};
use crate::reading::joined;
use crate::syntax::{Node, Opaque, Part, Redirection, Simple, TypedWord};
use crate::variables;

/// What a process substitution expands to.
pub(super) const PIPE_FILE: &str = "/dev/fd/63";

/// What it costs to make a word, to add a piece to one, and to scan a byte of that piece.
const WORD_STEPS: usize = 2 * size_of::<Word<'_>>();
const PIECE_STEPS: usize = 64;
const BYTE_STEPS: usize = 3;

impl<'a> Interpreter<'a, '_> {
    /// The words that these stand for. An expansion can assign, and so change `state`.
    pub(super) fn expand(
        &mut self,
        words: &'a [TypedWord<'a>],
        state: &mut &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> &'a [Word<'a>] {
        if words.is_empty() || !self.pay(WORD_STEPS * words.len()) {
            return &[];
        }
        let mut expanded = List::with_capacity_in(words.len(), self.scratch.arena);
        for word in words {
            if word.parts.is_empty() && !self.names_program(word.typed) {
                expanded.push(Word::known(word.typed));
                continue;
            }
            self.add_words(word, &mut expanded, state, scope);
            if self.is_over_budget() {
                return &[];
            }
        }
        if state.globs.may_fail && expanded.iter().any(|word| word.is_glob) {
            self.may_abort(state);
        }
        expanded.into_bump_slice()
    }

    /// Adds the words that one typed word stands for.
    #[inline(never)]
    fn add_words(
        &mut self,
        word: &'a TypedWord<'a>,
        words: &mut List<'a, Word<'a>>,
        state: &mut &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) {
        let parts = match word.parts {
            [] => self.alloc([Part::Bare(word.typed)]),
            parts => parts,
        };
        let mut builder = WordBuilder::new(self.scratch, words, Text::new(word.typed));
        self.add_parts(parts, &mut builder, state, scope);
    }

    /// Expands a word that stands for one value.
    pub(super) fn expand_to_one(
        &mut self,
        word: &'a TypedWord<'a>,
        state: &mut &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Word<'a> {
        if word.parts.is_empty() && !self.names_program(word.typed) && self.pay(word.typed.len()) {
            return Word::known(word.typed);
        }
        let words = self.expand(slice::from_ref(word), state, scope);
        Word { typed: Text::new(word.typed), ..joined(self.scratch, words) }
    }

    /// Whether this is zsh's `=name`, which stands for the path of that program.
    fn names_program(&mut self, text: &str) -> bool {
        matches!(text.as_bytes(), [b'=', next, ..] if *next != b'=' && *next != b'~')
            && self.as_zsh()
    }

    /// Adds all the parts of one typed word.
    fn add_parts(
        &mut self,
        parts: &'a [Part<'a>],
        builder: &mut WordBuilder<'a, '_>,
        state: &mut &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) {
        for part in parts {
            if !self.pay(PIECE_STEPS) {
                return;
            }
            match *part {
                Part::Bare("") => {}
                Part::Bare(text)
                    if text.starts_with('=')
                        && builder.is_empty()
                        && (parts.len() > 1 || text.len() > 1)
                        && self.as_zsh() =>
                {
                    builder.add(Word::unknown(Unknown::Name));
                    builder.add(Word::known("/"));
                    builder.add(Word::known(text.trim_start_matches('=')));
                }
                Part::OnlyInZsh(_) if !self.as_zsh() => {}
                Part::OnlyInZsh(Part::Quoted(text)) => builder.add(Word::known(text)),
                Part::OnlyInZsh(_) => builder.is_hidden = true,
                Part::Variable { name: "@" | "*", quoted: false }
                    if let Some(all) = state.arguments
                        && all.iter().any(|each| each.text.has_whitespace())
                        && self.as_zsh() =>
                {
                    builder.add_each(all);
                }
                // zsh's `~+` is the directory itself, whatever the variable was given.
                Part::Variable { name: "PWD", .. } if state.has_set("PWD") && self.as_zsh() => {
                    builder.add(Word::unknown(Unknown::Name));
                }
                Part::Bare(text) => {
                    builder.add(Word { is_glob: is_glob(Text::new(text)), ..Word::known(text) });
                }
                Part::Quoted(text) => builder.add(Word::known(text)),
                Part::Variable { name: "@", quoted: true } if let Some(all) = state.arguments => {
                    builder.add_each(all);
                }
                _ => self.add_expansion(part, builder, state, scope),
            }
        }
        builder.end_word();
    }

    #[inline(never)]
    fn add_expansion(
        &mut self,
        part: &'a Part<'a>,
        builder: &mut WordBuilder<'a, '_>,
        state: &mut &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) {
        let (value, quoted) = match *part {
            Part::Bare(text) | Part::Quoted(text) => (Word::known(text), true),
            Part::Variable { name: name @ ("@" | "*"), quoted } => match state.arguments {
                Some(all) if !state.has_set("IFS") => (joined(self.scratch, all), quoted),
                _ => (ANY_VALUE, quoted && name == "*"),
            },
            Part::Variable { name, quoted } => (self.value_of(name, state), quoted),
            Part::Defaulted { name, otherwise, quoted } => {
                let value = self.descend(|this| this.defaulted(name, otherwise, state, scope));
                (value.unwrap_or(ANY_VALUE), quoted)
            }
            Part::Output { of, quoted } => (self.substitution(of, state, scope), quoted),
            Part::Process { of, fed } => (self.process_substitution(of, fed, state, scope), true),
            Part::OnlyInZsh(_) => (ANY_VALUE, true),
            Part::Opaque(opaque) => {
                let value = self.descend(|this| this.opaque(opaque, state, scope));
                (value.unwrap_or(ANY_VALUE), opaque.quoted)
            }
        };
        // zsh does not split the value of a variable.
        if quoted
            || (value.text.has_whitespace()
                && !matches!(part, Part::Output { .. })
                && self.as_zsh())
        {
            builder.add(value);
        } else if !self.pay(state.lookup_steps("IFS".into())) || state.has_set("IFS") {
            builder.add(Word { is_glob: false, ..Word::unknown(Unknown::Words).and(&value) });
        } else {
            builder.add_unquoted(value);
        }
    }

    /// The value of `$name`.
    fn value_of(&self, name: &'a str, state: &ShellState<'a>) -> Word<'a> {
        let mut value = state.value(self.scratch, Text::new(name));
        value.is_secret |= value.unknown >= Unknown::Word && variables::is_secret(name);
        value
    }

    /// The value of `${name:-otherwise}`.
    fn defaulted(
        &mut self,
        name: &'a str,
        otherwise: &'a TypedWord<'a>,
        state: &mut &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Word<'a> {
        let value = self.value_of(name, state);
        let otherwise = self.expand_to_one(otherwise, state, scope);
        if value.text.is_empty() {
            otherwise
        } else if value.text == Text::UNKNOWN {
            value.and(&Word { is_glob: false, ..otherwise }).and(&ANY_VALUE)
        } else {
            value
        }
    }

    /// The value of `$(…)`.
    fn substitution(
        &mut self,
        node: &'a Node<'a>,
        mut state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Word<'a> {
        // `$(pwd)` and `$(cat <<END …)` are only ways to write a value.
        if let Node::Simple(Simple { assignments: [], words: [program], redirects, .. }) = node
            && state.functions.is_empty()
        {
            match (program.typed, redirects) {
                ("pwd", []) => return state.directory(),
                ("cat", [text])
                    if matches!(text.kind, Redirection::Heredoc | Redirection::HereString)
                        && text.feeds =>
                {
                    let value = self.descend(|this| this.expand_target(text, &mut state, scope));
                    let value = value.unwrap_or(ANY_VALUE);
                    return value.part(value.text.trim_end_matches(&['\n']));
                }
                _ => {}
            }
        }
        let output =
            self.walk_in_subshell(node, self.only(state), &scope.with_output_used()).output;
        if let Stream::Text(text) = output {
            self.substituted.push(text);
        }
        let unknown = if matches!(output, Stream::Names) { Unknown::Name } else { Unknown::Word };
        Word { is_download: output.is_download(), found: output.found(), ..Word::unknown(unknown) }
    }

    /// The value of `<(…)`, or of `>(…)` where it `is_fed`.
    fn process_substitution(
        &mut self,
        node: &'a Node<'a>,
        is_fed: bool,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Word<'a> {
        let mut scope = scope.with_output_used();
        if is_fed {
            scope = scope.piped(scope.input.then(Stream::Unknown));
        }
        let output = self.walk_in_subshell(node, self.only(state), &scope).output;
        if let Stream::Text(text) = output {
            self.substituted.push(text);
        }
        Word { is_download: output.is_download(), found: output.found(), ..Word::known(PIPE_FILE) }
    }

    /// Follows what an expansion runs and assigns, though its value is not worked out.
    fn opaque(
        &mut self,
        opaque: &'a Opaque<'a>,
        state: &mut &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Word<'a> {
        let mut words = List::new_in(self.scratch.arena);
        let mut builder = WordBuilder::new(self.scratch, &mut words, Text::default());
        self.add_parts(opaque.inner, &mut builder, state, scope);
        let inner = joined(self.scratch, &words);
        self.may_abort(state);
        if opaque.has_arithmetic {
            *state = self.evaluate(inner.text, state, scope);
        }
        if let Some(name) = opaque.sets {
            *state = self.assign(Text::new(name), ANY_VALUE, state, scope);
        }
        let unknown = if opaque.is_number { Unknown::Number } else { Unknown::Word };
        Word { is_download: inner.is_download, ..Word::unknown(unknown) }
    }
}

/// Makes words from the pieces that an expansion gives.
struct WordBuilder<'a, 'w> {
    scratch: Scratch<'a>,
    words: &'w mut List<'a, Word<'a>>,
    /// The pieces of the word being made.
    pieces: SmallVec<[Text<'a>; 4]>,
    /// All that is true of any of those pieces.
    facts: Word<'a>,
    /// What was typed for it, if it is the first word to be made from that.
    typed: Text<'a>,
    /// Its pieces do not show what it is.
    is_hidden: bool,
}

impl<'a, 'w> WordBuilder<'a, 'w> {
    fn new(scratch: Scratch<'a>, words: &'w mut List<'a, Word<'a>>, typed: Text<'a>) -> Self {
        Self {
            scratch,
            words,
            pieces: SmallVec::new(),
            facts: Word::default(),
            typed,
            is_hidden: false,
        }
    }

    /// Whether the word being made has no text yet.
    fn is_empty(&self) -> bool {
        self.pieces.len() < 8 && self.pieces.iter().all(|piece| piece.is_empty())
    }

    fn add(&mut self, piece: Word<'a>) {
        if self.scratch.charge(BYTE_STEPS * piece.text.len()).is_ok() {
            self.pieces.push(piece.text);
            self.facts = self.facts.and(&piece);
        }
    }

    /// Adds values that stay apart, as those of `"$@"` do.
    fn add_each(&mut self, values: &[Word<'a>]) {
        if self.scratch.charge((WORD_STEPS + PIECE_STEPS) * values.len()).is_err() {
            return;
        }
        for (index, value) in values.iter().enumerate() {
            if index > 0 {
                self.end_word();
            }
            self.add(*value);
        }
    }

    /// Adds a value that is split at blanks, and may be a glob.
    fn add_unquoted(&mut self, mut value: Word<'a>) {
        if value.unknown == Unknown::Word {
            value.unknown = Unknown::Words;
        }
        for (index, text) in value.text.split(&[' ', '\t', '\n']).enumerate() {
            if self.scratch.charge(WORD_STEPS + PIECE_STEPS + BYTE_STEPS * text.len()).is_err() {
                return;
            }
            if index > 0 {
                self.end_word();
            }
            if !text.is_empty() {
                self.add(Word { is_glob: is_glob(text), ..value.part(text) });
            }
        }
    }

    fn end_word(&mut self) {
        if mem::take(&mut self.is_hidden) {
            self.pieces.clear();
            self.add(ANY_VALUE);
        }
        let text = match self.pieces.as_slice() {
            [] => return,
            [only] => *only,
            pieces => Text::concat(self.scratch, pieces.iter().copied()),
        };
        let typed = mem::take(&mut self.typed);
        self.words.push(Word { text, typed, ..mem::take(&mut self.facts) });
        self.pieces.clear();
    }
}

fn is_glob(text: Text<'_>) -> bool {
    match text.encoded() {
        b"[" | b"]" => false,
        bytes => bytes.iter().any(|byte| matches!(byte, b'*' | b'?' | b'(' | b'[' | b']')),
    }
}
