//! Brace expansion. Bash does it to a word's text, so each result is parsed afresh.

use std::mem;

use callgate_model::braces::{Braces, Texts};

use super::word::WordKind;
use super::{Parser, UNCLEAR_WORD};
use crate::lexer::Cursor;
use crate::syntax::TypedWord;

/// The most opening braces in a word that is expanded. Each is matched by a search of its own.
const MAX_GROUPS: usize = 64;
const MAX_SEQUENCE: u64 = 256;
/// Arithmetic is never worked out, so this stands for any number.
const ANY_NUMBER: &str = "$((0))";

const TOO_MANY: &str = "its braces stand for too many words";

impl<'a> Parser<'a> {
    /// Whether the word could stand for anything but itself, by its unquoted braces and commas.
    pub(super) fn may_expand(&mut self, typed: &str, marks: &[usize]) -> bool {
        let has = |mark: u8| marks.iter().any(|&at| typed.as_bytes().get(at) == Some(&mark));
        marks.len() > 1
            && self.charge_bytes(2 * typed.len())
            && has(b'}')
            && (has(b',') || typed.contains(".."))
    }

    /// Adds the words that braces stand for. It is false if the word is to be kept as it was read.
    #[cold]
    pub(super) fn expand_braces(
        &mut self,
        typed: &'a str,
        marks: &[usize],
        rereads: usize,
    ) -> bool {
        if !self.may_expand(typed, marks) {
            return false;
        }
        let Some(texts) = self.brace_texts(typed, marks) else { return false };
        if texts.iter().eq([typed]) || !self.may_reread(rereads, typed.len()) || !self.enter() {
            return false;
        }
        self.only_in_bash();
        let mut typed = typed;
        for text in texts.iter().filter(|text| !text.is_empty()) {
            if !self.charge_bytes(2 * text.len()) {
                break;
            }
            let word = self.word_in(self.scratch.arena.alloc_str(text));
            self.words.push(TypedWord { typed: mem::take(&mut typed), ..word });
        }
        self.leave();
        true
    }

    fn brace_texts(&mut self, typed: &str, marks: &[usize]) -> Option<Texts> {
        let groups = marks.iter().filter(|&&at| typed.as_bytes().get(at) == Some(&b'{')).count();
        if groups > MAX_GROUPS {
            self.refuse(TOO_MANY);
            return None;
        }
        if !self.charge(groups * typed.len()) {
            return None;
        }
        if is_unclear(typed, marks) {
            self.refuse("its braces can be paired in more than one way");
        }
        let braces = Braces { text: typed, marks, lone: sequence, budget: self.scratch.budget };
        let texts = braces.expand().ok();
        if texts.is_none() {
            self.refuse(TOO_MANY);
        }
        texts
    }

    /// All of `text` as one word, in which braces are text.
    fn word_in(&mut self, text: &'a str) -> TypedWord<'a> {
        let outside = mem::replace(&mut self.cursor, Cursor::new(text));
        let parts = self.parts.mark();
        self.word_parts(WordKind::Argument);
        if self.cursor.peek().is_some() {
            self.refuse(UNCLEAR_WORD);
        }
        let word = self.finish_word(0, parts);
        self.cursor = outside;
        word
    }
}

/// Whether bash may expand these braces in another way than [`Braces`] does.
fn is_unclear(text: &str, marks: &[usize]) -> bool {
    // Where each open group starts, and whether it has a comma of its own.
    let mut open: Vec<(usize, bool)> = Vec::new();
    let (mut has_outer_comma, has_dots) = (false, text.contains(".."));
    for &at in marks {
        let Some((before, after)) = text.split_at_checked(at) else { return true };
        // `{$,}'a'` puts together what was not read as an expansion.
        if before.ends_with('$') {
            return true;
        }
        if after.starts_with('{') {
            open.push((at, false));
        } else if after.starts_with(',') {
            *open.last_mut().map_or(&mut has_outer_comma, |(_, has_comma)| has_comma) = true;
        } else if let Some((start, has_comma)) = open.pop() {
            // `{..{a,b}}` loses its outer braces.
            let inside = before.get(start..).unwrap_or(before);
            if !has_comma && inside.contains("..") && inside.contains(',') {
                return true;
            }
        } else if has_outer_comma || has_dots {
            // `{a},b}` is `a}` and `b`.
            return true;
        }
    }
    // Here, unlike anywhere else, bash counts the plain braces in `${…}`.
    let in_parameter = |rest: &str| rest.split('}').next().is_some_and(|it| it.contains('{'));
    text.split("${").skip(1).any(in_parameter)
}

/// The words of `{1..5}`, `{01..10..2}` or `{a..e}`.
fn sequence(text: &str) -> Option<Vec<String>> {
    let (first, rest) = text.split_once("..")?;
    let (last, step) = rest.split_once("..").unwrap_or((rest, "1"));
    let step = step.parse::<i64>().ok()?.unsigned_abs().max(1);
    if let ([from], [to]) = (first.as_bytes(), last.as_bytes())
        && from.is_ascii_alphabetic()
        && to.is_ascii_alphabetic()
    {
        let codes = steps((*from).into(), (*to).into(), step);
        let letters = codes.filter_map(|code| u8::try_from(code).ok());
        return Some(letters.map(|code| char::from(code).to_string()).collect());
    }
    let (from, to) = (first.parse::<i64>().ok()?, last.parse::<i64>().ok()?);
    let is_padded = |end: &str| end.len() > 1 && end.trim_start_matches('-').starts_with('0');
    let width = if is_padded(first) || is_padded(last) { first.len().max(last.len()) } else { 0 };
    if from.abs_diff(to) / step >= MAX_SEQUENCE || width > 32 {
        return Some(vec![ANY_NUMBER.into()]);
    }
    Some(steps(from, to, step).map(|number| format!("{number:0width$}")).collect())
}

/// The numbers from one end towards the other, up or down.
fn steps(from: i64, to: i64, step: u64) -> impl Iterator<Item = i128> {
    let direction = if to < from { -1 } else { 1 };
    let count = from.abs_diff(to) / step;
    (0..=count).map(move |index| i128::from(from) + direction * i128::from(index * step))
}

#[cfg(test)]
mod tests {
    use crate::parser::testing::{assert_held, assert_read};

    #[test]
    fn braces_stand_for_several_words() {
        assert_read(&[
            ("a b{c,{d,'e,'}} {,}", "[a bc bd b‹e,›]"),
            ("a {08..12..2} {c..a}", "[a 08 10 12 c b a]"),
            ("a $b{c,d}", "[a ${bc} ${bd}]"),
            ("a {} {b} @{1}..c {d,e", "[a {} {b} @{1}..c {d,e]"),
            ("a {1..9999999999}", "[a math(‹0›)]"),
        ]);
    }

    #[test]
    fn braces_that_bash_pairs_in_its_own_way_are_held() {
        assert_held(&["a {b},c}", "a {..{/,/}b}", "a {$,}'b'", "a ${b#{}{c,d}"]);
        assert_held(&[&"{a,b}".repeat(11), "a {b,c}$(d {e,f})"]);
    }
}
