//! The options of a shell that change what a glob stands for.

use bumpalo::collections::Vec as List;
use callgate_model::text::WILDCARDS;
use callgate_model::{Text, Unknown, Word};

use super::Interpreter;
use super::ending::Ending;
use super::scope::Scope;
use super::simple::Invocation;
use super::state::ShellState;

/// Those that may be on. One that is turned off again is still counted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct GlobOptions {
    /// `nullglob`: one that matches nothing is no word at all.
    may_vanish: bool,
    /// `nocaseglob`.
    ignores_case: bool,
    /// `failglob`: one that matches nothing drops the rest of the line.
    pub may_fail: bool,
}

impl GlobOptions {
    pub fn or(self, other: Self) -> Self {
        Self {
            may_vanish: self.may_vanish || other.may_vanish,
            ignores_case: self.ignores_case || other.ignores_case,
            may_fail: self.may_fail || other.may_fail,
        }
    }
}

impl<'a> Interpreter<'a, '_> {
    /// The state, with the options on that this word may name.
    pub(super) fn with_glob_options(
        &self,
        word: &Word<'a>,
        state: &'a ShellState<'a>,
    ) -> &'a ShellState<'a> {
        // zsh takes a name in any case, and with any underscores.
        let text = word.text.folded(self.scratch).replace(self.scratch, "_", Text::default());
        let names =
            |option| word.unknown > Unknown::Number || word.is_glob || text.contains(option);
        let globs = state.globs.or(GlobOptions {
            may_vanish: names("nullglob"),
            ignores_case: names("nocaseglob"),
            may_fail: names("failglob"),
        });
        if globs == state.globs { state } else { self.alloc(ShellState { globs, ..*state }) }
    }

    /// Runs a command in the other forms that the options may give its globs.
    #[cold]
    pub(super) fn dispatch_with_glob_options(
        &mut self,
        call: &Invocation<'a>,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let mut ending = Ending::default();
        let mut words = call.words;
        if state.globs.ignores_case && words.iter().any(is_live_glob) {
            if !self.pay(size_of_val(words)) {
                return ending;
            }
            let folded = words.iter().map(|word| self.with_name_folded(word));
            words = List::from_iter_in(folded, self.scratch.arena).into_bump_slice();
            ending = self.dispatch(&Invocation { words, ..*call }, state, scope);
        }
        while state.globs.may_vanish
            && let Some(first) = words.iter().position(is_live_glob)
            && self.pay(2 * size_of_val(words))
        {
            let mut rest = List::from_iter_in(words.iter().copied(), self.scratch.arena);
            rest.remove(first);
            words = rest.into_bump_slice();
            ending.add(self.scratch, self.dispatch(&Invocation { words, ..*call }, state, scope));
        }
        ending
    }

    /// A glob in lower case, but for the folders that it spells out.
    fn with_name_folded(&self, word: &Word<'a>) -> Word<'a> {
        let spelt = word.text.before_first(WILDCARDS).rsplit_once('/');
        match word.text.split_at(spelt.map_or(0, |(folder, _)| folder.len())) {
            Some((folder, glob)) if is_live_glob(word) => {
                let text = Text::concat(self.scratch, [folder, glob.folded(self.scratch)]);
                Word { text, ..*word }
            }
            _ => *word,
        }
    }
}

/// Whether it is matched here. The `"$f"` of a loop over a glob has been matched already.
fn is_live_glob(word: &Word<'_>) -> bool {
    let quoted = word.typed.strip_prefix("\"").and_then(|rest| rest.strip_suffix("\""));
    word.is_glob && quoted.is_none_or(|inside| inside.contains_any(&['"', '@']))
}
