//! Splits the text of one word into quoted text and expansions.
//!
//! The parser says where each nested expansion ends. Quotes are removed here, and the text of each
//! substitution is parsed afresh, because the parser drops the errors that it meets inside one.

use std::ops::Range;

use bumpalo::collections::Vec as List;

use super::Parser;
use super::check::{UNCLEAR_END, spans_words};
use super::escapes::unescape;
use crate::syntax::{Opaque, Part, TypedWord};
use callgate_model::text::is_name;

/// How long an expansion may be if it stands within another, where the parser is asked again.
const MAX_INNER: usize = 4096;
const UNCLOSED: &str = "a quote or an expansion in it is never closed";

/// Where a text stands, which decides what is special in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    Word,
    /// A word that is not split: the value of an assignment.
    Value,
    /// Quotes are plain text.
    Heredoc,
    /// Inside something that is not worked out. Quotes hide nothing, in case they are not quotes.
    Operand,
}

pub(super) struct Scanned<'a> {
    /// Never empty.
    pub parts: &'a [Part<'a>],
    /// The offsets of unquoted braces and commas.
    pub braces: Vec<usize>,
}

impl<'a> Parser<'a> {
    pub(super) fn scan(
        &mut self,
        text: &'a str,
        context: Context,
        extents: &[Range<usize>],
    ) -> Scanned<'a> {
        let has_quotes = matches!(context, Context::Word | Context::Value);
        let (mut parts, mut braces) = (List::with_capacity_in(2, self.arena), Vec::new());
        let (mut rest, mut in_double) = (text, false);
        while let [first, following @ ..] = rest.as_bytes() {
            let at = text.len() - rest.len();
            let bare = has_quotes && !in_double;
            let quoted = !bare || context == Context::Value;
            let known = extents.binary_search_by_key(&at, |extent| extent.start).ok();
            let known = known.and_then(|index| extents.get(index)).map(Range::len);
            let (part, length) = match (first, following.first()) {
                (b'\\', _) => escape(rest, bare, in_double),
                (b'\'', _) if bare => self.single_quoted(rest),
                (b'"', _) if has_quotes => {
                    in_double = !in_double;
                    // An empty pair still makes a word.
                    ((in_double && following.starts_with(b"\"")).then_some(Part::Quoted("")), 1)
                }
                (b'$', Some(b'"')) if bare => (None, 1),
                (b'$', Some(b'\'')) if bare => self.escaped_string(rest),
                (b'$', _) => self.dollar(rest, quoted, known),
                (b'`', _) => self.backquoted(rest, quoted, in_double),
                (b'<' | b'>', Some(b'(')) if bare || context == Context::Operand => {
                    let inner = self.enclosed(rest, 2, ')', known);
                    (
                        Some(Part::Process {
                            of: self.parse(inner, super::Dialect::Bash),
                            fed: *first == b'>',
                        }),
                        inner.len() + 3,
                    )
                }
                (b'~', _) if bare && starts_path(text, at, context) => self.tilde(rest),
                _ => {
                    let is_special = |byte: &u8| {
                        matches!(byte, b'\\' | b'\'' | b'"' | b'$' | b'`' | b'<' | b'>' | b'~')
                    };
                    let length =
                        following.iter().position(is_special).map_or(rest.len(), |at| at + 1);
                    let plain = rest.get(..length).unwrap_or(rest);
                    if !quoted {
                        if spans_words(text, at, plain) {
                            self.refuse(UNCLEAR_END);
                        }
                        braces.extend(
                            plain.match_indices(['{', ',', '}']).map(|(offset, _)| at + offset),
                        );
                    }
                    (Some(if quoted { Part::Quoted(plain) } else { Part::Bare(plain) }), length)
                }
            };
            parts.extend(part);
            rest = rest.get(length..).unwrap_or_default();
        }
        if in_double {
            self.refuse(UNCLOSED);
        }
        if parts.is_empty() {
            parts.push(Part::Bare(""));
        }
        Scanned { parts: parts.into_bump_slice(), braces }
    }

    fn single_quoted(&mut self, text: &'a str) -> Step<'a> {
        let inner = text.get(1..).unwrap_or_default();
        let inner = inner.split_once('\'').map(|(inner, _)| inner).unwrap_or_else(|| {
            self.refuse(UNCLOSED);
            inner
        });
        (Some(Part::Quoted(inner)), inner.len() + 2)
    }

    /// `$'…'`.
    fn escaped_string(&mut self, text: &'a str) -> Step<'a> {
        let length = self.closing(text, 2, b'\'');
        let value = unescape(text.get(2..length - 1).unwrap_or_default());
        (Some(Part::Quoted(self.arena.alloc_str(&value))), length)
    }

    fn backquoted(&mut self, text: &'a str, quoted: bool, in_double: bool) -> Step<'a> {
        let length = self.closing(text, 1, b'`');
        let mut inner = bumpalo::collections::String::new_in(self.arena);
        let mut characters = text.get(1..length - 1).unwrap_or_default().chars().peekable();
        while let Some(character) = characters.next() {
            let is_escaped = |next: &char| {
                character == '\\' && (matches!(next, '$' | '`' | '\\') || in_double && *next == '"')
            };
            inner.push(characters.next_if(is_escaped).unwrap_or(character));
        }
        (
            Some(Part::Output {
                of: self.parse(inner.into_bump_str(), super::Dialect::Bash),
                quoted,
            }),
            length,
        )
    }

    /// The length of `text` up to and with the first `close` from `start` that is not escaped.
    fn closing(&mut self, text: &str, start: usize, close: u8) -> usize {
        let mut escaped = false;
        let found = text.bytes().skip(start).position(|byte| {
            let closes = byte == close && !escaped;
            escaped = byte == b'\\' && !escaped;
            closes
        });
        found.map(|at| start + at + 1).unwrap_or_else(|| {
            self.refuse(UNCLOSED);
            text.len()
        })
    }

    fn tilde(&mut self, text: &'a str) -> Step<'a> {
        let prefix = text.split(['/', ':']).next().unwrap_or(text);
        let name = match prefix {
            "~" => "HOME",
            "~+" => "PWD",
            "~-" => "OLDPWD",
            _ if prefix
                .bytes()
                .skip(1)
                .all(|byte| byte.is_ascii_alphanumeric() || b"._-+".contains(&byte)) =>
            {
                prefix
            }
            _ => return (Some(Part::Quoted("~")), 1),
        };
        (Some(Part::Variable { name, quoted: true }), prefix.len())
    }

    fn dollar(&mut self, text: &'a str, quoted: bool, known: Option<usize>) -> Step<'a> {
        let after = text.get(1..).unwrap_or_default();
        let (part, length) = match after.as_bytes().first() {
            Some(b'(') => {
                let inner = self.enclosed(text, 2, ')', known);
                let part = match is_arithmetic(inner) {
                    true => self.number(inner),
                    false => Part::Output { of: self.parse(inner, super::Dialect::Bash), quoted },
                };
                (part, inner.len() + 3)
            }
            Some(b'[') => {
                let inner = self.enclosed(text, 2, ']', known);
                (self.number(inner), inner.len() + 3)
            }
            Some(b'{') => {
                let name = variable_name(text.get(2..).unwrap_or_default());
                if !name.is_empty() && text.as_bytes().get(name.len() + 2) == Some(&b'}') {
                    (Part::Variable { name, quoted }, name.len() + 3)
                } else {
                    let inner = self.enclosed(text, 2, '}', known);
                    (self.parameter(inner, quoted), inner.len() + 3)
                }
            }
            _ => {
                let name = variable_name(after);
                let rest = after.get(name.len()..).unwrap_or_default();
                if rest.starts_with("\\\n") || (name == "$" && rest.starts_with(['(', '{', '['])) {
                    self.refuse("it is not clear where an expansion in it ends");
                }
                (
                    if name.is_empty() {
                        Part::Quoted("$")
                    } else {
                        Part::Variable { name, quoted }
                    },
                    name.len() + 1,
                )
            }
        };
        (Some(part), length)
    }

    /// What stands inside the expansion that `text` starts with, whose length may be `known`.
    fn enclosed(
        &mut self,
        text: &'a str,
        open: usize,
        close: char,
        known: Option<usize>,
    ) -> &'a str {
        let inside = |length: usize| text.get(open..length)?.strip_suffix(close);
        let found = known.and_then(inside).or_else(|| {
            let text = text.get(..text.floor_char_boundary(MAX_INNER))?;
            let word =
                self.spend(text).then(|| shuck_parser::parser::Parser::parse_word_string(text))?;
            inside(word.part_span(0)?.end.offset())
        });
        found.unwrap_or_else(|| {
            self.refuse(UNCLOSED);
            text.get(open..).unwrap_or_default()
        })
    }

    /// `${…}` with more than a name in it.
    fn parameter(&mut self, text: &'a str, quoted: bool) -> Part<'a> {
        if text.starts_with([' ', '\t', '\n', '|', '(']) || text.ends_with("@P") {
            self.refuse("an expansion in it runs text as commands");
        }
        let name = variable_name(text);
        let operator = text.get(name.len()..).unwrap_or_default();
        if let Some(typed) = operator.strip_prefix(":-")
            && (is_name(name) || name.parse::<u8>().is_ok())
            && !typed.contains(['\'', '"', '\\', '~', '(', '`'])
        {
            let parts = self
                .nested(|this| this.scan(typed, Context::Operand, &[]).parts)
                .unwrap_or_default();
            return Part::Defaulted {
                name,
                otherwise: self.arena.alloc(TypedWord { typed, parts }),
                quoted,
            };
        }
        let assigns = operator.starts_with('=') || operator.starts_with(":=");
        let is_slice =
            operator.strip_prefix(':').is_some_and(|rest| !rest.starts_with(['-', '+', '=', '?']));
        let opaque = Opaque {
            sets: assigns.then_some(name),
            has_arithmetic: is_slice || text.contains('['),
            is_number: name == "#" && !operator.starts_with([':', '+', '/']),
            // `"${list[@]}"` is many words, quoted or not.
            quoted: quoted && !text.contains('@'),
            inner: &[],
        };
        self.opaque(text, Context::Operand, opaque)
    }

    pub(super) fn number(&mut self, text: &'a str) -> Part<'a> {
        let number =
            Opaque { has_arithmetic: true, is_number: true, quoted: true, ..Opaque::default() };
        self.opaque(text, Context::Heredoc, number)
    }

    pub(super) fn opaque(
        &mut self,
        text: &'a str,
        context: Context,
        opaque: Opaque<'a>,
    ) -> Part<'a> {
        let inner = self.nested(|this| this.scan(text, context, &[]).parts).unwrap_or_default();
        Part::Opaque(self.arena.alloc(Opaque { inner, ..opaque }))
    }
}

/// A part, if the text read makes one, and the length of that text.
type Step<'a> = (Option<Part<'a>>, usize);

fn escape(text: &str, bare: bool, in_double: bool) -> Step<'_> {
    match text.chars().nth(1) {
        Some('\n') => (None, 2),
        Some(next) if bare || matches!(next, '$' | '`' | '\\') || (in_double && next == '"') => {
            let length = 1 + next.len_utf8();
            (text.get(1..length).map(Part::Quoted), length)
        }
        _ => (Some(Part::Quoted("\\")), 1),
    }
}

/// Whether a `~` at this offset is expanded: first in a word, or in a list that is assigned.
fn starts_path(text: &str, at: usize, context: Context) -> bool {
    let before = text.get(..at).unwrap_or_default();
    let name = before.get(..before.len().min(64)).and_then(|start| start.split_once('='));
    let assigned = name.filter(|(name, _)| is_name(name));
    at == 0
        || assigned.is_some_and(|(name, _)| name.len() + 1 == at)
        || (before.ends_with(':') && (assigned.is_some() || context == Context::Value))
}

/// The variable, argument or special parameter that `text` starts with.
fn variable_name(text: &str) -> &str {
    let length = match text.as_bytes().first() {
        Some(b'0'..=b'9' | b'@' | b'*' | b'#' | b'?' | b'$' | b'!' | b'-') => 1,
        _ => text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count(),
    };
    text.get(..length).unwrap_or_default()
}

/// Whether the inside of `$(…)` is one pair of parentheses, unlike `(a); (b)`.
fn is_arithmetic(inner: &str) -> bool {
    let mut depth = 0;
    let expression = inner.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    expression.is_some_and(|expression| {
        expression.bytes().all(|byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth >= 0
        })
    })
}
