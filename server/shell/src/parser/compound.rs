//! Lowers conditionals, loops and groups.

use bumpalo::collections::Vec as List;
use shuck_ast::CompoundCommand;

use super::Parser;
use crate::syntax::{Node, Opaque, Part, TypedWord};

const ALL_ARGUMENTS: TypedWord<'static> =
    TypedWord { typed: "", parts: &[Part::Variable { name: "@", quoted: true }] };

impl<'a> Parser<'a> {
    pub(super) fn compound(&mut self, compound: &CompoundCommand) -> Node<'a> {
        let arena = self.arena;
        match compound {
            CompoundCommand::If(it) => {
                let mut arms = List::new_in(arena);
                let later = it.elif_branches.iter().map(|(condition, body)| (condition, body));
                for (condition, body) in [(&it.condition, &it.then_branch)].into_iter().chain(later)
                {
                    arms.push((self.sequence(condition), self.sequence(body)));
                }
                let otherwise =
                    it.else_branch.as_ref().map_or(&Node::NOTHING, |body| self.block(body));
                Node::If(arms.into_bump_slice(), otherwise)
            }
            CompoundCommand::For(it) => {
                let name = it.targets.first().map_or("", |target| self.text(target.span));
                let items =
                    it.words.as_ref().map_or(&[ALL_ARGUMENTS][..], |words| self.all_words(words));
                Node::For(name, items, self.block(&it.body))
            }
            CompoundCommand::Select(it) => {
                let (items, body) = (self.all_words(&it.words), self.block(&it.body));
                let choice = Node::For(self.text(it.variable_span), items, body);
                Node::While(&Node::MAYBE, arena.alloc(choice))
            }
            CompoundCommand::ArithmeticFor(it) => {
                let header = self.arithmetic(it.left_paren_span.merge(it.right_paren_span));
                Node::While(arena.alloc(header), self.block(&it.body))
            }
            CompoundCommand::While(it) => {
                Node::While(self.block(&it.condition), self.block(&it.body))
            }
            CompoundCommand::Until(it) => {
                Node::While(arena.alloc(Node::Not(self.block(&it.condition))), self.block(&it.body))
            }
            CompoundCommand::Case(it) => {
                let subject = Node::Test(arena.alloc([self.whole_word(it.word.span)]));
                // Any arm may run, and may fall through to the next.
                let arms = self.each(&it.cases, |this, arm| {
                    let patterns =
                        this.each(&arm.patterns, |this, pattern| this.whole_word(pattern.span));
                    Node::If(
                        arena.alloc([(Node::Test(patterns), this.sequence(&arm.body))]),
                        &Node::NOTHING,
                    )
                });
                Node::Sequence(arena.alloc([subject, Node::Sequence(arms)]))
            }
            CompoundCommand::Subshell(body) => Node::Subshell(self.block(body)),
            CompoundCommand::BraceGroup(body) => self.sequence(body),
            CompoundCommand::Arithmetic(it) => self.arithmetic(it.span),
            CompoundCommand::Conditional(it) => self.conditional(it.span),
            CompoundCommand::Time(it) => {
                let timed =
                    it.command.as_ref().map_or(Node::NOTHING, |timed| self.statement(timed));
                Node::Sequence(arena.alloc([Node::Keyword("time"), timed]))
            }
            CompoundCommand::Coproc(it) => {
                // Whatever is written to it later is its input.
                let stages = [Node::MAYBE, self.statement(&it.body)];
                let started = Node::Background(arena.alloc(Node::Pipeline(arena.alloc(stages))));
                let sets =
                    Opaque { sets: it.name_span.map(|name| self.text(name)), ..Opaque::default() };
                Node::Sequence(
                    arena.alloc([started, self.test("", Part::Opaque(arena.alloc(sets)))]),
                )
            }
            CompoundCommand::Repeat(_)
            | CompoundCommand::Foreach(_)
            | CompoundCommand::Always(_) => self.foreign(),
        }
    }
}
