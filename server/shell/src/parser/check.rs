//! Checks the parser against the source, since text that it drops or cuts wrongly would go unjudged.

use std::cell::LazyCell;

use shuck_ast::Span;

use super::Parser;
use callgate_model::text::is_name;

pub(super) const UNCLEAR_END: &str = "it is not clear where a word in it ends";

/// The words that the tree holds as structure rather than as text.
const KEYWORDS: [&str; 22] = [
    "if", "then", "elif", "else", "fi", "for", "select", "in", "while", "until", "do", "done",
    "case", "esac", "function", "coproc", "time", "p", "break", "continue", "return", "exit",
];

impl<'a> Parser<'a> {
    /// The text of a word, which must end where bash would end it.
    pub(super) fn word_text(&mut self, span: Span) -> &'a str {
        let after = self.source.get(span.end.offset()..).unwrap_or_default();
        let text = self.text(span);
        let is_escaping = text.bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1;
        let mut next = after;
        while let Some(joined) = next.strip_prefix("\\\n") {
            next = joined;
        }
        match next.as_bytes() {
            // Bash keeps a last backslash only at the end of a text of one line.
            _ if is_escaping && (!after.is_empty() || self.source.contains('\n')) => {
                self.refuse(UNCLEAR_END)
            }
            [b'(', ..] | [b'<' | b'>', b'(', ..] => self.refuse(UNCLEAR_END),
            [b'<' | b'>', ..] if is_descriptor(text) => self.refuse(UNCLEAR_END),
            [next, ..] if !ends_word(*next) => self.refuse(UNCLEAR_END),
            _ => {}
        }
        text
    }

    /// Refuses two words of one command that bash would put in two.
    pub(super) fn check_neighbours(&mut self, word: Span, next: Span) {
        let gap = self.source.get(word.end.offset()..next.start.offset()).unwrap_or("\n");
        let is_broken =
            gap.split_inclusive('\n').any(|line| line.ends_with('\n') && !line.ends_with("\\\n"));
        if is_broken || (gap.contains([';', '&', '|']) && !gap.contains(['<', '>'])) {
            self.refuse(UNCLEAR_END);
        }
    }

    /// Refuses the source unless only syntax stands between the pieces read from `first` on.
    pub(super) fn check_all_is_read(&mut self, first: usize) {
        let (source, mut opened, mut done) = (self.source, 0, 0);
        self.read.push((source.len(), source.len()));
        let pieces = self.read.get_mut(first..).unwrap_or_default();
        pieces.sort_unstable();
        let is_whole = pieces.iter().all(|&(start, end)| {
            let gap = source.get(done..start).unwrap_or_default();
            let overlaps = start < done && done < end && start > opened;
            (opened, done) = (if end > done { start } else { opened }, done.max(end));
            !overlaps && (gap == " " || is_syntax(gap))
        });
        self.read.truncate(first);
        if !is_whole {
            self.refuse("it does not parse as a shell line");
        }
    }
}

/// Whether bash ends a word at this byte, unless it is quoted.
pub(super) fn ends_word(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'<' | b'>' | b'(' | b')')
}

/// Whether the parser has taken more for one word than bash would, by the `bare` text at an offset
/// in it. `!(a|b)` is one glob.
pub(super) fn spans_words(word: &str, at: usize, bare: &str) -> bool {
    let group = LazyCell::new(|| {
        word.find('(')
            .filter(|&at| word.get(..at).is_some_and(|it| it.ends_with(['!', '@', '+', '?'])))
    });
    let mut ends = bare.bytes().enumerate().filter(|(_, byte)| ends_word(*byte));
    ends.any(|(offset, byte)| {
        !b"(|)".contains(&byte) || group.is_none_or(|start| at + offset < start)
    })
}

/// Whether bash would take it for the start of a redirect that it touches.
fn is_descriptor(word: &str) -> bool {
    let name = word.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    name.is_some_and(is_name)
        || (!word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Whether it is only operators, descriptors, keywords and comments.
fn is_syntax(gap: &str) -> bool {
    let is_operator = |each: char| each.is_ascii_digit() || " \t;&|(){}!-".contains(each);
    gap.split('\n').all(|line| {
        let code = line.split('#').next().unwrap_or_default().trim_end_matches('\\');
        code.split(is_operator).all(|word| word.is_empty() || KEYWORDS.contains(&word))
    })
}
