//! Finds where the body of a heredoc starts and ends.

use super::{CONTINUATION, Cursor};

/// What ends a heredoc.
#[derive(Clone, Copy)]
pub struct Delimiter<'a> {
    /// Without its quotes.
    pub text: &'a str,
    /// It has no quotes, so the body has expansions and continuations.
    pub expands: bool,
    /// The operator is `<<-`.
    pub strips_tabs: bool,
    /// It stands in a substitution, where bash also stops at a line such as `END)`.
    pub is_nested: bool,
}

/// What a line is to a heredoc.
#[derive(Debug, PartialEq, Eq)]
pub enum HeredocLine {
    Body,
    Delimiter,
    /// Some shells end the heredoc here, and others do not.
    Unclear,
}

impl Cursor<'_> {
    /// Goes to the newline that seems to end this line of commands. It follows only quotes and
    /// comments, so the parser checks the answer when it gets there.
    pub fn skip_to_end_of_commands(&mut self) {
        while let Some(byte) = self.peek().filter(|&byte| byte != b'\n') {
            if byte == b'#' && matches!(self.previous(), Some(b' ' | b'\t' | b';' | b'&' | b'|')) {
                return self.skip_to(b'\n');
            }
            self.skip_quoted();
        }
    }

    /// Passes one line of a heredoc, with the lines that are joined to it. Of an unclear line it
    /// passes only what looks like the delimiter.
    pub fn heredoc_line(&mut self, delimiter: &Delimiter<'_>) -> HeredocLine {
        let mut is_joined = false;
        let mut skip_joints = |cursor: &mut Self| {
            while delimiter.expands && cursor.eat(CONTINUATION) {
                is_joined = true;
            }
        };
        skip_joints(self);
        while delimiter.strips_tabs && self.eat("\t") {
            skip_joints(self);
        }
        let mut unmatched = delimiter.text.as_bytes();
        while let [first, others @ ..] = unmatched
            && self.peek() == Some(*first)
        {
            self.at += 1;
            unmatched = others;
            skip_joints(self);
        }

        let after_match = self.at;
        if delimiter.expands {
            self.skip_to_unescaped(b'\n');
        } else {
            self.skip_to(b'\n');
        }
        let tail = self.within(after_match, self.at).rest();
        if unmatched.is_empty() && delimiter.is_nested && tail.contains(&b')') {
            self.at = after_match;
            return HeredocLine::Unclear;
        }
        self.eat("\n");
        match (unmatched.is_empty() && tail.is_empty(), is_joined) {
            (false, _) => HeredocLine::Body,
            (true, false) => HeredocLine::Delimiter,
            (true, true) => HeredocLine::Unclear,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_delimiter_ends_a_heredoc() {
        let delimiter =
            Delimiter { text: "END", expands: true, strips_tabs: true, is_nested: true };
        let lines = [
            ("END\n", HeredocLine::Delimiter),
            ("\t\tEND", HeredocLine::Delimiter),
            (" END\n", HeredocLine::Body),
            ("END \n", HeredocLine::Body),
            ("a\\\nEND\n", HeredocLine::Body),
            ("E\\\nND\n", HeredocLine::Unclear),
            ("END)\n", HeredocLine::Unclear),
        ];
        for (text, line) in lines {
            assert_eq!(Cursor::new(text).heredoc_line(&delimiter), line, "{text}");
        }
    }
}
