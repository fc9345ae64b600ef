//! Text in brackets that is not worked out, but is searched for expansions.

use super::quotes::Quoting;
use super::{Parser, UNCLEAR_EXPANSION, UNCLOSED};
use crate::lexer::{CONTINUATION, class};
use crate::syntax::{Opaque, Part};

/// Brackets in which blanks and operators are text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Enclosure {
    /// `${…}`.
    Parameter,
    /// `[…]`.
    Subscript,
    /// The inner parentheses of `((…))`.
    Arithmetic,
    /// `(…)` in a pattern.
    Group,
}

impl<'a> Parser<'a> {
    /// Makes one part of those since the mark.
    pub(super) fn opaque(&mut self, parts: usize, opaque: Opaque<'a>) -> Part<'a> {
        let inner = self.parts.finish(parts);
        Part::Opaque(self.alloc(Opaque { inner, ..opaque }))
    }

    /// Refuses parentheses whose end bash finds by counting, if something since `miscounts` was
    /// noted could mislead it.
    pub(super) fn check_count(&mut self, miscounts: usize) {
        if self.miscounts != miscounts {
            self.refuse(UNCLEAR_EXPANSION);
        }
    }

    /// Adds a pair of brackets, and what they hold.
    pub(super) fn bracketed(&mut self, enclosure: Enclosure) {
        let open = self.take(1);
        self.add(Part::Quoted(open));
        if self.enclosed(enclosure) {
            let close = self.text_from(self.cursor.at - 1);
            self.add(Part::Quoted(close));
        }
    }

    /// Adds what follows an opening bracket. It passes the closing one, and says if there was one.
    pub(super) fn enclosed(&mut self, enclosure: Enclosure) -> bool {
        const ENDS: class::Classes =
            class::EXPANDS | class::SINGLE_QUOTE | class::DOUBLE_QUOTE | class::BRACKET;
        let (open, close) = match enclosure {
            // Bash does not count plain braces.
            Enclosure::Parameter => (None, b'}'),
            Enclosure::Subscript => (Some(b'['), b']'),
            Enclosure::Arithmetic | Enclosure::Group => (Some(b'('), b')'),
        };
        let (mut depth, miscounts) = (0_usize, self.miscounts);
        while let Some(byte) = self.cursor.peek() {
            let opens_process =
                enclosure != Enclosure::Arithmetic && self.cursor.peek_at(1) == Some(b'(');
            match byte {
                b'\\' if self.cursor.eat(CONTINUATION) => {}
                b'\\' => self.escaped_character(),
                b'\'' => self.enclosed_single_quoted(),
                b'"' => self.double_quoted(Quoting::Enclosed),
                b'$' | b'`' => self.expansion(Quoting::Enclosed),
                b'<' | b'>' if opens_process => self.expansion(Quoting::Enclosed),
                _ if byte == close && depth == 0 => {
                    self.cursor.at += 1;
                    if close == b')' {
                        self.check_count(miscounts);
                    }
                    return true;
                }
                _ => {
                    depth = depth + usize::from(Some(byte) == open) - usize::from(byte == close);
                    self.miscounts += usize::from(close != b')' && matches!(byte, b'(' | b')'));
                    self.quoted_text(ENDS);
                }
            }
        }
        self.refuse(UNCLOSED);
        false
    }
}

#[cfg(test)]
mod tests {
    use crate::parser::testing::{assert_held, assert_read};

    #[test]
    fn parentheses_that_bash_counts_hold_nothing_that_misleads_it() {
        assert_read(&[(
            r#"(( ${a:-$(b "$(c ')')")} ))"#,
            r#"test(math(‹ ›opaque(‹a:-›"$[b "$[c ‹)›]])‹ ›))"#,
        )]);
        assert_held(&[
            "[[ a =~ (${b:-) ]]; c; [[ a =~ (}) ]]",
            "[[ a == @($(b;#)\n)) ]]",
            "a $(( b $(c <<E\n)\nE\n) ))",
            r"a $(( b `c \\)` ))",
            "a <((b); case c in d) esac)",
        ]);
    }
}
