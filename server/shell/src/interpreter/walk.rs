//! Follows control flow, to find every command and the states that it can run in.

use std::mem;

use callgate_model::{Branch, Operator, Role, Word};

use super::Interpreter;
use super::ending::Ending;
use super::scope::Scope;
use super::script::Trap;
use super::simple::Invocation;
use super::state::ShellState;
use super::states::States;
use super::written::saves_output;
use crate::syntax::{Node, TypedRedirect};

/// What it costs to follow a node in one more state.
const STATE_STEPS: usize = 100;

impl<'a> Interpreter<'a, '_> {
    pub(super) fn walk(
        &mut self,
        node: &'a Node<'a>,
        states: States<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let Some(first) = states.iter().next() else {
            // What cannot be reached is followed all the same, in case it can.
            self.walk(node, self.only(self.latest), scope);
            return Ending::default();
        };
        self.latest = first;
        let ending = self.descend(|this| this.walk_node(node, states, scope));
        let ending = ending.unwrap_or_else(|| self.ends_in(first));
        if !self.traps.is_empty() {
            self.show_traps(&ending);
        }
        ending
    }

    fn walk_node(
        &mut self,
        node: &'a Node<'a>,
        states: States<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        match *node {
            Node::Simple(simple) => {
                self.in_each(states, |this, state| this.simple_with_defaults(simple, state, scope))
            }
            Node::Test(words) => self.in_each(states, |this, mut state| {
                this.expand(words, &mut state, scope);
                this.ends_in(state)
            }),
            Node::LineEnd => Ending::either_way(states),
            Node::Keyword(name) => self.keyword(name, states, scope),
            Node::Sequence(nodes) => self.sequence(nodes, states, scope),
            Node::Chain(first, rest) => self.chain(first, rest, states, scope),
            Node::Pipeline(stages) => self.pipeline(stages, states, scope),
            Node::Not(node) => {
                let Ending { succeeded, failed, output } = self.walk(node, states, scope);
                Ending { succeeded: failed, failed: succeeded, output }
            }
            Node::Subshell(node) => {
                let output = self.walk_in_subshell(node, states, scope).output;
                Ending::either_way(states).with_output(output)
            }
            // zsh puts only the last pipeline of a chain in the background.
            Node::Background(Node::Chain(first, [links @ .., (operator, last)]))
                if self.as_zsh() =>
            {
                let mut ending = self.chain(first, links, states, scope);
                let last = self.alloc([(*operator, Node::Background(last))]);
                self.follow_links(&mut ending, last, scope);
                ending
            }
            Node::Background(node) => {
                let scope = Scope { forks: scope.forks + 1, ..*scope };
                let output = self.walk_in_subshell(node, states, &scope).output;
                Ending::either_way(states).with_output(output)
            }
            Node::Redirected(node, redirects) => {
                self.in_each(states, |this, state| this.redirected(node, redirects, state, scope))
            }
            Node::If(arms, otherwise) => self.branches(arms, otherwise, states, scope),
            Node::While(condition, body) => self.while_loop(condition, body, states, scope),
            Node::For(name, items, body) => {
                self.in_each(states, |this, state| this.for_loop(name, items, body, state, scope))
            }
            Node::Function(name, body) => {
                self.in_each(states, |this, state| this.define(name, body, state, scope))
            }
        }
    }

    /// Does `work` in each state, and gives all the ways that it ends.
    pub(super) fn in_each(
        &mut self,
        states: States<'a>,
        mut work: impl FnMut(&mut Self, &'a ShellState<'a>) -> Ending<'a>,
    ) -> Ending<'a> {
        if let [only] = states.as_slice() {
            return work(self, only);
        }
        let mut all = Ending::default();
        let (fork, outer) = (self.actions.new_fork(), self.actions.branch);
        for state in states.iter() {
            if !self.pay(STATE_STEPS) {
                break;
            }
            self.actions.branch = Some(self.alloc(Branch { fork, outer }));
            all.add(self.scratch, work(self, state));
        }
        self.actions.branch = outer;
        all
    }

    /// Walks a node in another process, which has its own traps, and which no `break` or `return`
    /// gets out of.
    pub(super) fn walk_in_subshell(
        &mut self,
        node: &'a Node<'a>,
        states: States<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        self.walk_with_own_traps(node, states, scope).0
    }

    /// The same, but it also gives the traps that the node set.
    fn walk_with_own_traps(
        &mut self,
        node: &'a Node<'a>,
        states: States<'a>,
        scope: &Scope<'a>,
    ) -> (Ending<'a>, Vec<Trap<'a>>) {
        let outer_exits = mem::take(&mut self.exits);
        let outer_traps = mem::take(&mut self.traps);
        let outer_aborted = mem::take(&mut self.aborted);
        let ending = self.walk(node, states, scope);
        let mut own_traps = Vec::new();
        if !self.traps.is_empty() {
            own_traps.clone_from(&self.traps);
            self.show_traps(&Ending::either_way(self.aborted));
            self.run_traps();
        }
        self.exits = outer_exits;
        self.traps = outer_traps;
        self.aborted = outer_aborted;
        (ending, own_traps)
    }

    #[cold]
    fn keyword(&mut self, name: &'a str, states: States<'a>, scope: &Scope<'a>) -> Ending<'a> {
        let call = Invocation { words: self.alloc([Word::known(name)]), ..Invocation::default() };
        let command = self.command(&call, scope);
        self.add_command(command, Role::Wrapper, scope);
        Ending::either_way(states)
    }

    fn sequence(
        &mut self,
        nodes: &'a [Node<'a>],
        states: States<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let mut ending = Ending::either_way(states);
        for node in nodes {
            if self.is_over_budget() {
                break;
            }
            if matches!(node, Node::LineEnd) {
                self.end_line(&mut ending);
                continue;
            }
            let next = self.walk(node, ending.states(self.scratch), scope);
            ending = next.with_output(ending.output.then(next.output));
        }
        ending
    }

    fn chain(
        &mut self,
        first: &'a Node<'a>,
        rest: &'a [(Operator, Node<'a>)],
        states: States<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let mut ending = self.walk(first, states, scope);
        self.follow_links(&mut ending, rest, scope);
        ending
    }

    fn follow_links(
        &mut self,
        ending: &mut Ending<'a>,
        links: &'a [(Operator, Node<'a>)],
        scope: &Scope<'a>,
    ) {
        for (operator, node) in links {
            if self.is_over_budget() {
                break;
            }
            let going_on = match operator {
                Operator::And => mem::take(&mut ending.succeeded),
                _ => mem::take(&mut ending.failed),
            };
            ending.add(self.scratch, self.walk(node, going_on, scope));
        }
    }

    fn pipeline(
        &mut self,
        stages: &'a [Node<'a>],
        states: States<'a>,
        outer: &Scope<'a>,
    ) -> Ending<'a> {
        let mut scope = Scope { forks: outer.forks + 1, ..*outer };
        let (mut last, mut last_traps) = (Ending::default(), Vec::new());
        for (index, stage) in stages.iter().enumerate() {
            if self.is_over_budget() {
                break;
            }
            scope.output_is_used = outer.output_is_used || index + 1 < stages.len();
            (last, last_traps) = self.walk_with_own_traps(stage, states, &scope);
            scope = scope.piped(last.output);
        }
        // Some shells run the last stage in their own process, and others do not.
        last.add(self.scratch, Ending::either_way(states));
        self.traps.append(&mut last_traps);
        last
    }

    #[cold]
    fn redirected(
        &mut self,
        node: &'a Node<'a>,
        redirects: &'a [TypedRedirect<'a>],
        mut state: &'a ShellState<'a>,
        outer: &Scope<'a>,
    ) -> Ending<'a> {
        let mut scope = *outer;
        let redirects = self.redirect(redirects, &mut state, &mut scope).redirects;
        scope.output_is_used |= redirects.iter().any(saves_output);
        let mut ending = self.walk(node, self.only(state), &scope);
        self.save_output(redirects, ending.output, state.cwd);
        // If a redirect fails, nothing runs.
        ending.failed.add(self.scratch, state);
        ending
    }

    #[cold]
    fn branches(
        &mut self,
        arms: &'a [(Node<'a>, Node<'a>)],
        otherwise: &'a Node<'a>,
        mut states: States<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let mut ending = Ending::default();
        for (condition, body) in arms {
            if self.is_over_budget() {
                break;
            }
            let tested = self.walk(condition, states, scope);
            let taken = self.walk(body, tested.succeeded, scope);
            ending.add(self.scratch, taken.with_output(tested.output.then(taken.output)));
            states = tested.failed;
        }
        ending.add(self.scratch, self.walk(otherwise, states, scope));
        ending
    }
}
