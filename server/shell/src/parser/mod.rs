//! Parses a line with shuck-parser and lowers its tree to ours. No other module sees its types.

mod check;
mod compound;
mod cost;
mod escapes;
mod redirect;
mod scan;
mod word;

use bumpalo::Bump;
use bumpalo::collections::Vec as List;
use shuck_ast::{
    BinaryOp, BuiltinCommand, Command, DeclOperand, Span, Stmt, StmtSeq, StmtTerminator,
};
use shuck_parser::{ShellDialect, ShellProfile};

use super::syntax::{Node, Simple, TypedAssignment, TypedRedirect, TypedWord};
use callgate_model::{Budget, Operator, Position, Scratch};

const MAX_DEPTH: u32 = 64;
const PARSER_FUEL: usize = 100_000;

/// The language of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// GNU bash.
    Bash,
}

/// Parses the texts of one call, within limits that they share.
pub struct Parser<'a> {
    budget: &'a Budget,
    arena: &'a Bump,
    source: &'a str,
    /// The source is the inside of a substitution.
    is_nested: bool,
    /// The place of the next simple command.
    position: Position,
    /// The offsets of the pieces that have been read, of this source and those that it is within.
    read: List<'a, (usize, usize)>,
    scripts: u32,
    depth: u32,
    fuel: usize,
    /// Why the trees may not show all that the texts do.
    pub problem: Option<&'static str>,
}

impl<'a> Parser<'a> {
    /// A parser for one call.
    pub fn new(Scratch { arena, budget }: Scratch<'a>) -> Self {
        let position = Position::default();
        Self {
            arena,
            budget,
            source: "",
            is_nested: false,
            position,
            read: List::with_capacity_in(16, arena),
            scripts: 0,
            depth: 0,
            fuel: cost::BUDGET,
            problem: None,
        }
    }

    /// What can be made of `source`, even if not all of it parses.
    pub fn parse(&mut self, source: &'a str, _: Dialect) -> &'a Node<'a> {
        if !self.spend(source) {
            return &Node::NOTHING;
        }
        let bash = ShellProfile::native(ShellDialect::Bash);
        // The parser stumbles on `\{}`. Words are read from the source, so it may be told otherwise.
        let masked = match source.contains(r" \{}") {
            true => self.arena.alloc_str(&source.replace(r" \{}", " xxx")),
            false => source,
        };
        let parser = shuck_parser::parser::Parser::with_limits_and_profile(
            masked,
            cost::PARSER_DEPTH,
            PARSER_FUEL,
            bash,
        );
        let parsed = parser.parse();
        if parsed.is_err() {
            self.refuse("it does not parse as a shell line");
        }
        self.scripts += 1;
        let start = Position { script: self.scripts, ..Position::default() };
        let outer = (self.source, self.position, self.is_nested);
        (self.source, self.position, self.is_nested) = (source, start, self.depth > 0);
        let first = self.read.len();
        let node = self.sequence(&parsed.file.body);
        self.check_all_is_read(first);
        (self.source, self.position, self.is_nested) = outer;
        self.arena.alloc(node)
    }

    fn refuse(&mut self, problem: &'static str) {
        self.problem.get_or_insert(problem);
    }

    fn spend(&mut self, text: &str) -> bool {
        self.fuel = self.fuel.saturating_sub(cost::cost(text));
        if self.fuel == 0 {
            self.refuse("it has too many nested expansions for its length");
        }
        self.fuel > 0
    }

    /// Runs `lower` one level down, unless that is too deep.
    fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_DEPTH {
            self.refuse("it is nested too deeply");
            return None;
        }
        self.depth += 1;
        let lowered = lower(self);
        self.depth -= 1;
        Some(lowered)
    }

    fn text(&mut self, span: Span) -> &'a str {
        self.read.push((span.start.offset(), span.end.offset()));
        self.source.get(span.start.offset()..span.end.offset()).unwrap_or_else(|| {
            self.refuse("it does not parse as a shell line");
            ""
        })
    }

    fn each<S, T>(&mut self, items: &[S], mut lower: impl FnMut(&mut Self, &S) -> T) -> &'a [T] {
        let arena = self.arena;
        arena.alloc_slice_fill_iter(items.iter().map(|item| lower(self, item)))
    }

    fn sequence(&mut self, sequence: &StmtSeq) -> Node<'a> {
        match sequence.as_slice() {
            [only] => self.statement(only),
            statements => Node::Sequence(self.each(statements, Self::statement)),
        }
    }

    fn block(&mut self, sequence: &StmtSeq) -> &'a Node<'a> {
        let node = self.sequence(sequence);
        self.arena.alloc(node)
    }

    fn statement(&mut self, statement: &Stmt) -> Node<'a> {
        let mut node = self.nested(|this| this.command(statement)).unwrap_or(Node::NOTHING);
        if statement.negated {
            node = match node {
                // Bash does not invert the failure of a group's redirect, so it may end either way.
                Node::Redirected(..) => Node::Sequence(self.arena.alloc([node, Node::MAYBE])),
                _ => Node::Not(self.arena.alloc(node)),
            };
        }
        if matches!(statement.terminator, Some(StmtTerminator::Background(_))) {
            node = Node::Background(self.arena.alloc(node));
        }
        node
    }

    fn command(&mut self, statement: &Stmt) -> Node<'a> {
        let redirects = self.each(&statement.redirects, Self::redirect);
        let mut words = List::new_in(self.arena);
        let assignments = match &statement.command {
            Command::Simple(simple) => {
                words.reserve(simple.args.len() + 1);
                let name = Some(&simple.name).filter(|name| !word::is_absent(name));
                self.each_word(name.into_iter().chain(&simple.args), &mut words);
                &simple.assignments
            }
            Command::Builtin(builtin) => {
                let (name, first, rest, assignments) = match builtin {
                    BuiltinCommand::Break(it) => {
                        ("break", &it.depth, &it.extra_args, &it.assignments)
                    }
                    BuiltinCommand::Continue(it) => {
                        ("continue", &it.depth, &it.extra_args, &it.assignments)
                    }
                    BuiltinCommand::Return(it) => {
                        ("return", &it.code, &it.extra_args, &it.assignments)
                    }
                    BuiltinCommand::Exit(it) => ("exit", &it.code, &it.extra_args, &it.assignments),
                };
                words.push(TypedWord::plain(name));
                self.each_word(first.iter().chain(rest), &mut words);
                assignments
            }
            Command::Decl(declaration) => {
                words.push(TypedWord::plain(self.word_text(declaration.variant_span)));
                for operand in &declaration.operands {
                    match operand {
                        DeclOperand::Flag(word) | DeclOperand::Dynamic(word) => {
                            self.each_word([word], &mut words)
                        }
                        DeclOperand::Name(name) => words.push(self.whole_word(name.span)),
                        DeclOperand::Assignment(assignment) => {
                            words.push(self.declared(assignment))
                        }
                    }
                }
                &declaration.assignments
            }
            Command::Binary(_) => return redirected(self.arena, self.chain(statement), redirects),
            Command::Compound(compound) => {
                return redirected(self.arena, self.compound(compound), redirects);
            }
            Command::Function(function) => {
                let body = redirected(self.arena, self.statement(&function.body), redirects);
                let name =
                    function.header.entries.first().map_or("", |name| self.text(name.word.span));
                return Node::Function(name, self.arena.alloc(body));
            }
            Command::AnonymousFunction(_) => return self.foreign(),
        };
        let assignments = self.each(assignments, Self::setting);
        self.simple(assignments, words.into_bump_slice(), redirects)
    }

    fn simple(
        &mut self,
        assignments: &'a [TypedAssignment<'a>],
        words: &'a [TypedWord<'a>],
        redirects: &'a [TypedRedirect<'a>],
    ) -> Node<'a> {
        let position = self.position;
        self.position = Position { index: position.index + 1, after: Operator::Then, ..position };
        Node::Simple(self.arena.alloc(Simple { assignments, words, redirects, position }))
    }

    /// A run of `&&` and `||`, or of pipes. It is flattened, as it can be longer than a stack is deep.
    fn chain(&mut self, statement: &Stmt) -> Node<'a> {
        let (mut first, mut links) = (statement, List::new_in(self.arena));
        while let Command::Binary(binary) = &first.command {
            let operator = match binary.op {
                BinaryOp::And => Operator::And,
                BinaryOp::Or => Operator::Or,
                BinaryOp::Pipe | BinaryOp::PipeAll => Operator::Pipe,
            };
            let continues = |&(outer, _): &(Operator, _)| {
                (outer == Operator::Pipe) == (operator == Operator::Pipe)
                    && !first.negated
                    && first.redirects.is_empty()
            };
            if !links.last().is_none_or(continues) {
                break;
            }
            links.push((operator, &*binary.right));
            first = &binary.left;
        }
        links.reverse();
        let first = self.statement(first);
        let rest = self.each(&links, |this, &(operator, statement)| {
            this.position.after = operator;
            (operator, this.statement(statement))
        });
        if let [(Operator::Pipe, _), ..] = rest {
            let stages = [first].into_iter().chain(rest.iter().map(|(_, stage)| *stage));
            return Node::Pipeline(List::from_iter_in(stages, self.arena).into_bump_slice());
        }
        Node::Chain(self.arena.alloc(first), rest)
    }

    fn foreign(&mut self) -> Node<'a> {
        self.refuse("it uses syntax that bash does not have");
        Node::NOTHING
    }
}

fn redirected<'a>(arena: &'a Bump, node: Node<'a>, redirects: &'a [TypedRedirect<'a>]) -> Node<'a> {
    if redirects.is_empty() { node } else { Node::Redirected(arena.alloc(node), redirects) }
}

fn join<'a>(
    arena: &'a Bump,
    pieces: impl IntoIterator<Item = &'a str>,
    separator: &str,
) -> &'a str {
    arena.alloc_str(&Vec::from_iter(pieces).join(separator))
}
