//! Simple commands.

use callgate_model::{Operator, Position};

use super::{Parser, SYNTAX_ERROR};
use crate::lexer::{Token, class};
use crate::syntax::{Node, Simple, TypedAssignment, TypedRedirect};

impl<'a> Parser<'a> {
    /// Assignments, words and redirects; or a function, if the first word turns out to name one.
    pub(super) fn simple(&mut self) -> Node<'a> {
        let (start, words) = (self.cursor.at, self.words.mark());
        let (mut assignments, mut redirects) = (self.new_list(), self.new_list());
        let (mut has_program, mut declares, mut is_exec) = (false, false, false);
        loop {
            match self.token() {
                Token::Redirect => {
                    if !is_exec {
                        self.check_descriptor();
                    }
                    redirects.push(self.redirect());
                }
                Token::Word if has_program && !declares => self.word(),
                Token::Word => match class::assigned_name_length(self.cursor.rest()) {
                    Some(name) if has_program => self.declared(name, redirects.is_empty()),
                    Some(name) => assignments.push(self.assignment(name, redirects.is_empty())),
                    None if has_program => self.word(),
                    None => {
                        let program = self.program(redirects.is_empty());
                        (declares, is_exec) = (is_declaration(program), program == "exec");
                        has_program = true;
                    }
                },
                Token::Open if assignments.is_empty() && redirects.is_empty() => {
                    if let Some(name) = self.function_name(words) {
                        return self.function(name);
                    }
                    break;
                }
                _ => break,
            }
        }
        if self.cursor.at == start {
            self.refuse(SYNTAX_ERROR);
            return Node::NOTHING;
        }
        self.finish_simple(assignments.into_bump_slice(), words, redirects.into_bump_slice())
    }

    /// Adds the first word, and gives it as typed. It `leads` if no redirect stands before it.
    fn program(&mut self, leads: bool) -> &'a str {
        let (start, is_keyword) = (self.cursor.at, !leads && self.cursor.keyword().is_some());
        self.word();
        let typed = self.text_from(start);
        // Bash writes a substitution or an exported function out with its redirects last, and reads
        // that again. Then `>a ! b` and `time >a -p b` both run `b`.
        if is_keyword || (self.script.is_nested && matches!(typed, "-p" | "--")) {
            self.refuse("a word in it could be a program or a keyword");
        }
        self.check_program(typed);
        typed
    }

    /// Takes back the words since the mark, if they are one plain word.
    fn function_name(&mut self, words: usize) -> Option<&'a str> {
        let [word] = *self.words.since(words) else { return None };
        if !word.parts.is_empty() {
            return None;
        }
        self.words.truncate(words);
        Some(word.typed)
    }

    fn finish_simple(
        &mut self,
        assignments: &'a [TypedAssignment<'a>],
        words: usize,
        redirects: &'a [TypedRedirect<'a>],
    ) -> Node<'a> {
        let (words, position) = (self.words.finish(words), self.script.position);
        self.script.position =
            Position { index: position.index + 1, after: Operator::Then, ..position };
        Node::Simple(self.alloc(Simple { assignments, words, redirects, position }))
    }
}

/// Whether the operands of this builtin are read as assignments.
pub(super) fn is_declaration(program: &str) -> bool {
    matches!(program, "declare" | "export" | "local" | "readonly" | "typeset")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parser::Dialect;
    use crate::parser::testing::{assert_held, assert_read, with_tree};
    use crate::syntax::Part;

    #[test]
    fn assignments_come_before_the_program_and_redirects_anywhere() {
        assert_read(&[("a=1 >x b+=2 c d=3 <y if", "[a:=‹1› b+=‹2› c d=3 if >Write:x <Read:y]")]);
        assert_held(&["a b (c)", "a=1 f() { b; }", "a $(>b ! c)", "a $(time >b -p c)"]);
    }

    #[test]
    fn each_script_numbers_its_own_commands() {
        with_tree("a $(b) && c", Dialect::Bash, |_, tree| {
            let Node::Chain(Node::Simple(a), [(_, Node::Simple(c))]) = tree else { panic!() };
            let [Part::Output { of: Node::Simple(b), .. }] = a.words[1].parts else { panic!() };
            assert_eq!(a.position, Position { script: 1, index: 0, after: Operator::Then });
            assert_eq!(b.position, Position { script: 2, index: 0, after: Operator::Then });
            assert_eq!(c.position, Position { script: 1, index: 1, after: Operator::And });
        });
    }
}
