//! Lists, chains and pipelines. Each is a loop, so its length takes no stack.

use callgate_model::{Dialect, Operator};

use super::{COMMAND_STEPS, List, Parser, SYNTAX_ERROR, UNCLEAR_HEREDOC, UNCLEAR_WORD};
use crate::lexer::{Keyword, Token};
use crate::syntax::Node;

/// The `time` and `!` before a pipeline.
#[derive(Clone, Copy, Default)]
struct Prefix {
    is_present: bool,
    is_timed: bool,
    /// `time` has one.
    has_option: bool,
    is_negated: bool,
}

/// Where the statement that follows another is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum After {
    Nothing,
    SameLine,
    NextLine,
}

impl<'a> Parser<'a> {
    /// All that is left to the cursor. What follows a stray token is read too, for denies to see.
    pub(super) fn whole_text(&mut self) -> Node<'a> {
        let first = self.statements(true);
        if self.token() == Token::End {
            return first;
        }
        self.refuse(SYNTAX_ERROR);
        let mut lists = self.new_list();
        lists.push(first);
        while self.token() != Token::End && self.charge(COMMAND_STEPS) {
            let start = self.cursor.at;
            lists.push(self.list());
            if self.cursor.at == start {
                self.skip_stray_token();
            }
        }
        Node::Sequence(lists.into_bump_slice())
    }

    fn skip_stray_token(&mut self) {
        let start = self.cursor.at;
        self.skip_plain_text();
        if self.cursor.at == start {
            self.cursor.skip_character();
        }
    }

    /// Statements, up to a token that cannot start or follow one. There may be none.
    pub(super) fn list(&mut self) -> Node<'a> {
        self.statements(false)
    }

    fn statements(&mut self, marks_lines: bool) -> Node<'a> {
        if !self.starts_statement() {
            return Node::NOTHING;
        }
        let (first, mut after) = self.statement();
        if after == After::Nothing {
            return first;
        }
        let mut statements = List::with_capacity_in(2, self.scratch.arena);
        statements.push(first);
        while after != After::Nothing {
            if marks_lines && after == After::NextLine {
                statements.push(Node::LineEnd);
            }
            let next;
            (next, after) = self.statement();
            statements.push(next);
        }
        Node::Sequence(statements.into_bump_slice())
    }

    /// A list that may not be empty.
    pub(super) fn block(&mut self) -> &'a Node<'a> {
        if !self.starts_statement() {
            self.refuse(SYNTAX_ERROR);
        }
        let list = self.list();
        self.alloc(list)
    }

    fn starts_statement(&mut self) -> bool {
        match self.token_after_newlines() {
            Token::Word => self.cursor.keyword() != Some(Keyword::Closing),
            Token::Open | Token::Redirect => true,
            _ => false,
        }
    }

    /// A chain with what ends it, and where the next statement is.
    fn statement(&mut self) -> (Node<'a>, After) {
        let mut node = self.chain();
        match self.cursor.token() {
            Token::Newline => {}
            Token::Ampersand => {
                self.cursor.at += 1;
                // To zsh, `&!` is one operator.
                if self.cursor.peek() == Some(b'!') {
                    self.differs_in_zsh();
                }
                node = Node::Background(self.alloc(node));
            }
            Token::Semicolon => {
                self.cursor.at += 1;
                // Bash 5.2 rewrites a substitution, and can lose a `;` that follows a heredoc in it.
                if self.script.is_nested && self.script.has_heredoc {
                    self.refuse(UNCLEAR_HEREDOC);
                }
            }
            _ => return (node, After::Nothing),
        }
        let after = if self.token() == Token::Newline { After::NextLine } else { After::SameLine };
        (node, if self.starts_statement() { after } else { After::Nothing })
    }

    /// Pipelines with `&&` or `||` between them.
    fn chain(&mut self) -> Node<'a> {
        let first = self.prefixed_pipeline();
        let mut links = self.new_list();
        loop {
            // A pipeline has passed the blanks after it.
            let operator = match self.cursor.token() {
                Token::And => Operator::And,
                Token::Or => Operator::Or,
                _ => break,
            };
            self.cursor.at += 2;
            self.script.position.after = operator;
            self.token_after_newlines();
            links.push((operator, self.prefixed_pipeline()));
        }
        if links.is_empty() {
            first
        } else {
            Node::Chain(self.alloc(first), links.into_bump_slice())
        }
    }

    fn prefixed_pipeline(&mut self) -> Node<'a> {
        let prefix = self.prefix();
        if !prefix.is_present {
            return self.pipeline();
        }
        let node = match self.token() {
            Token::End | Token::Newline | Token::Semicolon => Node::NOTHING,
            _ => self.pipeline(),
        };
        self.apply_prefix(prefix, node)
    }

    fn prefix(&mut self) -> Prefix {
        let mut prefix = Prefix::default();
        while matches!(self.cursor.peek(), Some(b'!' | b't')) {
            if self.cursor.eat_word("!") {
                prefix.is_negated = !prefix.is_negated;
                // With `extglob` set, `!(a)` is a glob that names the program.
                if self.cursor.opens_glob_group() {
                    self.refuse(UNCLEAR_WORD);
                }
            } else if self.cursor.eat_word("time") {
                prefix.is_timed = true;
                prefix.has_option |= self.eat_word("-p");
                prefix.has_option |= self.eat_word("--");
                // To dash it is a program, which has more options.
                if self.token() == Token::Word
                    && matches!(self.cursor.peek(), Some(b'-' | b'\'' | b'"' | b'\\' | b'$'))
                {
                    self.only_in_bash();
                }
            } else {
                break;
            }
            prefix.is_present = true;
            self.charge(COMMAND_STEPS);
            self.token();
        }
        prefix
    }

    fn apply_prefix(&self, prefix: Prefix, mut node: Node<'a>) -> Node<'a> {
        if prefix.is_negated {
            node = match node {
                // Bash does not invert the failure of a group's redirect, so it may end either way.
                Node::Redirected(..) => Node::Sequence(self.alloc([node, Node::MAYBE])),
                _ => Node::Not(self.alloc(node)),
            };
        }
        if prefix.is_timed {
            // To dash `time` is a program. To zsh its `-p` is, and a timed assignment is not made.
            let only_assigns = matches!(node, Node::Simple(simple) if simple.words.is_empty());
            if self.dialect == Dialect::Posix
                || ((prefix.has_option || only_assigns) && self.dialect.may_be_zsh())
            {
                node = Node::If(self.alloc([(Node::MAYBE, node)]), &Node::NOTHING);
            }
            node = Node::Sequence(self.alloc([Node::Keyword("time"), node]));
        }
        node
    }

    fn pipeline(&mut self) -> Node<'a> {
        let first = self.command();
        if self.token() != Token::Pipe {
            return first;
        }
        let mut stages = List::with_capacity_in(2, self.scratch.arena);
        stages.push(first);
        while self.token() == Token::Pipe {
            self.cursor.at += 1;
            if self.cursor.eat("&") {
                self.only_in_bash();
            }
            self.script.position.after = Operator::Pipe;
            self.token_after_newlines();
            stages.push(self.command());
        }
        Node::Pipeline(stages.into_bump_slice())
    }

    /// One command of any kind. Blanks have been passed.
    fn command(&mut self) -> Node<'a> {
        self.charge(COMMAND_STEPS);
        match self.cursor.keyword() {
            None if self.cursor.peek() == Some(b'(') => self.compound(),
            // After a pipe, `time` is a program.
            None | Some(Keyword::Time) => self.simple(),
            Some(Keyword::Function) => self.function_with_keyword(),
            Some(Keyword::Coproc) => self.coproc(),
            Some(_) => self.compound(),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::parser::testing::{assert_held, assert_read};

    #[test]
    fn pipes_bind_tighter_than_chains_and_chains_than_lists() {
        assert_read(&[
            ("", "{}"),
            ("\na # b; c\n", "[a]"),
            ("a | b |& c && d ||\n e & f", "{bg(pipe([a], [b], [c]) And [d] Or [e]); [f]}"),
            ("a &&\\\n b", "[a] And [b]"),
        ]);
        assert_held(&["; a", "a; ;", "a &;", "a |", "a && || b", "a ;;", "a &\\\n& b"]);
    }

    #[test]
    fn time_and_negation_apply_to_a_whole_pipeline() {
        assert_read(&[
            ("! a | b", "not(pipe([a], [b]))"),
            ("! time -p ! time a", "{time; [a]}"),
            ("time", "{time; {}}"),
            ("a | time b", "pipe([a], [time b])"),
        ]);
        assert_held(&["a | ! b", "!(a)", "time | a"]);
    }
}
