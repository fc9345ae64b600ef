//! `[[ … ]]`, of which only the expansions are kept.

use super::word::WordKind;
use super::{Parser, SYNTAX_ERROR};
use crate::lexer::Token;
use crate::syntax::{Node, Opaque, Part};

/// The letters of the tests that have one operand, such as `-f`.
const UNARY: &[u8] = b"abcdefghknoprstuvwxzGLNORS";
const ARITHMETIC: [&str; 6] = ["-eq", "-ne", "-lt", "-le", "-gt", "-ge"];
const OTHER_BINARY: [&str; 6] = ["==", "=", "!=", "-nt", "-ot", "-ef"];

impl<'a> Parser<'a> {
    /// Its parentheses are only counted, so they take no stack.
    pub(super) fn condition(&mut self) -> Node<'a> {
        self.only_in_bash();
        let (start, parts) = (self.cursor.at, self.parts.mark());
        self.expect_word("[[");
        let (mut open, mut has_arithmetic) = (0_usize, false);
        loop {
            self.token_after_newlines();
            if self.cursor.eat("(") {
                open += 1;
                continue;
            }
            if self.cursor.eat_word("!") {
                continue;
            }
            has_arithmetic |= self.comparison();
            while open > 0 && self.token() == Token::Close {
                self.cursor.at += 1;
                open -= 1;
            }
            if !matches!(self.token(), Token::And | Token::Or) {
                break;
            }
            self.cursor.at += 2;
        }
        if open > 0 {
            self.refuse(SYNTAX_ERROR);
        }
        self.expect_word("]]");
        let test = self.opaque(parts, Opaque { has_arithmetic, ..Opaque::default() });
        self.test(start, test)
    }

    /// One test, and whether it reads its operands as arithmetic.
    fn comparison(&mut self) -> bool {
        let mut has_arithmetic = false;
        if let [b'-', letter] = self.operand(WordKind::Test).as_bytes()
            && UNARY.contains(letter)
        {
            has_arithmetic = *letter == b'v';
            self.operand(WordKind::Test);
        } else if self.eat_word("=~") {
            self.operand(WordKind::Regex);
        } else if ARITHMETIC.iter().any(|operator| self.cursor.eat_word(operator)) {
            has_arithmetic = true;
            self.operand(WordKind::Test);
        } else if OTHER_BINARY.iter().any(|operator| self.cursor.eat_word(operator)) {
            self.operand(WordKind::Pattern);
        } else if self.token() == Token::Redirect && (self.cursor.eat("<") || self.cursor.eat(">"))
        {
            self.operand(WordKind::Test);
        } else {
            // No newline may follow a lone word.
            return false;
        }
        self.token_after_newlines();
        has_arithmetic
    }

    /// Adds the parts of an operand, and gives it as typed.
    fn operand(&mut self, kind: WordKind) -> &'a str {
        let token = self.token();
        let start = self.cursor.at;
        let is_word = token == Token::Word || (kind == WordKind::Regex && token == Token::Open);
        if !is_word || self.cursor.starts_with_word("]]") {
            self.refuse(SYNTAX_ERROR);
            return "";
        }
        self.unsplit_parts(kind);
        self.add(Part::Quoted(" "));
        self.text_from(start)
    }
}

#[cfg(test)]
mod tests {
    use crate::parser::testing::{assert_held, assert_read};

    #[test]
    fn operators_in_a_condition_are_not_those_of_commands() {
        assert_read(&[
            ("[[ ! (a < b) &&\n -n $(c) ]]", "test(opaque(‹a b -n ›\"$[c]‹ ›))"),
            ("[[ a =~ ^(b c)|d$ ]]", "test(opaque(‹a ^(b c)|d$ ›))"),
            ("[[ a == @(b|c) ]]", "test(opaque(‹a @›(‹b|c›)‹ ›))"),
        ]);
        assert_held(&["[[ ]]", "[[ a b ]]", "[[ -n ]]", "[[ (a ]]", "[[ a; b ]]", "[[ a == b"]);
    }

    #[test]
    fn quotes_do_not_hide_a_subscript_from_arithmetic() {
        assert_read(&[("[[ 'a[$(b)]' -eq 1 ]]", "test(math(‹a[›\"$[b]‹] 1 ›))")]);
    }
}
