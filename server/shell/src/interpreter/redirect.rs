//! Redirects: the files that they open, and the input that they give.

use bumpalo::collections::Vec as List;
use callgate_model::{Access, Certainty, Redirect, Role, Text, Unknown, Word};

use super::Interpreter;
use super::expand::PIPE_FILE;
use super::files::is_file;
use super::scope::{Scope, Stream};
use super::simple::Invocation;
use super::state::{ANY_VALUE, ShellState};
use crate::syntax::{Redirection, TypedRedirect};

const REDIRECT_STEPS: usize = 200;

impl<'a> Interpreter<'a, '_> {
    /// Makes these redirects, and gives `scope` its new input. The call has no words yet.
    pub(super) fn redirect(
        &mut self,
        redirects: &'a [TypedRedirect<'a>],
        state: &mut &'a ShellState<'a>,
        scope: &mut Scope<'a>,
    ) -> Invocation<'a> {
        let mut call = Invocation::default();
        if !self.pay(REDIRECT_STEPS * redirects.len()) {
            return call;
        }
        let outer = *scope;
        let mut expanded = List::with_capacity_in(redirects.len(), self.scratch.arena);
        let mut file_actions = List::new_in(self.scratch.arena);
        let mut is_fed = false;
        for redirect in redirects {
            if self.is_over_budget() {
                break;
            }
            let target = self.expand_target(redirect, state, &outer);
            let first_action = self.actions.count();
            let names_file = self.open(redirect, &target, state, &outer);
            call.opens_file |= names_file;
            if self.actions.count() > first_action {
                file_actions.push(first_action..self.actions.count());
            }
            if let Some(name) = redirect.variable {
                *state = self.assign(Text::new(name), ANY_VALUE, state, &outer);
            }
            // zsh feeds a command each of its inputs in turn, where bash keeps only the last.
            let is_fed_twice = redirect.feeds && (is_fed || outer.is_piped) && self.as_zsh();
            is_fed |= redirect.feeds;
            if is_fed_twice {
                *scope = outer.piped(scope.input.then(Stream::Unknown));
            } else if redirect.feeds {
                *scope = match redirect.kind {
                    Redirection::Heredoc | Redirection::HereString => outer
                        .fed(Stream::Text(self.alloc(Word { typed: Text::default(), ..target }))),
                    _ if target.is_download && target.text == PIPE_FILE => {
                        outer.piped(Stream::Download)
                    }
                    _ if target.text == PIPE_FILE
                        && let Some(paths) = self.paths_held_by(&target) =>
                    {
                        outer.piped(Stream::Paths(paths))
                    }
                    _ if target.text == "/dev/null" => outer.fed(Stream::Empty),
                    _ if names_file => outer.fed(Stream::Unknown),
                    // Another descriptor, which could hold anything.
                    _ => outer.piped(outer.input.then(Stream::Unknown)),
                };
            }
            let is_heredoc = redirect.kind == Redirection::Heredoc;
            let target = if is_heredoc { Word::default() } else { target };
            expanded.push(Redirect { operator: redirect.operator, target });
        }
        call.redirects = expanded.into_bump_slice();
        call.redirect_actions = file_actions.into_bump_slice();
        call
    }

    /// Expands the file, descriptor or text that a redirect is given.
    pub(super) fn expand_target(
        &mut self,
        redirect: &'a TypedRedirect<'a>,
        state: &mut &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Word<'a> {
        let target = self.expand_to_one(&redirect.target, state, scope);
        if let Some(trace) = &mut self.trace {
            trace.add_redirect(redirect, target.text);
        }
        target
    }

    /// Adds the actions on a redirect's target, and says whether that is a file.
    fn open(
        &mut self,
        redirect: &TypedRedirect<'a>,
        target: &Word<'a>,
        state: &ShellState<'a>,
        scope: &Scope<'a>,
    ) -> bool {
        let (reads, writes) = match redirect.kind {
            Redirection::Read => (true, false),
            Redirection::Write => (false, true),
            Redirection::ReadWrite => (true, true),
            Redirection::Duplicate => (false, false),
            Redirection::Heredoc | Redirection::HereString => return false,
        };
        self.contact_device(target.text, scope);
        if reads {
            let purpose = scope.purpose(Role::Operand, Certainty::Sure, None);
            let first_action = self.actions.count();
            self.touch(Access::Read, state.cwd, target, purpose);
            self.tie_to_glob(first_action, state.cwd, target);
            self.add_glob_sets(Access::Read, state.cwd, target);
        }
        if writes {
            let purpose = scope.purpose(Role::Output, Certainty::Sure, None);
            self.touch(Access::Write, state.cwd, target, purpose);
            self.add_glob_sets(Access::Write, state.cwd, target);
        }
        // Bash expands the file of `>&` a second time.
        if redirect.operator.ends_with(">&") && would_expand(target) {
            self.hold("the file after a `>&` in it would be expanded twice");
        }
        (reads || writes) && is_file(target.text)
    }
}

fn would_expand(word: &Word<'_>) -> bool {
    word.unknown > Unknown::Number
        || word.text.contains_any(&['$', '`', '\'', '"', '\\', '(', '{', '~'])
}
