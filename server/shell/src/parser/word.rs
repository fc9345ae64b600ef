//! Lowers words, assignments and tests.

use std::ops::Range;

use bumpalo::collections::Vec as List;
use shuck_ast::{Assignment, AssignmentValue, Span, WordPart, WordPartNode};

use super::Parser;
use super::check::ends_word;
use super::scan::Context;
use crate::syntax::{Node, Opaque, Part, TypedAssignment, TypedWord};
use callgate_model::braces::Braces;

const MAX_SEQUENCE: u64 = 256;
/// Arithmetic is never worked out, so this stands for any number.
const ANY_NUMBER: &str = "$((0))";

impl<'a> Parser<'a> {
    pub(super) fn all_words(&mut self, words: &[shuck_ast::Word]) -> &'a [TypedWord<'a>] {
        let mut lowered = List::new_in(self.arena);
        self.each_word(words, &mut lowered);
        lowered.into_bump_slice()
    }

    /// Adds words. Those that touch are one to bash, though the parser splits `a<(b)`.
    pub(super) fn each_word<'w>(
        &mut self,
        words: impl IntoIterator<Item = &'w shuck_ast::Word>,
        lowered: &mut List<'a, TypedWord<'a>>,
    ) {
        let mut words = words.into_iter().peekable();
        while let Some(word) = words.next() {
            let mut span = word.span;
            while let Some(next) =
                words.next_if(|next| next.span.start.offset() == span.end.offset())
            {
                span = span.merge(next.span);
            }
            if let Some(next) = words.peek() {
                self.check_neighbours(span, next.span);
            }
            self.words(word, span, lowered);
        }
    }

    /// Adds a word, or the words that its braces stand for.
    fn words(
        &mut self,
        first: &shuck_ast::Word,
        span: Span,
        lowered: &mut List<'a, TypedWord<'a>>,
    ) {
        let typed = self.word_text(span);
        if is_plain(typed) {
            return lowered.push(TypedWord::plain(typed));
        }
        let scanned = self.scan(typed, Context::Word, &extents(first, span));
        if closes_twice(typed, &scanned.braces) {
            self.refuse("its braces can be paired in more than one way");
        }
        let braces =
            Braces { text: typed, marks: &scanned.braces, lone: sequence, budget: self.budget };
        match (scanned.braces.len() > 1).then(|| braces.expand()) {
            None => lowered.push(TypedWord { typed, parts: scanned.parts }),
            Some(Err(_)) => self.refuse("its braces stand for too many words"),
            Some(Ok(texts)) => {
                for (index, text) in texts.iter().filter(|text| !text.is_empty()).enumerate() {
                    if self.spend(text) {
                        let parts = self.scan(self.arena.alloc_str(text), Context::Word, &[]).parts;
                        lowered
                            .push(TypedWord { typed: if index == 0 { typed } else { "" }, parts });
                    }
                }
            }
        }
    }

    /// A word that is not split and has no braces or globs.
    pub(super) fn whole_word(&mut self, span: Span) -> TypedWord<'a> {
        let typed = self.word_text(span);
        TypedWord { typed, parts: self.scan(typed, Context::Value, &[]).parts }
    }

    pub(super) fn setting(&mut self, assignment: &Assignment) -> TypedAssignment<'a> {
        let text = self.word_text(assignment.span);
        let (_, typed) = text.split_once('=').unwrap_or_default();
        let parts = match &assignment.value {
            AssignmentValue::Scalar(word) if assignment.target.subscript.is_none() => {
                self.scan(typed, Context::Value, &extents(word, word.span)).parts
            }
            // Arrays are not followed.
            _ => {
                let array = Opaque {
                    has_arithmetic: text.contains('['),
                    quoted: true,
                    ..Opaque::default()
                };
                let array = self.opaque(text, Context::Operand, array);
                self.arena.alloc([array])
            }
        };
        let name = self.arena.alloc_str(&assignment.target.name);
        TypedAssignment { name, value: TypedWord { typed, parts }, append: assignment.append }
    }

    /// An assignment that is an operand of `export` or its like.
    pub(super) fn declared(&mut self, assignment: &Assignment) -> TypedWord<'a> {
        let TypedAssignment { name, value, append } = self.setting(assignment);
        let start = [name, if append { "+=" } else { "=" }].map(Part::Quoted);
        let parts =
            List::from_iter_in(start.into_iter().chain(value.parts.iter().copied()), self.arena);
        TypedWord { typed: self.text(assignment.span), parts: parts.into_bump_slice() }
    }

    pub(super) fn arithmetic(&mut self, span: Span) -> Node<'a> {
        let typed = self.text(span);
        let number = self.number(typed);
        self.test(typed, number)
    }

    /// `[[ … ]]`. Quotes are not trusted in it, as its operands may be read again as arithmetic.
    pub(super) fn conditional(&mut self, span: Span) -> Node<'a> {
        let typed = self.text(span);
        let has_arithmetic =
            ["-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-v"].iter().any(|it| typed.contains(it));
        let test =
            self.opaque(typed, Context::Operand, Opaque { has_arithmetic, ..Opaque::default() });
        self.test(typed, test)
    }

    pub(super) fn test(&self, typed: &'a str, part: Part<'a>) -> Node<'a> {
        Node::Test(self.arena.alloc([TypedWord { typed, parts: self.arena.alloc([part]) }]))
    }
}

/// Whether this is the name of a command that has only assignments or redirects.
pub(super) fn is_absent(name: &shuck_ast::Word) -> bool {
    name.parts.iter().all(|part| matches!(&part.kind, WordPart::Literal(text) if text.is_empty()))
}

/// Whether a `}` is left over after a pair and a comma. Bash reads `{a},b}` as `a}` and `b`.
fn closes_twice(text: &str, marks: &[usize]) -> bool {
    let (mut depth, mut has_pair, mut has_comma) = (0_usize, false, false);
    marks.iter().any(|&at| {
        match text.as_bytes().get(at) {
            Some(b'{') => depth += 1,
            Some(b',') => has_comma |= has_pair && depth == 0,
            _ if depth == 0 => return has_comma,
            _ => (depth, has_pair) = (depth - 1, true),
        }
        false
    })
}

fn is_plain(typed: &str) -> bool {
    let is_special = |byte| {
        matches!(byte, b'\'' | b'"' | b'\\' | b'$' | b'`' | b'{' | b'~' | b'*' | b'?' | b'[' | b'(')
    };
    !typed.bytes().any(|byte| is_special(byte) || ends_word(byte))
}

/// Where the parser found each expansion of a word, relative to the start of `span`.
fn extents(word: &shuck_ast::Word, span: Span) -> Vec<Range<usize>> {
    fn collect(parts: &[WordPartNode], start: usize, found: &mut Vec<Range<usize>>) {
        for part in parts {
            match &part.kind {
                WordPart::DoubleQuoted { parts, .. } => collect(parts, start, found),
                WordPart::Literal(_) | WordPart::SingleQuoted { .. } | WordPart::Variable(_) => {}
                _ => found.extend(extent(part.span, start)),
            }
        }
    }
    let mut found = Vec::new();
    collect(&word.parts, span.start.offset(), &mut found);
    found
}

pub(super) fn extent(span: Span, start: usize) -> Option<Range<usize>> {
    Some(span.start.offset().checked_sub(start)?..span.end.offset().checked_sub(start)?)
}

/// The words of `{1..5}`, `{01..10..2}` or `{a..e}`.
fn sequence(text: &str) -> Option<Vec<String>> {
    let (first, rest) = text.split_once("..")?;
    let (last, step) = rest.split_once("..").unwrap_or((rest, "1"));
    let step = step.parse::<i32>().ok()?.unsigned_abs().max(1);
    let run = |from: i64, to: i64| {
        let steps = 0..=from.abs_diff(to).cast_signed() / i64::from(step);
        steps.map(move |index| from + index * i64::from(step) * (to - from).signum())
    };
    if let ([from], [to]) = (first.as_bytes(), last.as_bytes())
        && from.is_ascii_alphabetic()
        && to.is_ascii_alphabetic()
    {
        let letters = run((*from).into(), (*to).into()).filter_map(|code| u8::try_from(code).ok());
        return Some(letters.map(|code| char::from(code).to_string()).collect());
    }
    let (from, to) = (first.parse::<i32>().ok()?, last.parse::<i32>().ok()?);
    if u64::from(from.abs_diff(to) / step) >= MAX_SEQUENCE {
        return Some(vec![ANY_NUMBER.into()]);
    }
    let padded = [first, last]
        .iter()
        .any(|end| end.len() > 1 && end.trim_start_matches('-').starts_with('0'));
    let width = if padded { first.len().max(last.len()).min(32) } else { 0 };
    Some(run(from.into(), to.into()).map(|number| format!("{number:0width$}")).collect())
}
