//! Redirects.

use super::word::WordKind;
use super::{COMMAND_STEPS, Parser, SYNTAX_ERROR, UNCLEAR_WORD};
use crate::lexer::Token;
use crate::syntax::{Body, Part, Redirection, TypedRedirect, TypedWord};

impl<'a> Parser<'a> {
    /// The redirect that starts here.
    pub(super) fn redirect(&mut self) -> TypedRedirect<'a> {
        self.charge(COMMAND_STEPS);
        let descriptor = self.take(self.cursor.descriptor_length());
        self.check_redirect();
        let strips_tabs = self.cursor.starts_with("<<-");
        let mut redirect = self.redirect_operator();
        match redirect.kind {
            Redirection::Heredoc => self.heredoc(&mut redirect, strips_tabs),
            Redirection::HereString => self.here_string(&mut redirect),
            _ if redirect.operator.ends_with('&') => self.descriptor_or_file(&mut redirect),
            _ => redirect.target = self.file(),
        }
        if !descriptor.is_empty() {
            self.set_descriptor(&mut redirect, descriptor);
        }
        redirect
    }

    /// A redirect that has only its operator so far.
    fn redirect_operator(&mut self) -> TypedRedirect<'a> {
        let (length, operator, kind) = match self.cursor.rest() {
            [b'&', b'>', b'>', ..] => (3, "&>>", Redirection::Write),
            [b'&', b'>', ..] => (2, "&>", Redirection::Write),
            [b'>', b'>', ..] => (2, ">>", Redirection::Write),
            [b'>', b'|', ..] => (2, ">", Redirection::Write),
            // With anything but a descriptor after it, this opens a file.
            [b'>', b'&', ..] => (2, ">&", Redirection::Write),
            [b'>', ..] => (1, ">", Redirection::Write),
            [b'<', b'<', b'<', ..] => (3, "<<<", Redirection::HereString),
            [b'<', b'<', b'-', ..] => (3, "<<", Redirection::Heredoc),
            [b'<', b'<', ..] => (2, "<<", Redirection::Heredoc),
            [b'<', b'&', ..] => (2, "<&", Redirection::Duplicate),
            [b'<', b'>', ..] => (2, "<>", Redirection::ReadWrite),
            [b'<', ..] => (1, "<", Redirection::Read),
            // The cursor has stopped.
            _ => (0, "<", Redirection::Duplicate),
        };
        self.cursor.at += length;
        if operator.starts_with('&') || kind == Redirection::HereString {
            self.only_in_bash();
        }
        let (target, feeds) = (TypedWord::plain(""), operator.starts_with('<'));
        TypedRedirect { operator, kind, target, feeds, variable: None, body: None }
    }

    /// Applies the `2` or `{name}` that was typed before the operator.
    fn set_descriptor(&mut self, redirect: &mut TypedRedirect<'a>, typed: &'a str) {
        if typed.len() > 1 {
            self.only_in_bash();
        }
        if typed.starts_with('{') {
            redirect.variable = Some(typed.trim_matches(['{', '}']));
            redirect.feeds = false;
            return;
        }
        // Bash takes a larger number for a word.
        let Ok(number) = typed.parse::<i32>() else { return self.refuse(UNCLEAR_WORD) };
        redirect.feeds = number == 0;
        // Output can be sent through `/dev/stdout` to whatever that was opened on.
        if redirect.kind == Redirection::Read && matches!(number, 1 | 2) {
            redirect.kind = Redirection::ReadWrite;
        }
        // `1>` and `0<` are spelt as `>` and `<`.
        redirect.operator = match (number, redirect.operator) {
            (2, ">") => "2>",
            (2, ">&") => "2>&",
            (_, operator) if number == i32::from(operator.starts_with('>')) => operator,
            (_, operator) => {
                bumpalo::format!(in self.scratch.arena, "{}{}", number, operator).into_bump_str()
            }
        };
    }

    fn file(&mut self) -> TypedWord<'a> {
        if self.token() != Token::Word {
            self.refuse(SYNTAX_ERROR);
            return TypedWord::plain("");
        }
        self.only_word()
    }

    /// The word that starts here, whose braces must stand for just one.
    fn only_word(&mut self) -> TypedWord<'a> {
        let words = self.words.mark();
        self.word();
        if self.words.mark() != words + 1 {
            self.refuse("a redirect names several files");
        }
        let first = self.words.since(words).first().copied();
        self.words.truncate(words);
        first.unwrap_or(TypedWord::plain(""))
    }

    /// What follows `>&` or `<&`.
    fn descriptor_or_file(&mut self, redirect: &mut TypedRedirect<'a>) {
        self.token();
        // In `2>&1>a` the `1` is not the next redirect's.
        let is_number = self.cursor.peek().is_some_and(|byte| byte.is_ascii_digit());
        redirect.target = if is_number { self.only_word() } else { self.file() };
        // Bash ends the redirect at a dash.
        if redirect.target.typed.len() > 1 && redirect.target.typed.starts_with('-') {
            self.refuse(UNCLEAR_WORD);
        }
        let is_descriptor = |text: &&str| {
            text.strip_suffix('-').unwrap_or(text).bytes().all(|byte| byte.is_ascii_digit())
        };
        // `>&1"-"` opens a file: the dash that moves a descriptor must be the last byte typed.
        let typed = redirect.target.typed;
        let text = self.literal(&redirect.target).filter(is_descriptor);
        match text.filter(|text| text.len() < 2 || text.ends_with('-') == typed.ends_with('-')) {
            Some(descriptor) => {
                redirect.kind = Redirection::Duplicate;
                redirect.target = TypedWord::plain(descriptor);
            }
            None => self.only_in_bash(),
        }
    }

    /// The word without its quotes, if it has no expansion.
    pub(super) fn literal(&mut self, word: &TypedWord<'a>) -> Option<&'a str> {
        match word.parts {
            [] => return Some(word.typed),
            [Part::Bare(text) | Part::Quoted(text)] => return Some(text),
            _ => {}
        }
        let mut literal = bumpalo::collections::String::new_in(self.scratch.arena);
        for part in word.parts {
            let (Part::Bare(text) | Part::Quoted(text)) = part else { return None };
            literal.push_str(text);
        }
        Some(literal.into_bump_str())
    }

    fn here_string(&mut self, redirect: &mut TypedRedirect<'a>) {
        let expansions = self.expansions.mark();
        redirect.target = self.required_word(WordKind::Value);
        let span = self.cursor.at - redirect.target.typed.len()..self.cursor.at;
        let expansions = self.expansions.finish(expansions);
        redirect.body = Some(self.alloc(Body { source: self.cursor.source, span, expansions }));
    }
}

#[cfg(test)]
mod tests {
    use crate::parser::testing::{assert_held, assert_read};

    #[test]
    fn operators_have_one_spelling() {
        assert_read(&[
            ("cargo test &>>build.log", "[cargo test &>>Write:build.log]"),
            ("a 1>|b 0<c 3<>d 1<e", "[a >Write:b <Read:c 3<>ReadWrite:d 1<ReadWrite:e]"),
            ("a 2&>b {c}>d <<<$e", "[a 2 &>Write:b >Write:d <<<HereString:\"${e}]"),
        ]);
        assert_held(&["a >", "a > 2>b", "a >#b", "a >{b,c}", "a 99999999999>b"]);
    }

    #[test]
    fn only_a_plain_descriptor_is_duplicated() {
        assert_read(&[
            ("a 2>&1>b", "[a 2>&Duplicate:1 >Write:b]"),
            ("a >&'2' <&- >&b", "[a >&Duplicate:2 <&Duplicate:- >&Write:b]"),
        ]);
        assert_held(&["a >&-b"]);
    }
}
