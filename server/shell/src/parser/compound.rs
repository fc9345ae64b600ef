//! Groups, conditionals, loops and functions.

use callgate_model::text::is_name;

use super::word::WordKind;
use super::{COMMAND_STEPS, Parser, SYNTAX_ERROR, UNCLEAR_EXPANSION};
use crate::lexer::{Keyword, Token};
use crate::syntax::{Node, Opaque, Part, TypedWord};

const ALL_ARGUMENTS: &[TypedWord<'static>] =
    &[TypedWord { typed: "", parts: &[Part::Variable { name: "@", quoted: true }] }];

impl<'a> Parser<'a> {
    /// A compound command, with its redirects.
    pub(super) fn compound(&mut self) -> Node<'a> {
        if !self.enter() {
            return Node::NOTHING;
        }
        let node = match self.cursor.keyword() {
            Some(Keyword::Group) => *self.block_between("{", "}"),
            Some(Keyword::If) => self.if_command(),
            Some(Keyword::While | Keyword::Until) => self.while_loop(),
            Some(Keyword::For) => self.for_loop(),
            Some(Keyword::Select) => self.select(),
            Some(Keyword::Case) => self.case(),
            Some(Keyword::Test) => self.condition(),
            _ => self.parenthesised(),
        };
        let node = self.redirected(node);
        self.leave();
        node
    }

    fn starts_compound(&mut self) -> bool {
        use Keyword::{Case, For, Group, If, Select, Test, Until, While};
        self.token() == Token::Open
            || matches!(
                self.cursor.keyword(),
                Some(Group | If | While | Until | For | Select | Case | Test)
            )
    }

    fn redirected(&mut self, node: Node<'a>) -> Node<'a> {
        let mut redirects = self.new_list();
        while self.token() == Token::Redirect {
            redirects.push(self.redirect());
        }
        if redirects.is_empty() {
            return node;
        }
        // After a redirect's word, not even `}` or `done` is a keyword.
        if self.token() == Token::Word {
            self.refuse(SYNTAX_ERROR);
        }
        Node::Redirected(self.alloc(node), redirects.into_bump_slice())
    }

    fn block_between(&mut self, open: &str, close: &str) -> &'a Node<'a> {
        self.expect_word(open);
        let groups = usize::from(open == "{");
        self.open_groups += groups;
        let block = self.block();
        self.open_groups -= groups;
        self.expect_word(close);
        block
    }

    /// `((…))` or a subshell.
    fn parenthesised(&mut self) -> Node<'a> {
        if self.cursor.starts_with("((")
            && let Some(arithmetic) = self.arithmetic_command()
        {
            return arithmetic;
        }
        if !self.cursor.eat("(") {
            self.refuse(SYNTAX_ERROR);
            return Node::NOTHING;
        }
        let block = self.block();
        self.expect(")", SYNTAX_ERROR);
        Node::Subshell(block)
    }

    /// `((…))`. If it turns out to be two subshells, as in `((a); b)`, nothing is passed.
    fn arithmetic_command(&mut self) -> Option<Node<'a>> {
        self.only_in_bash();
        let (start, rereads) = (self.cursor.at, self.rereads);
        self.cursor.at += 1;
        let number = self.arithmetic();
        // After a problem the subshells may be left early, and depth would not limit the steps back.
        let is_arithmetic = self.cursor.eat(")") || self.first_problem_at.is_some();
        if is_arithmetic || !self.may_reread(rereads, self.cursor.at - start) {
            return Some(self.test(start, number));
        }
        // Bash reads these from a copy, in which they do not work as they do elsewhere.
        let typed = self.text_from(start);
        let has_heredoc = typed.contains("<<") || self.script.bodies.is_some();
        if has_heredoc || typed.contains('#') || self.cursor.peek() == Some(b'\\') {
            self.refuse(UNCLEAR_EXPANSION);
        }
        self.cursor.at = start;
        None
    }

    /// A command that only expands this part, and was typed from `start` on.
    pub(super) fn test(&mut self, start: usize, part: Part<'a>) -> Node<'a> {
        let word = TypedWord { typed: self.text_from(start), parts: self.alloc([part]) };
        Node::Test(self.alloc([word]))
    }

    fn if_command(&mut self) -> Node<'a> {
        let mut arms = self.new_list();
        let mut keyword = "if";
        while self.eat_word(keyword) && self.charge(COMMAND_STEPS) {
            let condition = self.block();
            self.expect_word("then");
            arms.push((*condition, *self.block()));
            keyword = "elif";
        }
        let otherwise = if self.eat_word("else") { self.block() } else { &Node::NOTHING };
        self.expect_word("fi");
        Node::If(arms.into_bump_slice(), otherwise)
    }

    fn while_loop(&mut self) -> Node<'a> {
        let is_until = !self.eat_word("while") && self.eat_word("until");
        let mut condition = self.block();
        if is_until {
            condition = self.alloc(Node::Not(condition));
        }
        Node::While(condition, self.block_between("do", "done"))
    }

    fn for_loop(&mut self) -> Node<'a> {
        self.expect_word("for");
        if self.token() != Token::Open {
            return self.loop_over_words();
        }
        let header = self.arithmetic_header();
        Node::While(header, self.loop_body())
    }

    /// The `((a; b; c))` of a `for`.
    fn arithmetic_header(&mut self) -> &'a Node<'a> {
        self.only_in_bash();
        let start = self.cursor.at;
        self.cursor.at += 1;
        let number = self.arithmetic();
        self.expect(")", SYNTAX_ERROR);
        if self.text_from(start).matches(';').count() != 2 {
            self.refuse(SYNTAX_ERROR);
        }
        let header = self.test(start, number);
        self.eat_semicolon();
        self.alloc(header)
    }

    fn select(&mut self) -> Node<'a> {
        self.only_in_bash();
        self.expect_word("select");
        let choice = self.loop_over_words();
        Node::While(&Node::MAYBE, self.alloc(choice))
    }

    /// What follows `for` or `select`.
    fn loop_over_words(&mut self) -> Node<'a> {
        let name = self.plain_word();
        if !is_name(name) || self.eat_word("{") {
            self.refuse(SYNTAX_ERROR);
        }
        let mut items = ALL_ARGUMENTS;
        if !self.eat_semicolon()
            && self.token_after_newlines() == Token::Word
            && self.eat_word("in")
        {
            let words = self.words.mark();
            while self.token() == Token::Word {
                self.word();
            }
            items = self.words.finish(words);
            self.eat_semicolon();
        }
        Node::For(name, items, self.loop_body())
    }

    fn eat_semicolon(&mut self) -> bool {
        self.token() == Token::Semicolon && self.cursor.eat(";")
    }

    fn loop_body(&mut self) -> &'a Node<'a> {
        self.token_after_newlines();
        if self.cursor.keyword() == Some(Keyword::Group) {
            self.only_in_bash();
            return self.block_between("{", "}");
        }
        self.block_between("do", "done")
    }

    fn case(&mut self) -> Node<'a> {
        self.expect_word("case");
        self.miscounts += 1;
        let subject = self.required_word(WordKind::Value);
        let subject = Node::Test(self.alloc([subject]));
        self.token_after_newlines();
        self.expect_word("in");
        let mut arms = self.new_list();
        while matches!(self.token_after_newlines(), Token::Word | Token::Open) {
            if self.cursor.starts_with_word("esac") {
                break;
            }
            arms.push(self.case_arm());
            if !self.eat_end_of_arm() {
                break;
            }
        }
        self.expect_word("esac");
        Node::Sequence(self.alloc([subject, Node::Sequence(arms.into_bump_slice())]))
    }

    /// Any arm may run, and may fall through to the next.
    fn case_arm(&mut self) -> Node<'a> {
        self.charge(COMMAND_STEPS);
        self.cursor.eat("(");
        let words = self.words.mark();
        loop {
            let pattern = self.required_word(WordKind::Value);
            self.words.push(pattern);
            if self.token() != Token::Pipe {
                break;
            }
            self.cursor.at += 1;
        }
        let patterns = Node::Test(self.words.finish(words));
        self.expect(")", SYNTAX_ERROR);
        let body = self.list();
        Node::If(self.alloc([(patterns, body)]), &Node::NOTHING)
    }

    fn eat_end_of_arm(&mut self) -> bool {
        if self.cursor.eat(";;&") || self.cursor.eat(";&") {
            self.only_in_bash();
            return true;
        }
        self.cursor.eat(";;")
    }

    /// `function name`, with or without `()`, and a body.
    pub(super) fn function_with_keyword(&mut self) -> Node<'a> {
        self.only_in_bash();
        self.expect_word("function");
        let name = self.plain_word();
        if name.is_empty() || name.contains('=') {
            self.refuse(SYNTAX_ERROR);
        }
        self.eat_empty_parentheses();
        self.function_body(name)
    }

    /// The `()` and the body that follow a function's name.
    pub(super) fn function(&mut self, name: &'a str) -> Node<'a> {
        if !self.eat_empty_parentheses() {
            self.refuse(SYNTAX_ERROR);
        }
        self.function_body(name)
    }

    fn eat_empty_parentheses(&mut self) -> bool {
        if self.token() != Token::Open {
            return false;
        }
        let start = self.cursor.at;
        self.cursor.at += 1;
        let is_empty = self.token() == Token::Close;
        self.cursor.at = if is_empty { self.cursor.at + 1 } else { start };
        is_empty
    }

    fn function_body(&mut self, name: &'a str) -> Node<'a> {
        self.token_after_newlines();
        let body = self.compound();
        Node::Function(name, self.alloc(body))
    }

    /// `coproc`, and a simple command or a compound one that may have a name.
    pub(super) fn coproc(&mut self) -> Node<'a> {
        self.only_in_bash();
        self.expect_word("coproc");
        let name = self.coproc_name();
        let body = if self.starts_compound() { self.compound() } else { self.simple() };
        self.start_coproc(name, body)
    }

    // Apart from `coproc`, so that its frame is not on the stack while the body is read.
    fn start_coproc(&mut self, name: Option<&'a str>, body: Node<'a>) -> Node<'a> {
        // Whatever is written to it later is its input.
        let started = Node::Background(self.alloc(Node::Pipeline(self.alloc([Node::MAYBE, body]))));
        let sets = Part::Opaque(self.alloc(Opaque { sets: name, ..Opaque::default() }));
        let sets = self.test(self.cursor.at, sets);
        Node::Sequence(self.alloc([started, sets]))
    }

    fn coproc_name(&mut self) -> Option<&'a str> {
        if self.starts_compound() {
            return None;
        }
        let (start, is_keyword) = (self.cursor.at, self.cursor.keyword().is_some());
        let name = self.plain_word();
        if is_name(name) && !is_keyword && self.starts_compound() {
            return Some(name);
        }
        if is_keyword || self.cursor.keyword().is_some() {
            self.refuse(SYNTAX_ERROR);
        }
        self.cursor.at = start;
        None
    }
}

#[cfg(test)]
mod tests {
    use crate::parser::testing::{assert_held, assert_read};

    #[test]
    fn groups_and_conditionals() {
        assert_read(&[
            ("{ (a) } >b", "sub([a]) >Write:b"),
            ("if a; then b; elif c\nthen d; else e; fi", "if([a]: [b], [c]: [d], [e])"),
            (
                "case a in (b|c) d;& e) ;; esac",
                "{test(‹a›); {if(test(‹b› ‹c›): [d], {}); if(test(‹e›): {}, {})}}",
            ),
        ]);
        assert_held(&["{ }", "{ a }", "()", "if a; fi", "{ (a) >b }", "case a in b) c", "(a) b"]);
    }

    #[test]
    fn loops() {
        assert_read(&[
            ("until a; do b; done", "while(not([a]): [b])"),
            ("for a in b do\ndo c; done", "for(a in b do: [c])"),
            ("for a do b; done", "for(a in \"${@}: [b])"),
            ("for ((;a;)) { b; }", "while(test(math(‹;a;›)): [b])"),
            ("select a in b; do c; done", "while(test(): for(a in b: [c]))"),
        ]);
        assert_held(&["for $a in b; do c; done", "for ((a)); do b; done", "while a; do done"]);
    }

    #[test]
    fn two_parentheses_are_arithmetic_only_if_they_close_together() {
        assert_read(&[
            ("(( (a) + 1 ))", "test(math(‹ (a) + 1 ›))"),
            ("((a); b)", "sub({sub([a]); [b]})"),
        ]);
    }

    #[test]
    fn functions_and_coprocesses() {
        assert_read(&[
            ("a ( )\n{ b; } >c", "fn(a: [b] >Write:c)"),
            ("function a (b)", "fn(a: sub([b]))"),
            ("coproc a b", "{bg(pipe(test(), [a b])); test(opaque())}"),
            ("coproc a { b; }", "{bg(pipe(test(), [b])); test(opaque( sets a))}"),
        ]);
        assert_held(&["a() b", "$a() { b; }", "function", "coproc coproc a"]);
    }
}
