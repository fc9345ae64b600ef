//! The pieces of a shell line that can be told without recursion: operators, keywords and runs of text.
//!
//! What a byte means depends on where it stands, so there is no stream of tokens. The parser asks a
//! [`Cursor`] what comes next, and pays for what it asks.

pub mod class;
pub mod escapes;
pub mod heredoc;
mod token;

use callgate_model::bytes;

use class::Classes;
pub use token::{Keyword, Token};

/// A backslash and a newline, which bash drops before it reads on.
pub const CONTINUATION: &str = "\\\n";

/// A place in a source.
#[derive(Clone, Copy, Default)]
pub struct Cursor<'a> {
    /// What every offset counts from.
    pub source: &'a str,
    /// The source, up to where reading must end.
    bytes: &'a [u8],
    /// The offset of the next byte.
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, bytes: source.as_bytes(), at: 0 }
    }

    /// A cursor that reads only this part of what is left to this one.
    pub fn within(&self, start: usize, end: usize) -> Self {
        Self { source: self.source, bytes: self.bytes.get(..end).unwrap_or(&[]), at: start }
    }

    /// Leaves nothing more to read, even after a step back.
    pub fn stop(&mut self) {
        self.bytes = &[];
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.at..).unwrap_or(&[])
    }

    #[inline]
    pub fn peek(&self) -> Option<u8> {
        self.bytes.get(self.at).copied()
    }

    #[inline]
    pub fn peek_at(&self, ahead: usize) -> Option<u8> {
        self.bytes.get(self.at + ahead).copied()
    }

    /// The byte before the cursor.
    pub fn previous(&self) -> Option<u8> {
        self.bytes.get(self.at.checked_sub(1)?).copied()
    }

    #[inline]
    pub fn starts_with(&self, text: &str) -> bool {
        self.rest().starts_with(text.as_bytes())
    }

    /// Passes `text` if it comes next.
    #[inline]
    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.starts_with(text);
        if is_next {
            self.at += text.len();
        }
        is_next
    }

    /// Passes one character, if there is one.
    pub fn skip_character(&mut self) {
        if self.peek().is_some() {
            self.at = self.source.ceil_char_boundary(self.at + 1);
        }
    }

    /// Passes bytes up to the first that is in one of the `classes`.
    #[inline]
    pub fn skip_until(&mut self, classes: Classes) {
        let rest = self.rest();
        self.at += rest.iter().position(|&byte| class::is(byte, classes)).unwrap_or(rest.len());
    }

    /// The same, for text that may be long.
    pub fn skip_far_until(&mut self, classes: Classes) {
        let rest = self.rest();
        let end = match classes {
            0 => None,
            _ => bytes::position(rest, |byte| class::is(byte, classes)),
        };
        self.at += end.unwrap_or(rest.len());
    }

    /// Passes bytes up to the first `byte`.
    pub fn skip_to(&mut self, byte: u8) {
        let rest = self.rest();
        self.at += memchr::memchr(byte, rest).unwrap_or(rest.len());
    }

    /// Passes bytes up to the first `close` that has no backslash before it.
    pub fn skip_to_unescaped(&mut self, close: u8) {
        loop {
            let rest = self.rest();
            self.at += memchr::memchr2(close, b'\\', rest).unwrap_or(rest.len());
            if self.peek() != Some(b'\\') {
                return;
            }
            self.at += if self.peek_at(1).is_some() { 2 } else { 1 };
        }
    }

    /// Passes one byte, or all of an escape or a pair of quotes. It knows nothing of expansions.
    fn skip_quoted(&mut self) {
        let Some(byte) = self.peek() else { return };
        self.at += 1;
        match byte {
            b'\'' => self.skip_to(byte),
            b'"' => self.skip_to_unescaped(byte),
            b'\\' => {}
            _ => return,
        }
        self.skip_character();
    }

    /// Passes blanks and continuations. It is false if a continuation may stand in the
    /// middle of an operator.
    pub fn skip_blanks(&mut self) -> bool {
        let mut is_clear = true;
        loop {
            match self.peek() {
                Some(b' ' | b'\t') => self.at += 1,
                Some(b'\\') if self.peek_at(1) == Some(b'\n') => is_clear &= self.skip_joint(),
                _ => return is_clear,
            }
        }
    }

    /// Passes continuations, and says whether what they join stays two tokens.
    fn skip_joint(&mut self) -> bool {
        let before = self.previous();
        while self.eat(CONTINUATION) {}
        !matches!(
            (before, self.peek()),
            (Some(b'&' | b'|' | b';' | b'<' | b'>'), Some(b'&' | b'|' | b';' | b'<' | b'>'))
                | (Some(b'<' | b'>' | b'('), Some(b'(' | b'-'))
        )
    }

    /// Whether a word that reaches this far ahead ends there.
    #[inline]
    pub fn ends_word_at(&self, mut ahead: usize) -> bool {
        loop {
            match self.peek_at(ahead) {
                None => return true,
                Some(b'<' | b'>') => return self.peek_at(ahead + 1) != Some(b'('),
                Some(b'\\') if self.peek_at(ahead + 1) == Some(b'\n') => ahead += 2,
                Some(byte) => return class::is(byte, class::ENDS_WORD),
            }
        }
    }

    /// Whether `word` comes next, whole and with no quotes.
    pub fn starts_with_word(&self, word: &str) -> bool {
        self.starts_with(word) && self.ends_word_at(word.len())
    }

    /// Passes `word` if it does.
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.starts_with_word(word) && self.eat(word)
    }

    /// Whether the next byte is the `(` of an extended glob such as `!(a|b)`.
    #[inline]
    pub fn opens_glob_group(&self) -> bool {
        self.peek() == Some(b'(')
            && matches!(self.previous(), Some(b'?' | b'*' | b'+' | b'@' | b'!'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_continuation_is_a_blank_unless_it_splits_an_operator() {
        for (source, at, is_clear) in
            [("a \\\n b", 1, true), ("|\\\nb", 1, true), ("&\\\n&", 1, false)]
        {
            let mut cursor = Cursor { at, ..Cursor::new(source) };
            assert_eq!((cursor.skip_blanks(), cursor.at), (is_clear, source.len() - 1), "{source}");
        }
    }

    #[test]
    fn a_stopped_cursor_reads_nothing_again() {
        let mut cursor = Cursor::new("abc");
        cursor.stop();
        assert_eq!((cursor.peek(), cursor.within(0, 2).peek()), (None, None));
    }
}
