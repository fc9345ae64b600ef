//! Text in brackets that is not worked out, but is searched for expansions.

use super::quotes::Quoting;
use super::{Parser, UNCLOSED};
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
        const ENDS: u8 =
            class::EXPANDS | class::SINGLE_QUOTE | class::DOUBLE_QUOTE | class::BRACKET;
        let (open, close) = match enclosure {
            // Bash does not count plain braces.
            Enclosure::Parameter => (None, b'}'),
            Enclosure::Subscript => (Some(b'['), b']'),
            Enclosure::Arithmetic | Enclosure::Group => (Some(b'('), b')'),
        };
        let mut depth = 0_usize;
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
                    return true;
                }
                _ => {
                    depth = depth + usize::from(Some(byte) == open) - usize::from(byte == close);
                    self.quoted_text(ENDS);
                }
            }
        }
        self.refuse(UNCLOSED);
        false
    }
}
