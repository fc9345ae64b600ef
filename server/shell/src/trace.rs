//! What a reading of a line met that bears on its file contents.

use callgate_model::{Text, Word};
use foldhash::{HashMap, HashSet};

use crate::syntax::{Body, Redirection, TypedRedirect};

/// The interpreter fills it in. It has paid for each text that it adds, byte for byte.
#[derive(Default)]
pub(crate) struct Trace<'a> {
    /// In the line itself, and in each script within it.
    pub inputs: Vec<TypedInput<'a>>,
    /// Each patch that is applied.
    pub patches: Vec<Word<'a>>,
    /// The texts that the judgement rests on.
    needed: HashSet<Text<'a>>,
    patch_texts: HashSet<Text<'a>>,
    /// Each source that has a problem, and how much of it was understood.
    faulty_sources: HashMap<&'a str, usize>,
}

/// A heredoc or a here-string.
pub struct TypedInput<'a> {
    pub body: &'a Body<'a>,
    pub is_heredoc: bool,
    /// What it expands to.
    pub value: Text<'a>,
}

impl<'a> Trace<'a> {
    pub fn add_redirect(&mut self, redirect: &TypedRedirect<'a>, value: Text<'a>) {
        if let Some(body) = redirect.body {
            let is_heredoc = redirect.kind == Redirection::Heredoc;
            self.inputs.push(TypedInput { body, is_heredoc, value });
        }
    }

    pub fn add_source(&mut self, source: &'a str, understood_up_to: usize) {
        if understood_up_to < source.len() {
            self.faulty_sources.insert(source, understood_up_to);
        }
    }

    pub fn add_needed(&mut self, text: Text<'a>) {
        self.needed.insert(key(text));
    }

    pub fn add_patch(&mut self, patch: &Word<'a>) {
        if self.patch_texts.insert(key(patch.text)) {
            self.patches.push(*patch);
        }
    }

    /// Whether a body may go on past the place where the parser ended it.
    pub fn may_be_longer(&self, body: &Body<'a>) -> bool {
        let understood = self.faulty_sources.get(body.source);
        body.span.end < body.source.len() && understood.is_some_and(|end| *end < body.span.end)
    }

    pub fn is_needed(&self, text: Text<'a>) -> bool {
        self.needed.contains(&key(text))
    }

    pub fn is_patch(&self, text: Text<'a>) -> bool {
        self.patch_texts.contains(&key(text))
    }
}

/// A text as it is after `$(cat <<END …)`, so that it is recognised whichever way it is passed on.
pub fn key(text: Text<'_>) -> Text<'_> {
    text.trim_end_matches(&['\n'])
}
