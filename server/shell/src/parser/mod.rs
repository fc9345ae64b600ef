//! Parses shell text, by recursive descent, straight to the [syntax tree](crate::syntax).
//!
//! Every production keeps these invariants:
//!
//! - **What is not read exactly is a problem**, which holds the call. No production fails: each gives
//!   what it has read, since a deny in it beats the hold. Nothing is repaired or guessed.
//! - **Every round of a loop passes a byte or leaves the loop**, and pays for what it makes. Each
//!   text is paid for by its length, and so is each further look at a part of it.
//! - **All recursion goes through `enter`**, which limits its depth.
//! - **Text is parsed a second time only if nothing in it was** (`may_reread`), so work cannot double
//!   with each level.
//! - **Past a limit the cursor stops**, and every production then sees the end of the text.

mod arithmetic;
mod assignment;
mod braces;
mod compound;
mod condition;
mod dialects;
mod enclosure;
mod expansion;
mod heredoc;
mod list;
mod parameter;
mod quotes;
mod redirect;
mod simple;
mod stack;
#[cfg(test)]
mod testing;
mod word;

use std::mem;
use std::ops::Range;

pub use callgate_model::Dialect;
use callgate_model::{Position, Scratch, bytes};

use crate::lexer::{Cursor, Token};
use crate::syntax::{Node, Part, TypedWord};
use stack::Stack;

/// How deep compound commands and expansions may nest. It fits a 256 KiB stack in a debug build.
pub const MAX_DEPTH: usize = 48;

/// What it costs to pass one byte.
const BYTE_STEPS: usize = 2;
/// What it costs to make a word, or a part of one.
const WORD_STEPS: usize = 64;
/// What it costs to make a command or a redirect, besides its words.
const COMMAND_STEPS: usize = 96;

const SYNTAX_ERROR: &str = "it does not parse as a shell line";
const UNCLOSED: &str = "a quote or an expansion in it is never closed";
const UNCLEAR_WORD: &str = "it is not clear where a word in it ends";
const UNCLEAR_EXPANSION: &str = "it is not clear where an expansion in it ends";
const UNCLEAR_HEREDOC: &str = "it is not clear where a heredoc in it ends";
const TOO_DEEP: &str = "it is nested too deeply";
const TOO_LARGE: &str = "it is too large to read";

/// Parses the texts of one call.
///
/// ```
/// # use callgate_model::{Arena, Budget, Scratch};
/// # use callgate_shell::{parser::{Dialect, Parser}, syntax::Node};
/// # let (arena, budget) = (Arena::new(), Budget::for_request());
/// let mut parser = Parser::new(Scratch { arena: &arena, budget: &budget });
/// assert!(matches!(parser.parse("ls | wc", Dialect::Bash), Node::Pipeline([_, _])));
/// assert_eq!(parser.problem, None);
///
/// assert!(matches!(parser.parse("ls 'open", Dialect::Bash), Node::Simple(_)));
/// assert!(parser.problem.is_some());
/// assert_eq!(parser.understood_up_to(), 3);
/// ```
pub struct Parser<'a> {
    /// The first reason why the trees may not show all that the texts do.
    pub problem: Option<&'static str>,
    scratch: Scratch<'a>,
    dialect: Dialect,
    cursor: Cursor<'a>,
    script: Script,
    /// How many scripts have been started.
    scripts: u32,
    depth: usize,
    /// How many `{ … }` the cursor is in.
    open_groups: usize,
    /// How many pieces of text have been parsed twice.
    rereads: usize,
    /// How many things have been read that mislead a count of parentheses, such as a comment or a
    /// `case`. In some places bash finds an end by such a count.
    miscounts: usize,
    /// Where the latest token outside every substitution starts.
    token_start: usize,
    /// What `token_start` was when the latest source first had a problem.
    first_problem_at: Option<usize>,
    words: Stack<'a, TypedWord<'a>>,
    parts: Stack<'a, Part<'a>>,
    /// The offsets of the outermost expansions so far that can run a command or assign.
    expansions: Stack<'a, Range<usize>>,
}

/// The state of one list of commands: a whole text, or a substitution in it.
#[derive(Default)]
struct Script {
    /// The place of the next simple command.
    position: Position,
    /// It is a substitution.
    is_nested: bool,
    has_heredoc: bool,
    /// The bodies of the heredocs that were opened on this line.
    bodies: Option<heredoc::Bodies>,
}

impl<'a> Parser<'a> {
    /// A parser for one call.
    pub fn new(scratch: Scratch<'a>) -> Self {
        Self {
            problem: None,
            scratch,
            dialect: Dialect::Bash,
            cursor: Cursor::default(),
            script: Script::default(),
            scripts: 0,
            depth: 0,
            open_groups: 0,
            rereads: 0,
            miscounts: 0,
            token_start: 0,
            first_problem_at: None,
            words: Stack::new(scratch.arena),
            parts: Stack::new(scratch.arena),
            expansions: Stack::new(scratch.arena),
        }
    }

    /// What can be made of `source`, even if not all of it parses.
    pub fn parse(&mut self, source: &'a str, dialect: Dialect) -> &'a Node<'a> {
        self.dialect = dialect;
        self.cursor = Cursor::new(source);
        self.token_start = 0;
        self.first_problem_at = None;
        self.expansions.truncate(0);
        if self.charge_bytes(source.len()) && bytes::has(source.as_bytes(), 0) {
            // A shell drops it, ends the text there or refuses it, by how the text arrives.
            self.refuse("it has a NUL character");
        }
        if dialect == Dialect::Other {
            self.check_plain_words(source);
        }
        let outer = self.start_script(false);
        let node = self.whole_text();
        self.end_script(outer);
        self.alloc(node)
    }

    /// The one word that `source` is when only its expansions count, as in a prompt.
    pub(crate) fn parse_expansions(&mut self, source: &'a str) -> &'a [TypedWord<'a>] {
        self.dialect = Dialect::Bash;
        self.cursor = Cursor::new(source);
        self.expansions.truncate(0);
        self.charge_bytes(source.len());
        let (outer, parts) = (self.start_script(false), self.parts.mark());
        while self.cursor.peek().is_some() {
            self.quoted_piece(quotes::Quoting::Heredoc, crate::lexer::class::EXPANDS);
        }
        self.end_script(outer);
        let word = TypedWord { typed: source, parts: self.parts.finish(parts) };
        self.alloc([word])
    }

    /// How much of the latest source was read exactly: its length, or else the offset of the first
    /// word or operator that has a problem in it.
    pub fn understood_up_to(&self) -> usize {
        self.first_problem_at.unwrap_or(self.cursor.source.len())
    }

    /// The number for one more text of the call.
    pub(crate) fn number_script(&mut self) -> u32 {
        self.scripts = self.scripts.saturating_add(1);
        self.scripts
    }

    /// Gives the state of the script around the new one.
    fn start_script(&mut self, is_nested: bool) -> Script {
        let position = Position { script: self.number_script(), ..Position::default() };
        mem::replace(&mut self.script, Script { position, is_nested, ..Script::default() })
    }

    fn end_script(&mut self, outer: Script) {
        if self.script.bodies.is_some() {
            self.stop(UNCLEAR_HEREDOC);
        }
        self.script = outer;
    }

    /// Notes a problem, and reads on.
    #[cold]
    fn refuse(&mut self, problem: &'static str) {
        self.problem.get_or_insert(problem);
        self.first_problem_at.get_or_insert(self.token_start);
    }

    /// Notes a problem, and reads no more of this text.
    #[cold]
    fn stop(&mut self, problem: &'static str) {
        self.refuse(problem);
        self.cursor.stop();
    }

    /// Pays for work, and says whether it may be done.
    #[inline]
    fn charge(&mut self, steps: usize) -> bool {
        let is_paid = self.scratch.charge(steps).is_ok();
        if !is_paid {
            self.stop(TOO_LARGE);
        }
        is_paid
    }

    /// Pays for one look at this many bytes.
    fn charge_bytes(&mut self, length: usize) -> bool {
        self.charge(length.saturating_mul(BYTE_STEPS))
    }

    /// Goes one level down, unless that is too deep. `leave` must follow if it does.
    fn enter(&mut self) -> bool {
        if self.depth == MAX_DEPTH {
            self.stop(TOO_DEEP);
            return false;
        }
        self.depth += 1;
        true
    }

    fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Pays to parse `length` bytes again, unless some text has been since `rereads` was noted.
    fn may_reread(&mut self, rereads: usize, length: usize) -> bool {
        let is_first = self.rereads == rereads;
        self.rereads += 1;
        if !is_first {
            self.refuse(TOO_DEEP);
        }
        is_first && self.charge_bytes(length)
    }

    /// Passes blanks and a comment, and says what comes next.
    #[inline]
    fn token(&mut self) -> Token {
        self.cursor.at += usize::from(self.cursor.peek() == Some(b' '));
        if matches!(self.cursor.peek(), Some(b' ' | b'\t' | b'\\' | b'#')) {
            self.skip_blanks_and_comment();
        }
        if !self.script.is_nested {
            self.token_start = self.cursor.at;
        }
        self.cursor.token()
    }

    /// Most tokens follow one space, or none.
    #[cold]
    fn skip_blanks_and_comment(&mut self) {
        if !self.cursor.skip_blanks() {
            self.refuse(UNCLEAR_WORD);
        }
        if self.cursor.peek() == Some(b'#') {
            self.miscounts += 1;
            self.cursor.skip_to(b'\n');
        }
    }

    /// Passes newlines too.
    fn token_after_newlines(&mut self) -> Token {
        loop {
            match self.token() {
                Token::Newline => self.newline(),
                token => return token,
            }
        }
    }

    /// Passes `word` if it is the next token.
    fn eat_word(&mut self, word: &str) -> bool {
        self.token();
        self.cursor.eat_word(word)
    }

    fn expect_word(&mut self, word: &str) {
        if !self.eat_word(word) {
            self.refuse(SYNTAX_ERROR);
        }
    }

    /// Passes `text`, which must come next.
    fn expect(&mut self, text: &str, problem: &'static str) {
        if !self.cursor.eat(text) {
            self.refuse(problem);
        }
    }

    #[inline]
    fn text(&mut self, range: Range<usize>) -> &'a str {
        self.cursor.source.get(range).unwrap_or_else(|| {
            self.stop(SYNTAX_ERROR);
            ""
        })
    }

    /// The source from `start` up to the cursor.
    #[inline]
    fn text_from(&mut self, start: usize) -> &'a str {
        self.text(start..self.cursor.at)
    }

    /// Passes this many bytes, and gives them.
    fn take(&mut self, length: usize) -> &'a str {
        self.cursor.at += length;
        self.text_from(self.cursor.at - length)
    }

    #[inline]
    fn alloc<T>(&self, value: T) -> &'a T {
        self.scratch.arena.alloc(value)
    }

    fn new_list<T>(&self) -> List<'a, T> {
        List::new_in(self.scratch.arena)
    }
}

type List<'a, T> = bumpalo::collections::Vec<'a, T>;

#[cfg(test)]
mod tests {
    use super::testing::{node, with_tree};
    use super::*;

    #[test]
    fn what_stands_around_a_problem_is_kept() {
        let cases = [
            ("a; )", "{[a]; {}}"),
            ("a; fi; b", "{[a]; {}; {}; [b]}"),
            ("a \"b", "[a ‹b›]"),
            ("a $(b", "[a $[b]]"),
            ("if a; then b", "if([a]: [b], {})"),
            ("a\0; b", "{[a\0]; [b]}"),
        ];
        for (source, expected) in cases {
            with_tree(source, Dialect::Bash, |parser, tree| {
                assert!(parser.problem.is_some(), "{source}");
                assert_eq!(node(tree), expected);
            });
        }
    }

    #[test]
    fn a_source_is_understood_up_to_the_token_with_its_first_problem() {
        let cases =
            [("a b", "a b"), ("a; ) b )", "a; "), ("a x`b \\$(`", "a "), ("a <<E\nb", "a <<")];
        for (source, understood) in cases {
            let offset = with_tree(source, Dialect::Bash, |parser, _| parser.understood_up_to());
            assert_eq!(&source[..offset], understood);
        }
    }

    #[test]
    fn a_form_that_only_bash_has_is_a_problem_in_posix() {
        let problem = |source, dialect| with_tree(source, dialect, |parser, _| parser.problem);
        let sources = [
            "a &>b",
            "a &>>b",
            "a $'b'",
            "a $\"b\"",
            "[[ a ]]",
            "((a))",
            "a <<<b",
            "a <(b)",
            "a {b,c}",
            "function a { b; }",
            "a=(b)",
            "a[1]=b",
            "a+=b",
            "a |& b",
            "a 10>b",
            "a >&b",
            "a $[1]",
            "coproc a",
            "time -v a",
            "select a in b; do c; done",
            "case a in b) c;& esac",
            "a `b &>c`",
        ];
        for source in sources {
            assert_eq!(problem(source, Dialect::Bash), None, "{source}");
            assert!(problem(source, Dialect::Posix).is_some(), "{source}");
        }
        let posix = "f() { a=$((1 + 2)) b {} \"${c:-$(d)}\" 2>&1 <<E | e; }\nx\nE";
        assert_eq!(problem(posix, Dialect::Posix), None);
    }
}
