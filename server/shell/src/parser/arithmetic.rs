//! Arithmetic, of which only the end and the expansions are found.

use super::enclosure::Enclosure;
use super::{Parser, SYNTAX_ERROR, UNCLEAR_EXPANSION};
use crate::lexer::CONTINUATION;
use crate::syntax::{Opaque, Part};

const NUMBER: Opaque<'static> =
    Opaque { inner: &[], sets: None, has_arithmetic: true, is_number: true, quoted: true };

impl<'a> Parser<'a> {
    /// `$((…))`, or a substitution that starts with a subshell, as in `$((a); b)`.
    pub(super) fn arithmetic_or_output(&mut self, quoted: bool) -> Part<'a> {
        self.cursor.at += 2;
        let (start, rereads) = (self.cursor.at, self.rereads);
        let number = self.arithmetic();
        if self.cursor.eat(")") || !self.may_reread(rereads, self.cursor.at - start) {
            return number;
        }
        // Bash finds the end as it would for arithmetic, and only then reads commands.
        self.only_in_bash();
        if self.cursor.starts_with(CONTINUATION) {
            self.refuse(UNCLEAR_EXPANSION);
        }
        let (parts, rereads) = (self.parts.mark(), self.rereads);
        let is_closed = self.enclosed(Enclosure::Arithmetic);
        self.parts.truncate(parts);
        self.check_no_comment(start);
        if !self.may_reread(rereads, self.cursor.at - start) {
            return number;
        }
        let inside = self.cursor.within(start, self.cursor.at - usize::from(is_closed));
        Part::Output { of: self.script_in(inside), quoted }
    }

    /// The inner parentheses of `((…))`.
    pub(super) fn arithmetic(&mut self) -> Part<'a> {
        let (start, parts) = (self.cursor.at, self.parts.mark());
        self.expect("(", SYNTAX_ERROR);
        self.enclosed(Enclosure::Arithmetic);
        self.check_no_comment(start);
        self.opaque(parts, NUMBER)
    }

    /// When bash expands arithmetic it looks for the end again, and then skips comments.
    fn check_no_comment(&mut self, start: usize) {
        let typed = self.text_from(start);
        self.charge_bytes(typed.len());
        if typed.as_bytes().windows(2).any(|pair| matches!(pair, [b' ' | b'\t' | b'\n', b'#'])) {
            self.refuse(UNCLEAR_EXPANSION);
        }
    }

    /// `$[…]`.
    pub(super) fn old_arithmetic(&mut self) -> Part<'a> {
        self.only_in_bash();
        self.cursor.at += 2;
        let (start, parts) = (self.cursor.at, self.parts.mark());
        self.enclosed(Enclosure::Subscript);
        // Here bash ends at a `]` even in `${…}` or `<(…)`, and it expands braces around a comma.
        let typed = self.text_from(start);
        self.charge_bytes(4 * typed.len());
        let nests = typed.contains('{') || typed.contains("<(") || typed.contains(">(");
        if typed.contains(',') || (nests && typed.matches(['[', ']']).count() > 1) {
            self.refuse(UNCLEAR_EXPANSION);
        }
        self.opaque(parts, NUMBER)
    }
}

#[cfg(test)]
mod tests {
    use crate::parser::testing::{assert_held, assert_read};

    #[test]
    fn arithmetic_is_told_from_a_substitution_by_its_end() {
        assert_read(&[
            ("a $((b<(1))) $[c[1]]", "[a math(‹b<(1)›) math(‹c[1]›)]"),
            ("a $((b); (c))", "[a ${sub([b]); sub([c])}]"),
        ]);
        assert_held(&[
            "a $((b",
            "a $(( $(case b in c) d;; esac) ))",
            "a $((b #))\n))",
            "a $[ ${b:-]; c; d } ]",
        ]);
    }
}
