//! Lowers redirects and heredocs.

use shuck_ast::{Heredoc, HeredocDelimiter, RedirectKind, RedirectTarget};

use super::Parser;
use super::check::UNCLEAR_END;
use super::join;
use super::scan::Context;
use crate::syntax::{Part, Redirection, TypedRedirect, TypedWord};

impl<'a> Parser<'a> {
    pub(super) fn redirect(&mut self, redirect: &shuck_ast::Redirect) -> TypedRedirect<'a> {
        self.text(redirect.span);
        let (symbol, mut kind) = match redirect.kind {
            RedirectKind::Output | RedirectKind::Clobber => (">", Redirection::Write),
            RedirectKind::Append => (">>", Redirection::Write),
            RedirectKind::OutputBoth => ("&>", Redirection::Write),
            // With anything but a descriptor after it, this opens a file.
            RedirectKind::DupOutput => (">&", Redirection::Write),
            RedirectKind::DupInput => ("<&", Redirection::Duplicate),
            // Output can be sent through `/dev/stdout` to whatever that was opened on.
            RedirectKind::Input if matches!(redirect.fd, Some(1 | 2)) => {
                ("<", Redirection::ReadWrite)
            }
            RedirectKind::Input => ("<", Redirection::Read),
            RedirectKind::ReadWrite => ("<>", Redirection::ReadWrite),
            RedirectKind::HereDoc | RedirectKind::HereDocStrip => ("<<", Redirection::Heredoc),
            RedirectKind::HereString => ("<<<", Redirection::HereString),
        };
        let target = match &redirect.target {
            RedirectTarget::Heredoc(heredoc) => self.heredoc(heredoc),
            RedirectTarget::Word(word)
                if symbol.ends_with('&')
                    && let Some(descriptor) = self.descriptor(word) =>
            {
                kind = Redirection::Duplicate;
                TypedWord::plain(descriptor)
            }
            RedirectTarget::Word(word) if kind == Redirection::HereString => {
                self.whole_word(word.span)
            }
            RedirectTarget::Word(word) => match self.all_words(std::slice::from_ref(word)) {
                [only] => *only,
                _ => {
                    self.refuse("a redirect names several files");
                    self.whole_word(word.span)
                }
            },
        };
        let symbol = match redirect.heredoc() {
            Some(heredoc) => join(self.arena, [symbol, self.word_text(heredoc.delimiter.span)], ""),
            None => symbol,
        };
        // `1>` and `0<` are spelt as `>` and `<`.
        let usual = i32::from(symbol.starts_with('>'));
        let operator = match redirect.fd.filter(|descriptor| *descriptor != usual) {
            Some(descriptor) => {
                bumpalo::format!(in self.arena, "{}{}", descriptor, symbol).into_bump_str()
            }
            None => symbol,
        };
        let span = match &redirect.target {
            RedirectTarget::Heredoc(heredoc) => Some(heredoc.body.span),
            RedirectTarget::Word(word) => (kind == Redirection::HereString).then_some(word.span),
        };
        let body = span.map(|span| {
            let span = span.start.offset()..span.end.offset();
            &*self.arena.alloc(crate::syntax::Body { source: self.source, span, expansions: &[] })
        });
        let feeds = redirect.fd.map_or(symbol.starts_with('<'), |descriptor| descriptor == 0);
        let variable = redirect.fd_var_span.map(|name| self.text(name).trim_matches(['{', '}']));
        if redirect.fd.is_some() || kind == Redirection::Duplicate {
            self.word_text(redirect.span);
        }
        TypedRedirect { operator, kind, target, feeds: feeds && variable.is_none(), variable, body }
    }

    /// The descriptor that `>&` or `<&` is given, if it is plainly one.
    fn descriptor(&mut self, word: &shuck_ast::Word) -> Option<&'a str> {
        let text = word.try_static_text(self.source)?;
        if text.len() > 1 && text.starts_with('-') {
            // Bash ends the redirect at the dash.
            self.refuse(UNCLEAR_END);
        }
        let digits = text.strip_suffix('-').unwrap_or(&text);
        let is_descriptor = digits.bytes().all(|byte| byte.is_ascii_digit());
        is_descriptor.then(|| self.text(word.span)).map(|_| &*self.arena.alloc_str(&text))
    }

    fn heredoc(&mut self, heredoc: &Heredoc) -> TypedWord<'a> {
        let typed = self.text(heredoc.body.span);
        let HeredocDelimiter { cooked: delimiter, strip_tabs, expands_body, .. } =
            &heredoc.delimiter;
        let mut body = typed;
        if *expands_body && body.contains("\\\n") {
            body = join(self.arena, body.split_inclusive('\n').map(without_continuation), "");
        }
        let tabs: &[char] = if *strip_tabs { &['\t'] } else { &[] };
        if *strip_tabs {
            body = join(
                self.arena,
                body.split_inclusive('\n').map(|line| line.trim_start_matches(tabs)),
                "",
            );
        }

        // Where the body ends decides what is a command, so the parser is checked.
        let (start, end) = (heredoc.body.span.start.offset(), heredoc.body.span.end.offset());
        let last =
            self.source.get(end..).and_then(|after| after.split('\n').next()).unwrap_or_default();
        self.read.push((end, end + last.len()));
        let is_closed = last.trim_start_matches(tabs) == delimiter.as_str();
        // In a substitution, bash also stops at a line such as `END)`.
        let is_nested = self.is_nested;
        let closes = |line: &str| {
            line.strip_prefix(delimiter.as_str())
                .is_some_and(|rest| rest.is_empty() || (is_nested && rest.contains(')')))
        };
        let opening = self
            .source
            .get(heredoc.delimiter.span.end.offset()..)
            .and_then(|rest| rest.split('\n').next());
        let is_plain = !self.text(heredoc.delimiter.span).contains(['\n', '$', '`'])
            && !opening.is_some_and(|line| line.ends_with('\\'));
        if !is_plain
            || !is_closed
            || body.split_terminator('\n').any(closes)
            || !(body.is_empty() || body.ends_with('\n'))
        {
            self.refuse("it is not clear where a heredoc in it ends");
        }

        // Bash 5.2 rewrites a substitution, and can lose a `;` that follows a heredoc in it.
        let mut later = [opening, self.source.get(end..)].into_iter().flatten();
        if is_nested && later.any(|text| text.contains(';')) {
            self.refuse(UNCLEAR_END);
        }

        let mut extents = Vec::new();
        if body.len() == typed.len() {
            extents.extend(
                heredoc.body.parts.iter().filter_map(|part| super::word::extent(part.span, start)),
            );
        }
        let parts = match expands_body {
            true => self.scan(body, Context::Heredoc, &extents).parts,
            false => self.arena.alloc([Part::Quoted(body)]),
        };
        TypedWord { typed, parts }
    }
}

/// A line without the backslash and newline that join it to the next.
fn without_continuation(line: &str) -> &str {
    let backslashes = line.bytes().rev().skip(1).take_while(|byte| *byte == b'\\').count();
    line.strip_suffix("\\\n").filter(|_| backslashes % 2 == 1).unwrap_or(line)
}
