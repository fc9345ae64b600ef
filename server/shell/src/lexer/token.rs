//! Operators and keywords.

use super::{Cursor, class};

/// What starts at a cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    End,
    Newline,
    Semicolon,
    Ampersand,
    /// `&&`.
    And,
    /// `||`.
    Or,
    /// `|` or `|&`.
    Pipe,
    /// `;;`, `;&` or `;;&`.
    EndOfArm,
    Open,
    Close,
    /// A redirect's operator, or the descriptor before it.
    Redirect,
    Word,
}

/// A word that is syntax where a command could start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    If,
    For,
    Select,
    While,
    Until,
    Case,
    /// `{`.
    Group,
    /// `[[`.
    Test,
    Function,
    Coproc,
    Time,
    /// `!`.
    Not,
    /// One that goes on with or ends a compound command, such as `then` or `}`.
    Closing,
}

const LONGEST_KEYWORD: usize = "function".len();

impl Cursor<'_> {
    /// What starts here, once blanks have been passed.
    #[inline]
    pub fn token(&self) -> Token {
        let Some(first) = self.peek() else { return Token::End };
        match first {
            b'\n' => Token::Newline,
            b'(' => Token::Open,
            b')' => Token::Close,
            b';' if matches!(self.peek_at(1), Some(b';' | b'&')) => Token::EndOfArm,
            b';' => Token::Semicolon,
            b'&' if self.peek_at(1) == Some(b'&') => Token::And,
            b'&' if self.peek_at(1) == Some(b'>') => Token::Redirect,
            b'&' => Token::Ampersand,
            b'|' if self.peek_at(1) == Some(b'|') => Token::Or,
            b'|' => Token::Pipe,
            b'<' | b'>' if self.peek_at(1) != Some(b'(') => Token::Redirect,
            b'0'..=b'9' | b'{' if self.descriptor_length() > 0 => Token::Redirect,
            _ => Token::Word,
        }
    }

    /// The length of the `2` or `{name}` that stands here and touches a redirect's operator, or 0.
    #[inline(never)]
    pub fn descriptor_length(&self) -> usize {
        let length = match self.rest() {
            [b'{', inner @ ..] => match class::name_length(inner) {
                length @ 1.. if inner.get(length) == Some(&b'}') => length + 2,
                _ => 0,
            },
            rest => rest.iter().take_while(|byte| byte.is_ascii_digit()).count(),
        };
        let touches =
            matches!(self.peek_at(length), Some(b'<' | b'>')) && self.ends_word_at(length);
        if touches { length } else { 0 }
    }

    /// The keyword that stands here, if any.
    pub fn keyword(&self) -> Option<Keyword> {
        let rest = self.rest();
        let start = rest.get(..LONGEST_KEYWORD).unwrap_or(rest);
        let word = start.split(|&byte| class::is(byte, class::ENDS_RUN)).next()?;
        let keyword = match word {
            b"if" => Keyword::If,
            b"for" => Keyword::For,
            b"select" => Keyword::Select,
            b"while" => Keyword::While,
            b"until" => Keyword::Until,
            b"case" => Keyword::Case,
            b"{" => Keyword::Group,
            b"[[" => Keyword::Test,
            b"function" => Keyword::Function,
            b"coproc" => Keyword::Coproc,
            b"time" => Keyword::Time,
            b"!" => Keyword::Not,
            b"then" | b"elif" | b"else" | b"fi" | b"do" | b"done" | b"in" | b"esac" | b"}"
            | b"]]" => Keyword::Closing,
            _ => return None,
        };
        self.ends_word_at(word.len()).then_some(keyword)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_descriptor_touches_its_operator() {
        for source in ["2>a", "10<a", "{fd}>a", "&>>a", "<<a"] {
            assert_eq!(Cursor::new(source).token(), Token::Redirect, "{source}");
        }
        for source in ["2 >a", "2a>b", "2&>a", "2>(a)", "{1}>a", "<(a)"] {
            assert_eq!(Cursor::new(source).token(), Token::Word, "{source}");
        }
    }

    #[test]
    fn a_keyword_is_a_whole_unquoted_word() {
        for source in ["if", "if(", "if\\\n a", "function f", "}>a"] {
            assert!(Cursor::new(source).keyword().is_some(), "{source}");
        }
        for source in ["iff", "if''", "if<(a)", "functions", "{a", "!a"] {
            assert_eq!(Cursor::new(source).keyword(), None, "{source}");
        }
    }
}
