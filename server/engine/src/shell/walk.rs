//! Follows control flow, to find every command and the worlds that it can run in.

use std::mem;

use super::Operator;
use super::command::{Arg, Command, Doubt};
use super::flow::{Flow, Scope, Stream};
use super::syntax::{Node, TypedWord as Word};
use super::world::{Function, Variable, World, Worlds};
use super::{Hazard, STEP, Shell};
use crate::call::Need;

/// How many rounds of a loop are followed exactly, before only what they agree on is kept.
const EXACT_ROUNDS: usize = 2;

/// The ways out of the loops and the function that the walk is in.
#[derive(Default)]
pub(super) struct Exits<'a> {
    /// For each loop, the worlds in which `break` or `continue` left a round of it.
    pub loops: Vec<Worlds<'a>>,
    pub function: Option<Frame<'a>>,
}

/// A call of a function.
#[derive(Default)]
pub(super) struct Frame<'a> {
    pub returns: Worlds<'a>,
    /// Each local variable, and what it hides.
    pub locals: Vec<(&'a str, Option<Variable<'a>>)>,
}

impl<'a> Shell<'a, '_> {
    pub(super) fn walk(
        &mut self,
        node: &'a Node<'a>,
        worlds: &Worlds<'a>,
        scope: Scope<'a>,
    ) -> Flow<'a> {
        let Some(world) = worlds.iter().next() else {
            // What cannot be reached is judged all the same, in case it can.
            self.walk(node, &Worlds::of(self.latest), scope);
            return Flow::default();
        };
        self.latest = world;
        let flow = self.nested(|this| this.step(node, worlds, scope));
        if !self.traps.is_empty() && self.spend(self.traps.len() * STEP) {
            let after = flow.worlds(self.arena);
            self.traps.iter_mut().for_each(|trap| trap.worlds.add(self.arena, after.iter()));
        }
        flow
    }

    fn step(&mut self, node: &'a Node<'a>, worlds: &Worlds<'a>, scope: Scope<'a>) -> Flow<'a> {
        let arena = self.arena;
        match *node {
            Node::Simple(simple) => {
                self.in_each(worlds, |this, world| this.simple_with_defaults(simple, world, scope))
            }
            Node::Test(words) => self.in_each(worlds, |this, mut world| {
                this.expand(words, &mut world, scope);
                Flow::leaves(world)
            }),
            Node::Keyword(name) => {
                let command = Command::new(arena, arena.alloc([Arg::known(name)]), &[], &[]);
                self.emit(command, Need::Nothing, scope);
                Flow::either(worlds.clone())
            }
            Node::Sequence(nodes) => {
                nodes.iter().fold(Flow::either(worlds.clone()), |before, node| {
                    let flow = self.walk(node, &before.worlds(arena), scope);
                    Flow { prints: before.prints.then(flow.prints), ..flow }
                })
            }
            Node::Chain(first, rest) => {
                let mut flow = self.walk(first, worlds, scope);
                for (operator, node) in rest {
                    let goes_on = if *operator == Operator::And {
                        &mut flow.succeeded
                    } else {
                        &mut flow.failed
                    };
                    let next = self.walk(node, &mem::take(goes_on), scope);
                    flow.add(arena, &next);
                }
                flow
            }
            Node::Pipeline(stages) => self.pipeline(stages, worlds, scope),
            Node::Not(node) => {
                let Flow { succeeded, failed, prints } = self.walk(node, worlds, scope);
                Flow { succeeded: failed, failed: succeeded, prints }
            }
            Node::Subshell(node) => {
                Flow::either(worlds.clone()).printing(self.apart(node, worlds, scope).prints)
            }
            Node::Background(node) => {
                let prints =
                    self.apart(node, worlds, Scope { forks: scope.forks + 1, ..scope }).prints;
                Flow::either(worlds.clone()).printing(prints)
            }
            Node::Redirected(node, redirects) => self.in_each(worlds, |this, mut world| {
                let scope = this.redirect(redirects, &mut world, scope).scope;
                let mut flow = this.walk(node, &Worlds::of(world), scope);
                flow.failed.add(arena, [world]);
                flow
            }),
            Node::If(arms, otherwise) => {
                let (mut flow, mut untried) = (Flow::default(), worlds.clone());
                for (condition, body) in arms {
                    let tested = self.walk(condition, &untried, scope);
                    let taken = self.walk(body, &tested.succeeded, scope);
                    flow.add(arena, &Flow { prints: tested.prints.then(taken.prints), ..taken });
                    untried = tested.failed;
                }
                flow.add(arena, &self.walk(otherwise, &untried, scope));
                flow
            }
            Node::While(condition, body) => self.repeat(worlds, |this, worlds| {
                let tested = this.walk(condition, worlds, scope);
                let mut flow = this.walk(body, &tested.succeeded, scope);
                flow.add(arena, &Flow::either(tested.failed).printing(tested.prints));
                flow
            }),
            Node::For(name, items, body) => {
                self.in_each(worlds, |this, world| this.each_item(name, items, body, world, scope))
            }
            Node::Function(name, body) => {
                self.in_each(worlds, |this, world| this.define(name, body, world, scope))
            }
        }
    }

    pub(super) fn in_each(
        &mut self,
        worlds: &Worlds<'a>,
        mut walk: impl FnMut(&mut Self, &'a World<'a>) -> Flow<'a>,
    ) -> Flow<'a> {
        let arena = self.arena;
        let flows = worlds.iter().map(|world| walk(self, world));
        let joined = flows.reduce(|mut all, flow| {
            all.add(arena, &flow);
            all
        });
        joined.unwrap_or_default()
    }

    /// Walks a node in another process, which no `break` or `return` gets out of.
    pub(super) fn apart(
        &mut self,
        node: &'a Node<'a>,
        worlds: &Worlds<'a>,
        scope: Scope<'a>,
    ) -> Flow<'a> {
        let outer = (mem::take(&mut self.exits), mem::take(&mut self.traps));
        let flow = self.walk(node, worlds, scope);
        for trap in mem::take(&mut self.traps) {
            self.apart(trap.script, &trap.worlds, trap.scope);
        }
        (self.exits, self.traps) = outer;
        flow
    }

    fn pipeline(
        &mut self,
        stages: &'a [Node<'a>],
        worlds: &Worlds<'a>,
        scope: Scope<'a>,
    ) -> Flow<'a> {
        let (mut scope, mut last) = (Scope { forks: scope.forks + 1, ..scope }, Flow::default());
        for stage in stages {
            last = self.apart(stage, worlds, scope);
            scope = scope.piped(last.prints);
        }
        // Some shells run the last stage in their own process.
        last.add(self.arena, &Flow::either(worlds.clone()));
        last
    }

    /// Walks one round of a loop, with the worlds that `break` and `continue` leave it in.
    fn round(&mut self, walk: impl FnOnce(&mut Self) -> Flow<'a>) -> (Flow<'a>, Worlds<'a>) {
        self.exits.loops.push(Worlds::default());
        let flow = walk(self);
        (flow, self.exits.loops.pop().unwrap_or_default())
    }

    /// Walks a loop until another round would start in no new world.
    fn repeat(
        &mut self,
        worlds: &Worlds<'a>,
        mut walk: impl FnMut(&mut Self, &Worlds<'a>) -> Flow<'a>,
    ) -> Flow<'a> {
        let (mut starts, mut prints) = (worlds.clone(), Stream::Empty);
        for round in 1.. {
            let (flow, left) = self.round(|this| walk(this, &starts));
            prints = prints.then(flow.prints);
            let mut next = starts.clone();
            next.add(self.arena, flow.worlds(self.arena).iter().chain(left.iter()));
            if next != starts && round > EXACT_ROUNDS {
                next.blur(self.arena);
            }
            if next == starts || !self.spend(0) {
                break;
            }
            starts = next;
        }
        Flow::either(starts).printing(prints)
    }

    fn each_item(
        &mut self,
        name: &'a str,
        items: &'a [Word<'a>],
        body: &'a Node<'a>,
        mut world: &'a World<'a>,
        scope: Scope<'a>,
    ) -> Flow<'a> {
        let items = self.expand(items, &mut world, scope);
        let (mut starts, mut all) = (Worlds::of(world), Flow::default());
        for &item in items {
            let walk = |this: &mut Self, starts: &Worlds<'a>| {
                let assigned = this.in_each(starts, |this, world| {
                    Flow::leaves(this.assign(name, item, world, scope))
                });
                this.walk(body, &assigned.succeeded, scope)
            };
            // A glob or an unknown word stands for any number of items.
            let (flow, left) = match item.is_glob || !item.is_known() {
                true => (self.repeat(&starts, walk), Worlds::default()),
                false => self.round(|this| walk(this, &starts)),
            };
            starts = flow.worlds(self.arena);
            starts.add(self.arena, left.iter());
            all.add(self.arena, &Flow::either(left).printing(flow.prints));
        }
        if items.is_empty() {
            let world = world.set(self.arena, name, Arg::unknown(Doubt::Word));
            self.round(|this| this.walk(body, &Worlds::of(world), scope));
        }
        all.add(self.arena, &Flow::either(starts));
        all
    }

    fn define(
        &mut self,
        name: &'a str,
        body: &'a Node<'a>,
        world: &'a World<'a>,
        scope: Scope<'a>,
    ) -> Flow<'a> {
        let Some(world) = world.define(self.arena, name, Some(Function { name, body: Some(body) }))
        else {
            self.hold("it defines too many functions");
            return Flow::leaves(world);
        };
        self.uncalled.push((body, world, scope));
        Flow::leaves(world)
    }

    /// Walks a function's body where it is called.
    pub(super) fn call(
        &mut self,
        body: &'a Node<'a>,
        arguments: Option<&'a [Arg<'a>]>,
        world: &'a World<'a>,
        scope: Scope<'a>,
    ) -> Flow<'a> {
        self.uncalled.retain(|(other, ..)| !std::ptr::eq(*other, body));
        if let Some(&(_, forks)) = self.calls.iter().find(|(other, _)| std::ptr::eq(*other, body)) {
            if scope.forks > forks {
                self.hazard(Hazard::ForkBomb);
            }
            self.hold("a function in it calls itself");
            return Flow::leaves(world);
        }
        let arena = self.arena;
        self.calls.push((body, scope.forks));
        let outer = mem::replace(
            &mut self.exits,
            Exits { loops: Vec::new(), function: Some(Frame::default()) },
        );
        let mut flow =
            self.walk(body, &Worlds::of(arena.alloc(World { arguments, ..*world })), scope);
        let frame = mem::replace(&mut self.exits, outer).function.unwrap_or_default();
        self.calls.pop();

        flow.add(arena, &Flow::either(frame.returns));
        let mut flow =
            flow.map(arena, |inner| arena.alloc(World { arguments: world.arguments, ..*inner }));
        // Whether `local` was reached is not tracked, so a name has either value afterwards.
        for (name, hidden) in frame.locals {
            let restored = flow.map(arena, |inner| inner.with(arena, name, hidden));
            flow.add(arena, &restored);
        }
        flow
    }
}
