//! Assignments, and the arrays in them.

use super::enclosure::Enclosure;
use super::word::WordKind;
use super::{Parser, SYNTAX_ERROR, UNCLEAR_HEREDOC, UNCLEAR_WORD};
use crate::lexer::{Token, class};
use crate::syntax::{Opaque, Part, TypedAssignment, TypedWord};

impl<'a> Parser<'a> {
    /// An assignment, which starts with a name of this length. Bash reads an array in it as one word
    /// only where it `leads`, with no redirect before it.
    pub(super) fn assignment(&mut self, name_length: usize, leads: bool) -> TypedAssignment<'a> {
        self.assignment_of(WordKind::Value, name_length, leads)
    }

    /// Adds an assignment that is an operand of `export` or its like, as one word.
    pub(super) fn declared(&mut self, name_length: usize, leads: bool) {
        let start = self.cursor.at;
        let assignment = self.assignment_of(WordKind::Declared, name_length, leads);
        let parts = self.parts.mark();
        self.add(Part::Quoted(assignment.name));
        self.add(Part::Quoted(if assignment.append { "+=" } else { "=" }));
        for part in assignment.value.parts {
            self.add(*part);
        }
        let word = self.finish_word(start, parts);
        self.words.push(word);
    }

    fn assignment_of(&mut self, kind: WordKind, length: usize, leads: bool) -> TypedAssignment<'a> {
        let (start, parts) = (self.cursor.at, self.parts.mark());
        let name = self.take(length);
        let has_subscript = self.cursor.peek() == Some(b'[');
        if has_subscript {
            self.add(Part::Quoted(name));
            self.subscript(leads && kind == WordKind::Value);
        }
        let append = self.cursor.eat("+");
        if append {
            self.only_in_bash();
        }
        self.expect("=", UNCLEAR_WORD);

        let value_start = self.cursor.at;
        let is_array = self.cursor.peek() == Some(b'(');
        self.check_assignment(name, is_array || has_subscript);
        if is_array {
            self.elements(name, leads);
        } else {
            self.unsplit_parts(kind);
        }
        if is_array || has_subscript {
            self.hide_array(start, parts);
        }
        TypedAssignment { name, value: self.finish_word(value_start, parts), append }
    }

    /// Arrays are not followed: this makes one unknown part of those since the mark.
    fn hide_array(&mut self, start: usize, parts: usize) {
        self.only_in_bash();
        let typed = self.text_from(start);
        self.charge_bytes(typed.len());
        let has_arithmetic = typed.contains('[') || typed.contains("$'");
        let array =
            self.opaque(parts, Opaque { has_arithmetic, quoted: true, ..Opaque::default() });
        self.add(array);
    }

    /// `[…]`. Unless it `is_paired`, bash ends the word at a blank or an operator in it.
    fn subscript(&mut self, is_paired: bool) {
        let start = self.cursor.at;
        self.bracketed(Enclosure::Subscript);
        let typed = self.text_from(start);
        self.charge_bytes(typed.len());
        if !is_paired && typed.bytes().any(|byte| class::is(byte, class::ENDS_WORD)) {
            self.refuse(UNCLEAR_WORD);
        }
    }

    /// Adds the parts of `(a b [5]=c)`.
    fn elements(&mut self, name: &'a str, leads: bool) {
        self.cursor.at += 1;
        let (start, has_bodies) = (self.cursor.at, self.script.bodies.is_some());
        while self.token_after_newlines() == Token::Word {
            if self.cursor.peek() == Some(b'[') {
                self.keyed_element(name);
            } else {
                let words = self.words.mark();
                self.word();
                for word in self.words.finish(words) {
                    self.add_word_as_parts(word);
                }
            }
            self.add(Part::Quoted(" "));
        }
        self.expect(")", SYNTAX_ERROR);
        if has_bodies && self.text_from(start).contains('\n') {
            self.stop(UNCLEAR_HEREDOC);
        }
        if !leads || !self.cursor.ends_word_at(0) {
            self.refuse(UNCLEAR_WORD);
        }
    }

    /// `[key]=value`. Bash expands the key twice, as it does a `name[key]` that arithmetic is given.
    fn keyed_element(&mut self, name: &'a str) {
        self.add(Part::Quoted(name));
        let (start, key) = (self.cursor.at, self.parts.mark());
        self.subscript(true);
        self.charge_bytes(self.cursor.at - start);
        if self.parts.since(key).iter().any(has_live_text) {
            self.refuse("the key of an array in it would be expanded twice");
        }
        self.unsplit_parts(WordKind::Declared);
    }

    fn add_word_as_parts(&mut self, word: &TypedWord<'a>) {
        if word.parts.is_empty() {
            self.add(Part::Quoted(word.typed));
        }
        for part in word.parts {
            self.add(*part);
        }
    }
}

/// Whether the part has text that would start an expansion if it were read again.
fn has_live_text(part: &Part<'_>) -> bool {
    match part {
        Part::Quoted(text) => text.contains(['$', '`']),
        Part::Defaulted { otherwise, .. } => otherwise.parts.iter().any(has_live_text),
        Part::Opaque(opaque) => opaque.inner.iter().any(has_live_text),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use crate::parser::testing::{assert_held, assert_read};

    #[test]
    fn a_value_is_not_split() {
        assert_read(&[
            ("a=$b*{c,d}", "[a:=\"${b}‹*{c,d}›]"),
            ("a=~/b:~/c", "[a:=\"${HOME}‹/b:›\"${HOME}‹/c›]"),
            ("export a=$b $c", "[export ‹a=›\"${b} ${c}]"),
            ("echo export a=$b", "[echo export a=${b}]"),
        ]);
        assert_held(&["export a={b,c}"]);
    }

    #[test]
    fn an_array_is_unknown_but_its_commands_are_seen() {
        assert_read(&[
            ("a=(b # c\n $(d))", "[a:=opaque(‹b ›$[d]‹ ›)]"),
            ("a[i + $(b)]=c", "[a:=math(‹a[i + ›\"$[b]‹]c›)]"),
            ("local a=(b)", "[local ‹a=›opaque(‹b ›)]"),
        ]);
        assert_held(&[
            "a=(b; c)",
            "a=(b)c",
            r"a=([\$(b)]=c)",
            "a[1",
            "declare a[; b; ]=1",
            "a=1 >x b[; c; ]=1",
        ]);
    }
}
