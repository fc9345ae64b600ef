//! Heredocs.
//!
//! A body starts on the line after its operator, but the tree is built in order and never changed.
//! So the body is read at the operator, from where the line seems to end. When the parser comes to
//! the line's real end it checks that, and jumps over the bodies.

use std::mem;
use std::ops::Range;

use super::quotes::Quoting;
use super::word::WordKind;
use super::{Parser, UNCLEAR_EXPANSION, UNCLEAR_HEREDOC, WORD_STEPS};
use crate::lexer::heredoc::{Delimiter, HeredocLine};
use crate::lexer::{CONTINUATION, class};
use crate::syntax::{Body, Part, TypedRedirect, TypedWord};

/// The bodies that have been read ahead of the cursor.
#[derive(Clone, Copy)]
pub(super) struct Bodies {
    /// The offset of the newline before the first.
    newline: usize,
    /// The offset after the last one's delimiter.
    end: usize,
}

impl<'a> Parser<'a> {
    /// Passes a newline between commands, and the bodies that follow it.
    pub(super) fn newline(&mut self) {
        match self.script.bodies.take() {
            None => self.cursor.at += 1,
            Some(bodies) if bodies.newline == self.cursor.at => self.cursor.at = bodies.end,
            Some(_) => self.stop(UNCLEAR_HEREDOC),
        }
    }

    /// Reads the delimiter that comes next, and the body that it ends.
    pub(super) fn heredoc(&mut self, redirect: &mut TypedRedirect<'a>, strips_tabs: bool) {
        let word = self.required_word(WordKind::Value);
        let delimiter = self.delimiter(&word, strips_tabs);
        redirect.operator =
            bumpalo::format!(in self.scratch.arena, "<<{}", word.typed).into_bump_str();
        self.script.has_heredoc = true;
        self.miscounts += 1;
        let span = self.find_body(&delimiter);

        let inside = self.cursor.within(span.start, span.end);
        let outside = mem::replace(&mut self.cursor, inside);
        let (parts, expansions) = (self.parts.mark(), self.expansions.mark());
        self.body_parts(&delimiter);
        self.cursor = outside;

        let expansions = self.expansions.finish(expansions);
        redirect.target =
            TypedWord { typed: self.text(span.clone()), parts: self.parts.finish(parts) };
        redirect.body = Some(self.alloc(Body { source: self.cursor.source, span, expansions }));
    }

    fn delimiter(&mut self, word: &TypedWord<'a>, strips_tabs: bool) -> Delimiter<'a> {
        self.charge_bytes(4 * word.typed.len());
        let text = self.literal(word);
        // Bash keeps some control characters for its own marks.
        let is_special =
            |each: char| each.is_ascii_control() && each != '\r' || matches!(each, '$' | '`');
        // It writes a substitution out and reads that again, which makes `<< -E` into `<<-E`.
        if text.is_none() || word.typed.contains(is_special) || word.typed.starts_with('-') {
            self.refuse(UNCLEAR_HEREDOC);
        }
        Delimiter {
            text: text.unwrap_or(word.typed),
            expands: !word.typed.contains(['\'', '"', '\\']),
            strips_tabs,
            is_nested: self.script.is_nested,
        }
    }

    /// The offsets of the next body. One that never ends is the rest of the text.
    fn find_body(&mut self, delimiter: &Delimiter<'a>) -> Range<usize> {
        let mut ahead = self.cursor;
        let newline = if let Some(earlier) = self.script.bodies {
            ahead.at = earlier.end;
            earlier.newline
        } else {
            ahead.skip_to_end_of_commands();
            let newline = ahead.at;
            self.charge_bytes(newline - self.cursor.at);
            ahead.eat("\n");
            newline
        };
        let start = ahead.at;
        let end = loop {
            let line_start = ahead.at;
            if ahead.peek().is_none() {
                self.refuse("a heredoc in it never ends");
                break line_start;
            }
            let line = ahead.heredoc_line(delimiter);
            let is_paid = self.charge(WORD_STEPS / 2 + ahead.at - line_start);
            if line == HeredocLine::Unclear {
                self.refuse(UNCLEAR_HEREDOC);
            }
            if line != HeredocLine::Body || !is_paid {
                break line_start;
            }
        };
        self.script.bodies = Some(Bodies { newline, end: ahead.at });
        start..end
    }

    /// Adds the parts of the body, which is all that is left to the cursor.
    fn body_parts(&mut self, delimiter: &Delimiter<'a>) {
        let parts = self.parts.mark();
        let mut ends = if delimiter.expands { class::EXPANDS } else { 0 };
        if delimiter.strips_tabs {
            ends |= class::NEWLINE;
            while self.cursor.eat("\t") {}
        }
        self.charge_bytes(self.cursor.rest().len());
        while let Some(byte) = self.cursor.peek() {
            let start = self.cursor.at;
            if byte == b'\n' && delimiter.strips_tabs {
                self.cursor.at += 1;
                self.add(Part::Quoted("\n"));
                while self.cursor.eat("\t") {}
            } else if delimiter.expands {
                self.quoted_piece(Quoting::Heredoc, ends);
                if matches!(byte, b'$' | b'`') {
                    self.check_unchanged(start, delimiter);
                }
            } else {
                self.quoted_text(ends);
            }
        }
        if self.parts.mark() == parts {
            self.add(Part::Quoted(""));
        }
    }

    /// Refuses an expansion that bash would change before reading it, even within its quotes.
    fn check_unchanged(&mut self, start: usize, delimiter: &Delimiter<'a>) {
        let typed = self.text_from(start);
        self.charge_bytes(2 * typed.len());
        if typed.contains(CONTINUATION) || (delimiter.strips_tabs && typed.contains("\n\t")) {
            self.refuse(UNCLEAR_EXPANSION);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::parser::Dialect;
    use crate::parser::testing::{assert_held, assert_read, with_tree};
    use crate::syntax::Node;

    #[test]
    fn bodies_follow_the_line_in_order() {
        assert_read(&[
            (
                "a <<A | b <<'B'\n$c\nA\n$d\nB\ne",
                "{pipe([a <<AHeredoc:\"${c}‹\n›], [b <<'B'Heredoc:‹$d\n›]); [e]}",
            ),
            ("a <<-A\n\tb\\\n\tc\n\n\t\td\n\tA", "[a <<AHeredoc:‹b\tc\n\nd\n›]"),
            ("a <<A 'b\nc' \\\n d # it's\nA", "[a ‹b\nc› d <<AHeredoc:‹›]"),
            ("a \"$(b <<'A'\n)\"\nA\n)\"", "[a \"$[b <<'A'Heredoc:‹)\"\n›]]"),
        ]);
    }

    #[test]
    fn an_end_that_is_not_certain_is_held() {
        assert_held(&[
            "a <<A",
            "a <<$A\n$A",
            "a $(b << -A\nA\nc\n-A\n)",
            "a <<AB\nA\\\nB\nAB",
            "a <<A $(b\nA\n)\nA",
            "a $(b <<A)\nA",
            "a <<A; ((b\nc\nA\n) )\nA",
            "a $(b <<A\nA)",
            "a $(b <<A\nA\nc; d)",
            "a <<A\n$(b 'c\\\nd')\nA",
        ]);
    }

    #[test]
    fn a_body_says_where_it_and_its_commands_stand() {
        let cases: [(&str, &str, &[&str]); 5] = [
            (
                "a <<-A\n\t$b ${c%d} ${e:-$(f)} `g`\n\tA\nh",
                "\t$b ${c%d} ${e:-$(f)} `g`\n",
                &["${e:-$(f)}", "`g`"],
            ),
            ("a $(b) <<'A'\n$(c)\nA", "$(c)\n", &[]),
            ("a <<A\n$((b++))\nc", "$((b++))\nc", &["$((b++))"]),
            ("a <<<\"b ${c:=d}\" e", "\"b ${c:=d}\"", &["${c:=d}"]),
            ("a <<A", "", &[]),
        ];
        for (source, text, expansions) in cases {
            with_tree(source, Dialect::Bash, |_, tree| {
                let (Node::Simple(command) | Node::Sequence([Node::Simple(command), ..])) = tree
                else {
                    panic!("{source}");
                };
                let body = command.redirects[0].body.unwrap();
                assert_eq!(&body.source[body.span.clone()], text);
                let found: Vec<_> = body.expansions.iter().map(|at| &source[at.clone()]).collect();
                assert_eq!(found, expansions);
            });
        }
    }
}
