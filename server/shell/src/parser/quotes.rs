//! Quotes and escapes.

use std::mem;

use super::word::WordKind;
use super::{Parser, UNCLEAR_EXPANSION, UNCLOSED};
use crate::lexer::escapes::unescape;
use crate::lexer::{CONTINUATION, class};
use crate::syntax::Part;

/// What surrounds a piece of text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    /// Nothing, in a word that is split.
    Split,
    /// Nothing, in a word that stands for one value.
    Unsplit,
    Double,
    /// A heredoc, in which quotes are text.
    Heredoc,
    /// Another expansion, in which quotes may or may not be quotes.
    Enclosed,
}

impl<'a> Parser<'a> {
    /// Adds the character after a backslash, or the backslash if it is last.
    pub(super) fn escaped_character(&mut self) {
        if self.cursor.peek_at(1).is_some() {
            self.cursor.at += 1;
        }
        let start = self.cursor.at;
        self.cursor.skip_character();
        let character = self.text_from(start);
        self.add(Part::Quoted(character));
    }

    pub(super) fn single_quoted(&mut self, kind: WordKind) {
        let (start, text) = self.skip_single_quoted();
        // An operand of `[[` may be read again as arithmetic, which runs what a subscript holds.
        if kind == WordKind::Test && text.contains('[') {
            self.expand_despite_quotes(start, text);
        } else {
            self.add(Part::Quoted(text));
        }
    }

    /// `'…'` in an expansion. It hides the expansion's end, but perhaps nothing else.
    pub(super) fn enclosed_single_quoted(&mut self) {
        let (start, text) = self.skip_single_quoted();
        // In double quotes, a POSIX shell takes the quote for text, and so sees these.
        if text.contains(['}', '"']) {
            self.refuse(UNCLEAR_EXPANSION);
        }
        self.expand_despite_quotes(start, text);
    }

    /// Gives the offset and the text of what stands between the quotes.
    fn skip_single_quoted(&mut self) -> (usize, &'a str) {
        self.cursor.at += 1;
        let start = self.cursor.at;
        self.cursor.skip_to(b'\'');
        let text = self.text_from(start);
        self.expect("'", UNCLOSED);
        (start, text)
    }

    fn expand_despite_quotes(&mut self, start: usize, text: &str) {
        self.charge_bytes(text.len());
        let inside = self.cursor.within(start, start + text.len());
        let outside = mem::replace(&mut self.cursor, inside);
        while self.cursor.peek().is_some() {
            self.quoted_piece(Quoting::Heredoc, class::EXPANDS);
        }
        self.cursor = outside;
    }

    /// `$'…'`.
    pub(super) fn escaped_string(&mut self, quoting: Quoting) {
        self.only_in_bash();
        self.cursor.at += 2;
        let start = self.cursor.at;
        self.cursor.skip_to_unescaped(b'\'');
        let mut text = self.text_from(start);
        self.expect("'", UNCLOSED);
        if text.contains('\\') && self.charge_bytes(8 * text.len()) {
            self.miscounts += usize::from(text.contains('\''));
            self.check_escapes(text);
            text = self.scratch.arena.alloc_str(&unescape(text));
        }
        // In an expansion, bash may read what it stands for as syntax.
        if quoting == Quoting::Enclosed && text.contains(['$', '`', '\'', '"', '\\', '(', '}']) {
            self.refuse(UNCLEAR_EXPANSION);
        }
        self.add(Part::Quoted(text));
    }

    pub(super) fn double_quoted(&mut self, quoting: Quoting) {
        self.cursor.at += 1;
        let parts = self.parts.mark();
        while self.cursor.peek().is_some_and(|byte| byte != b'"') {
            // Here `$'` and `$"` are not quotes.
            if matches!(self.cursor.rest(), [b'$', b'\'' | b'"', ..]) {
                self.lone_dollar(quoting);
            } else {
                self.quoted_piece(quoting, class::EXPANDS | class::DOUBLE_QUOTE);
            }
        }
        self.expect("\"", UNCLOSED);
        // An empty pair still makes a word.
        if self.parts.mark() == parts {
            self.add(Part::Quoted(""));
        }
    }

    /// Adds an escape, an expansion, or text up to the next byte of the classes in `ends`.
    pub(super) fn quoted_piece(&mut self, quoting: Quoting, ends: class::Classes) {
        match self.cursor.rest() {
            [b'$' | b'`', ..] => self.expansion(quoting),
            [b'\\', b'\n', ..] => self.cursor.at += CONTINUATION.len(),
            [b'\\', b'$' | b'`' | b'\\', ..] => self.escaped_character(),
            [b'\\', b'"', ..] if quoting != Quoting::Heredoc => self.escaped_character(),
            _ => self.quoted_text(ends),
        }
    }

    /// Adds the next byte, and those after it up to one of the classes in `ends`.
    pub(super) fn quoted_text(&mut self, ends: class::Classes) {
        let start = self.cursor.at;
        self.cursor.at += 1;
        self.cursor.skip_far_until(ends);
        let text = self.text_from(start);
        self.add(Part::Quoted(text));
    }
}

#[cfg(test)]
mod tests {
    use crate::parser::testing::{assert_held, assert_read};

    #[test]
    fn quotes_are_removed() {
        assert_read(&[
            (r#"a '$b\' "" \é\ "#, r"[a ‹$b\› ‹› ‹é ›]"),
            (r#"a "\$b \c \" $'d' $""#, r#"[a ‹$b \c " $'d' $›]"#),
            (r#"a $'\x62\'\143\0d' $"e""#, "[a ‹b'c› ‹e›]"),
        ]);
        assert_held(&["a 'b", "a \"b", r"a $'b\'"]);
    }

    #[test]
    fn quotes_in_an_expansion_hide_no_command() {
        assert_read(&[(r#"a "${b:-'$(c)'}""#, r#"[a opaque(‹b:-›"$[c])]"#)]);
        assert_held(&[r#"a "${b:-'}'}""#, r#"a "${b:-$'\x24(c)'}""#, r#"a "${b:-"$"(c)}""#]);
    }
}
