//! Words, and their unquoted text.

use callgate_model::Text;

use super::enclosure::Enclosure;
use super::quotes::Quoting;
use super::simple::is_declaration;
use super::{List, Parser, SYNTAX_ERROR, UNCLEAR_WORD, WORD_STEPS};
use crate::lexer::{CONTINUATION, Cursor, Token, class};
use crate::syntax::{Part, TypedWord};

/// Where a word stands, which decides what is special in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WordKind {
    /// It is split, and has braces and globs. No other kind does.
    Argument,
    /// The value of an assignment, a here-string, or a word of `case`.
    Value,
    /// A value in which bash would expand braces, as it does after `export`.
    Declared,
    /// An operand in `[[ … ]]`.
    Test,
    /// One after `==`, which may be an extended glob.
    Pattern,
    /// One after `=~`, in which parentheses and `|` are text.
    Regex,
}

/// What has been seen of the word that is being read.
struct WordSoFar<'a> {
    kind: WordKind,
    start: usize,
    /// Where its value starts, if it looks like an assignment.
    value_start: Option<usize>,
    /// The offsets in it of unquoted braces and commas, from the first `{` on.
    braces: List<'a, usize>,
    /// How many of those braces are open.
    open_braces: usize,
    /// Where the last `}` that closed none of them ends.
    stray_brace_end: Option<usize>,
    has_continuation: bool,
}

impl<'a> Parser<'a> {
    /// Adds the word that starts here, or the words that its braces stand for.
    #[inline]
    pub(super) fn word(&mut self) {
        let start = self.cursor.at;
        self.skip_plain_text();
        let is_plain = self.cursor.peek() == Some(b' ')
            || (self.cursor.peek() != Some(b'\\')
                && self.cursor.ends_word_at(0)
                && !self.cursor.opens_glob_group());
        if is_plain && self.cursor.at > start {
            let typed = self.text_from(start);
            if typed.ends_with('}') {
                self.check_stray_brace();
            }
            self.words.push(TypedWord::plain(typed));
            self.charge(WORD_STEPS);
        } else {
            self.cursor.at = start;
            self.word_with_parts();
        }
    }

    #[inline]
    pub(super) fn skip_plain_text(&mut self) {
        self.cursor.skip_until(class::ENDS_RUN | class::PATTERN);
    }

    #[inline(never)]
    fn word_with_parts(&mut self) {
        let (start, parts, rereads) = (self.cursor.at, self.parts.mark(), self.rereads);
        let braces = self.word_parts(WordKind::Argument);
        let word = self.finish_word(start, parts);
        if braces.len() > 1 {
            self.check_braces(word.typed);
        }
        if braces.is_empty() || !self.expand_braces(word.typed, braces, rereads) {
            self.words.push(word);
        }
        // The progress guard: a loop over words must not meet one that is nothing.
        if self.cursor.at == start {
            self.stop(SYNTAX_ERROR);
        }
    }

    /// The next word if it has nothing to expand. Otherwise it is empty, and nothing is passed.
    pub(super) fn plain_word(&mut self) -> &'a str {
        if self.token() == Token::Word {
            let start = self.cursor.at;
            self.skip_plain_text();
            if self.cursor.ends_word_at(0) {
                return self.text_from(start);
            }
            self.cursor.at = start;
        }
        ""
    }

    /// A word that is not split, and that must come next.
    pub(super) fn required_word(&mut self, kind: WordKind) -> TypedWord<'a> {
        if self.token() != Token::Word {
            self.refuse(SYNTAX_ERROR);
        }
        let (start, parts) = (self.cursor.at, self.parts.mark());
        self.unsplit_parts(kind);
        self.finish_word(start, parts)
    }

    /// Adds the parts of a word that stands for one value.
    pub(super) fn unsplit_parts(&mut self, kind: WordKind) {
        let start = self.cursor.at;
        let braces = self.word_parts(kind);
        if kind == WordKind::Declared {
            let typed = self.text_from(start);
            if self.may_expand(typed, braces) {
                self.refuse("braces in it give one variable several values");
            }
        }
    }

    /// The word that was typed from `start` on, with the parts since the mark.
    pub(super) fn finish_word(&mut self, start: usize, parts: usize) -> TypedWord<'a> {
        if self.parts.mark() == parts {
            self.add(Part::Bare(""));
        }
        self.charge(WORD_STEPS);
        TypedWord { typed: self.text_from(start), parts: self.parts.finish(parts) }
    }

    #[inline]
    pub(super) fn add(&mut self, part: Part<'a>) {
        self.charge(WORD_STEPS);
        self.parts.push(part);
    }

    /// Adds parts up to the end of the word, and gives the offsets in it of its braces and commas.
    pub(super) fn word_parts(&mut self, kind: WordKind) -> &'a [usize] {
        let mut word = self.start_word(kind);
        let quoting = if kind == WordKind::Argument { Quoting::Split } else { Quoting::Unsplit };
        while let Some(byte) = self.cursor.peek() {
            match byte {
                b'\\' if self.cursor.ends_word_at(0) && self.ends_after_continuation() => break,
                b'\\' => self.unquoted_escape(&mut word),
                b'\'' => self.single_quoted(kind),
                b'"' => self.double_quoted(Quoting::Double),
                b'$' | b'`' => self.expansion(quoting),
                b'<' | b'>' if self.cursor.peek_at(1) == Some(b'(') => self.expansion(quoting),
                b'(' if kind == WordKind::Regex => self.bracketed(Enclosure::Group),
                b'(' if self.cursor.at > word.start && self.cursor.opens_glob_group() => {
                    self.glob_group(kind);
                }
                b'~' if self.starts_path(&word) => self.tilde(),
                b'|' if kind == WordKind::Regex => self.unquoted_text(&mut word),
                _ if class::is(byte, class::ENDS_WORD) => break,
                _ => self.unquoted_text(&mut word),
            }
        }
        self.check_word(&word);
        word.braces.into_bump_slice()
    }

    fn start_word(&self, kind: WordKind) -> WordSoFar<'a> {
        let start = self.cursor.at;
        let name = class::name_length(self.cursor.rest());
        let assigns =
            kind == WordKind::Argument && name > 0 && self.cursor.peek_at(name) == Some(b'=');
        let value_start = assigns.then_some(start + name + 1);
        WordSoFar {
            kind,
            start,
            value_start,
            braces: self.new_list(),
            open_braces: 0,
            stray_brace_end: None,
            has_continuation: false,
        }
    }

    /// Whether what follows these continuations cannot belong with the word before them.
    fn ends_after_continuation(&self) -> bool {
        let mut ahead = self.cursor;
        while ahead.eat(CONTINUATION) {}
        !matches!(ahead.peek(), Some(b'<' | b'>' | b'(' | b'|'))
    }

    /// Refuses a word that bash could take for syntax.
    fn check_word(&mut self, word: &WordSoFar<'a>) {
        if word.stray_brace_end == Some(self.cursor.at) {
            self.check_stray_brace();
        }
        let touches_operator = matches!(self.cursor.peek(), Some(b'<' | b'>' | b'('));
        if touches_operator && !word.braces.is_empty() {
            // In `{a[1]}>file` it is a descriptor's variable.
            let typed = self.text_from(word.start);
            if typed.starts_with('{') && typed.ends_with("]}") {
                self.refuse(UNCLEAR_WORD);
            }
        }
        if word.has_continuation {
            let typed = self.text_from(word.start);
            if touches_operator || (self.charge_bytes(4 * typed.len()) && joins_into_syntax(typed))
            {
                self.refuse(UNCLEAR_WORD);
            }
        }
    }

    fn unquoted_text(&mut self, word: &mut WordSoFar<'a>) {
        let start = self.cursor.at;
        self.cursor.at += 1;
        self.cursor.skip_until(class::ENDS_RUN);
        let text = self.text_from(start);
        if !word.braces.is_empty() || Text::new(text).contains_any(&['{', '}']) {
            self.note_braces(word, start, text);
        }
        self.add(if word.kind == WordKind::Argument {
            Part::Bare(text)
        } else {
            Part::Quoted(text)
        });
    }

    /// Notes the braces and commas in unquoted `text`, which stands at `start`.
    #[cold]
    fn note_braces(&mut self, word: &mut WordSoFar<'a>, start: usize, text: &str) {
        for (offset, byte) in text.bytes().enumerate() {
            match byte {
                b'{' => word.open_braces += 1,
                b'}' if word.open_braces > 0 => word.open_braces -= 1,
                b'}' => word.stray_brace_end = Some(start + offset + 1),
                _ => {}
            }
            if byte == b'{' || (matches!(byte, b',' | b'}') && !word.braces.is_empty()) {
                if !self.charge(WORD_STEPS / 4) {
                    break;
                }
                word.braces.push(start - word.start + offset);
            }
        }
    }

    fn unquoted_escape(&mut self, word: &mut WordSoFar<'a>) {
        if self.cursor.starts_with(CONTINUATION) {
            while self.cursor.eat(CONTINUATION) {}
            word.has_continuation = true;
            return;
        }
        // Bash keeps a last backslash only at the end of a text of one line.
        let source = self.cursor.source;
        if self.cursor.peek_at(1).is_none()
            && self.charge_bytes(source.len())
            && source.contains('\n')
        {
            self.refuse(UNCLEAR_WORD);
        }
        // zsh drops it.
        if self.cursor.peek_at(1).is_none() {
            self.hide_word_from_zsh();
        }
        self.escaped_character();
    }

    /// The `(a|b)` of an extended glob. Only in `[[` does it parse whatever options are set.
    fn glob_group(&mut self, kind: WordKind) {
        if kind != WordKind::Pattern {
            self.refuse("it has an extended glob, which bash reads only once `extglob` is set");
        }
        self.cursor.at += 1;
        self.add(Part::Bare("("));
        self.enclosed(Enclosure::Group);
        self.add(Part::Bare(")"));
    }

    /// Whether a `~` here is expanded: first in a word, or in a list that is assigned.
    fn starts_path(&self, word: &WordSoFar<'a>) -> bool {
        let is_assigned = word.value_start.is_some() || word.kind != WordKind::Argument;
        self.cursor.at == word.start
            || word.value_start == Some(self.cursor.at)
            || (is_assigned && self.cursor.previous() == Some(b':'))
    }

    fn tilde(&mut self) {
        let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"._-+".contains(byte);
        let length = 1 + self.cursor.rest().iter().skip(1).take_while(is_in_name).count();
        if !matches!(self.cursor.peek_at(length), Some(b'/' | b':'))
            && !self.cursor.ends_word_at(length)
        {
            self.cursor.at += 1;
            return self.add(Part::Quoted("~"));
        }
        let name = match self.take(length) {
            "~" => "HOME",
            "~+" => "PWD",
            "~-" => "OLDPWD",
            user => user,
        };
        if matches!(name, "PWD" | "OLDPWD") {
            self.only_in_bash();
        }
        self.add(Part::Variable { name, quoted: true });
    }
}

/// Whether, without its continuations, the word has syntax that was not seen with them.
fn joins_into_syntax(typed: &str) -> bool {
    let joined = typed.replace(CONTINUATION, "");
    let assigns = |text: &str| class::assigned_name_length(text.as_bytes()).is_some();
    Cursor::new(&joined).keyword().is_some()
        || joined.contains(['~', '{'])
        || (joined.starts_with('-') && joined.len() <= 3)
        || assigns(&joined) != assigns(typed)
        || is_declaration(&joined)
}

#[cfg(test)]
mod tests {
    use crate::parser::testing::{assert_held, assert_read};

    #[test]
    fn a_tilde_is_expanded_only_at_the_start_of_a_path() {
        assert_read(&[
            ("a ~ ~+/b ~c d~ ~'e'", "[a \"${HOME} \"${PWD}/b \"${~c} d~ ‹~e›]"),
            ("a b=~ --c=~", "[a b=\"${HOME} --c=~]"),
        ]);
    }

    #[test]
    fn a_continuation_joins_a_word_unless_that_makes_syntax() {
        assert_read(&[("a\\\nb c\\\n d", "[ab c d]"), ("a b\\", "[a b‹\\›]")]);
        assert_held(&["ti\\\nme a", "a\\\n=b c", "a 2\\\n>b", "a ~\\\n/b", "a\nb\\"]);
    }

    #[test]
    fn what_bash_may_take_for_syntax_is_held() {
        assert_held(&["a !(b|c)", "a *(.)", "a {b[1]}>c"]);
    }
}
