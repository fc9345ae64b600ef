//! Lowers redirects and heredocs.

use shuck_ast::{Heredoc, RedirectKind, RedirectTarget};

use super::Parser;
use super::scan::Context;
use crate::shell::syntax::{Part, Redirect, Redirection, Word};
use crate::text::join;

impl<'a> Parser<'a> {
    pub(super) fn redirect(&mut self, redirect: &shuck_ast::Redirect) -> Redirect<'a> {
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
                if symbol == ">&"
                    && let Some(descriptor) = self.descriptor(word) =>
            {
                kind = Redirection::Duplicate;
                Word::plain(descriptor)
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
        let operator = match redirect.fd {
            Some(descriptor) => {
                bumpalo::format!(in self.arena, "{}{}", descriptor, symbol).into_bump_str()
            }
            None => symbol,
        };
        let feeds = redirect.fd.map_or(symbol.starts_with('<'), |descriptor| descriptor == 0);
        let variable = redirect.fd_var.as_ref().map(|name| &*self.arena.alloc_str(name));
        Redirect { operator, kind, target, feeds: feeds && variable.is_none(), variable }
    }

    fn descriptor(&self, word: &shuck_ast::Word) -> Option<&'a str> {
        let text = word.try_static_text(self.source)?;
        let digits = text.strip_suffix('-').unwrap_or(&text);
        digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| &*self.arena.alloc_str(&text))
    }

    fn heredoc(&mut self, heredoc: &Heredoc) -> Word<'a> {
        let typed = self.text(heredoc.body.span);
        let mut body = typed;
        let mut extents = Vec::new();
        if heredoc.delimiter.strip_tabs {
            let lines = body.split_inclusive('\n').map(|line| line.trim_start_matches('\t'));
            body = join(self.arena, lines, "");
        } else {
            let start = heredoc.body.span.start.offset();
            extents.extend(
                heredoc.body.parts.iter().filter_map(|part| super::word::extent(part.span, start)),
            );
        }
        let parts = match heredoc.delimiter.expands_body {
            true => self.scan(body, Context::Heredoc, &extents).parts,
            false => self.arena.alloc([Part::Quoted(body)]),
        };
        Word { typed, parts }
    }
}
