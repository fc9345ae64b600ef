//! What starts with `$`, a backquote, `<(` or `>(`.

use std::mem;

use bumpalo::collections::String as ArenaString;
use callgate_model::text::is_name;

use super::quotes::Quoting;
use super::{COMMAND_STEPS, Parser, SYNTAX_ERROR, UNCLEAR_EXPANSION, UNCLOSED};
use crate::lexer::{CONTINUATION, Cursor, Token, class};
use crate::syntax::{Node, Opaque, Part, TypedWord};

/// Brackets in which blanks and operators are text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Enclosure {
    /// `${…}`.
    Parameter,
    /// `[…]`.
    Subscript,
    /// The inner parentheses of `((…))`.
    Arithmetic,
    /// `(…)` in a pattern.
    Group,
}

const NUMBER: Opaque<'static> =
    Opaque { inner: &[], sets: None, has_arithmetic: true, is_number: true, quoted: true };

impl<'a> Parser<'a> {
    /// Adds the expansion that starts here.
    pub(super) fn expansion(&mut self, quoting: Quoting) {
        let has_quotes = !matches!(quoting, Quoting::Double | Quoting::Heredoc);
        match self.cursor.rest() {
            [b'$', b'(' | b'{' | b'[', ..] | [b'`' | b'<' | b'>', ..] => {
                self.nested_expansion(quoting)
            }
            [b'$', b'\'', ..] if has_quotes => self.escaped_string(quoting),
            [b'$', b'"', ..] if has_quotes => {
                // It is a string in double quotes, which a locale could translate.
                self.only_in_bash();
                self.cursor.at += 1;
            }
            [_, after @ ..] if class::parameter_length(after) > 0 => self.variable(quoting),
            _ => self.lone_dollar(quoting),
        }
    }

    pub(super) fn lone_dollar(&mut self, quoting: Quoting) {
        self.cursor.at += 1;
        // In an expansion, bash can drop a quote or a backslash and then read `$(`.
        let may_join =
            quoting == Quoting::Enclosed && matches!(self.cursor.peek(), Some(b'"' | b'\\'));
        if may_join || self.cursor.starts_with(CONTINUATION) {
            self.refuse(UNCLEAR_EXPANSION);
        }
        self.add(Part::Quoted("$"));
    }

    /// `$name`.
    fn variable(&mut self, quoting: Quoting) {
        self.cursor.at += 1;
        let name = self.take(class::parameter_length(self.cursor.rest()));
        match self.cursor.rest() {
            [b'\\', b'\n', b' ' | b'\t', ..] => {}
            [b'\\', b'\n', ..] => self.refuse(UNCLEAR_EXPANSION),
            [b'(' | b'{' | b'[' | b'\'', ..] if name == "$" => self.refuse(UNCLEAR_EXPANSION),
            _ => {}
        }
        self.add(Part::Variable { name, quoted: quoting != Quoting::Split });
    }

    /// Adds an expansion that can hold others, and notes its offsets if it can run or assign.
    fn nested_expansion(&mut self, quoting: Quoting) {
        if !self.charge(COMMAND_STEPS) || !self.enter() {
            return;
        }
        let (start, expansions) = (self.cursor.at, self.expansions.mark());
        let quoted = quoting != Quoting::Split;
        let part = match self.cursor.rest() {
            [b'$', b'(', b'(', ..] => self.arithmetic_or_output(quoted),
            [b'$', b'(', ..] => Part::Output { of: self.substitution(), quoted },
            [b'$', b'{', ..] => self.parameter(quoted),
            [b'$', ..] => self.old_arithmetic(),
            [b'`', ..] => Part::Output { of: self.backquoted(quoting), quoted },
            _ => self.process(),
        };
        self.leave();
        if self.expansions.mark() > expansions || runs_or_assigns(&part) {
            self.expansions.truncate(expansions);
            self.expansions.push(start..self.cursor.at);
        }
        self.add(part);
    }

    /// The commands of `$(…)`, `<(…)` or `>(…)`.
    fn substitution(&mut self) -> &'a Node<'a> {
        self.cursor.at += 2;
        let outer = self.start_script(true);
        let list = self.list();
        match self.token() {
            Token::Close => self.cursor.at += 1,
            Token::End => self.refuse(UNCLOSED),
            _ => self.refuse(SYNTAX_ERROR),
        }
        self.end_script(outer);
        self.alloc(list)
    }

    fn process(&mut self) -> Part<'a> {
        self.only_in_bash();
        // Bash finds the end of `<((` by counting parentheses.
        if self.cursor.peek_at(2) == Some(b'(') {
            let (start, fed) = (self.cursor.at, self.cursor.peek() == Some(b'>'));
            let of = self.substitution();
            self.check_parentheses(start + 1);
            return Part::Process { of, fed };
        }
        Part::Process { fed: self.cursor.peek() == Some(b'>'), of: self.substitution() }
    }

    /// The commands that `inside` holds, as a substitution.
    fn script_in(&mut self, inside: Cursor<'a>) -> &'a Node<'a> {
        let outside = mem::replace(&mut self.cursor, inside);
        let outer = self.start_script(true);
        let node = self.whole_text();
        self.end_script(outer);
        self.cursor = outside;
        self.alloc(node)
    }

    fn backquoted(&mut self, quoting: Quoting) -> &'a Node<'a> {
        self.cursor.at += 1;
        let start = self.cursor.at;
        self.cursor.skip_to_unescaped(b'`');
        let (typed, mut inside) =
            (self.text_from(start), self.cursor.within(start, self.cursor.at));
        self.expect("`", UNCLOSED);
        if !self.charge_bytes(2 * typed.len()) {
            return &Node::NOTHING;
        }
        if typed.contains('\\') {
            inside = Cursor::new(self.unescape_backquoted(typed, quoting));
        }
        self.script_in(inside)
    }

    fn unescape_backquoted(&mut self, typed: &str, quoting: Quoting) -> &'a str {
        let mut text = ArenaString::with_capacity_in(typed.len(), self.scratch.arena);
        let mut characters = typed.chars();
        while let Some(character) = characters.next() {
            if character != '\\' {
                text.push(character);
                continue;
            }
            match (characters.next(), quoting) {
                (Some('\n'), _) => {}
                (Some(next @ ('$' | '`' | '\\')), _) | (Some(next @ '"'), Quoting::Double) => {
                    text.push(next);
                }
                (Some('"'), Quoting::Heredoc | Quoting::Enclosed) => {
                    // Shells differ on whether this backslash stays.
                    self.refuse(UNCLEAR_EXPANSION);
                    text.push('"');
                }
                (next, _) => {
                    text.push('\\');
                    text.extend(next);
                }
            }
        }
        text.into_bump_str()
    }

    /// `$((…))`, or a substitution that starts with a subshell, as in `$((a); b)`.
    fn arithmetic_or_output(&mut self, quoted: bool) -> Part<'a> {
        self.cursor.at += 2;
        let (start, rereads) = (self.cursor.at, self.rereads);
        let number = self.arithmetic();
        if self.cursor.eat(")") || !self.may_reread(rereads, self.cursor.at - start) {
            return number;
        }
        // Bash finds the end as it would for arithmetic, and only then reads commands.
        self.only_in_bash();
        if self.cursor.starts_with(CONTINUATION) {
            self.refuse(UNCLEAR_EXPANSION);
        }
        let (parts, rereads) = (self.parts.mark(), self.rereads);
        let is_closed = self.enclosed(Enclosure::Arithmetic);
        self.parts.truncate(parts);
        self.check_parentheses(start - 1);
        if !self.may_reread(rereads, self.cursor.at - start) {
            return number;
        }
        let inside = self.cursor.within(start, self.cursor.at - usize::from(is_closed));
        Part::Output { of: self.script_in(inside), quoted }
    }

    /// The inner parentheses of `((…))`.
    pub(super) fn arithmetic(&mut self) -> Part<'a> {
        let (start, parts) = (self.cursor.at, self.parts.mark());
        self.expect("(", SYNTAX_ERROR);
        self.enclosed(Enclosure::Arithmetic);
        self.check_parentheses(start);
        self.opaque(parts, NUMBER)
    }

    /// Refuses the pair of parentheses from `start` on, unless just counting them finds the same
    /// end. Bash counts where it does not parse, and a `case` or a comment can mislead it.
    fn check_parentheses(&mut self, start: usize) {
        self.charge_bytes(2 * (self.cursor.at - start));
        let mut counter = self.cursor.within(start, self.cursor.at);
        let mut open = 0_usize;
        while let Some(byte) = counter.peek() {
            match byte {
                b'(' => open += 1,
                b')' => open = open.saturating_sub(1),
                b'#' if matches!(counter.previous(), Some(b' ' | b'\t' | b'\n')) => break,
                _ => {}
            }
            counter.skip_quoted();
            if open == 0 {
                break;
            }
        }
        if open > 0 || counter.peek().is_some() {
            self.refuse(UNCLEAR_EXPANSION);
        }
    }

    /// `$[…]`.
    fn old_arithmetic(&mut self) -> Part<'a> {
        self.only_in_bash();
        self.cursor.at += 2;
        let (start, parts) = (self.cursor.at, self.parts.mark());
        self.enclosed(Enclosure::Subscript);
        // Bash does not pair these braces here, and expands those around a comma.
        let typed = self.text_from(start);
        if self.charge_bytes(typed.len()) && typed.contains('{') && typed.contains([',', '[']) {
            self.refuse(UNCLEAR_EXPANSION);
        }
        self.opaque(parts, NUMBER)
    }

    /// `${…}`.
    fn parameter(&mut self, quoted: bool) -> Part<'a> {
        self.cursor.at += 2;
        let (start, parts) = (self.cursor.at, self.parts.mark());
        // In `${$(a)}` the `$` starts a substitution, and is no name.
        let is_expansion = matches!(self.cursor.rest(), [b'$', b'(' | b'{' | b'[' | b'\'', ..]);
        let name =
            self.take(if is_expansion { 0 } else { class::parameter_length(self.cursor.rest()) });
        if !name.is_empty() && self.cursor.eat("}") {
            return Part::Variable { name, quoted };
        }
        self.cursor.eat(":-");
        let head = self.text_from(start);
        self.add(Part::Quoted(head));
        let is_closed = self.enclosed(Enclosure::Parameter);
        let text = self.text(start..self.cursor.at - usize::from(is_closed));
        self.operation(text, name, parts, quoted)
    }

    /// What the `text` in `${…}` does with the parameter that it starts with.
    fn operation(&mut self, text: &'a str, name: &'a str, parts: usize, quoted: bool) -> Part<'a> {
        self.charge_bytes(4 * text.len());
        let operator = text.strip_prefix(name).unwrap_or(text);
        if text.starts_with([' ', '\t', '\n', '|', '(']) || text.ends_with("@P") {
            self.refuse("an expansion in it runs text as commands");
        }
        let is_element = operator.starts_with('[');
        let is_open = is_element && !operator.contains(']');
        if is_open || text.contains(CONTINUATION) || (name == "!" && operator.contains('=')) {
            self.refuse(UNCLEAR_EXPANSION);
        }

        if let Some(typed) = operator.strip_prefix(":-")
            && (is_name(name) || name.parse::<u8>().is_ok())
            && !typed.contains(['\'', '"', '\\', '~', '(', '`'])
        {
            let otherwise = TypedWord { typed, parts: self.parts.finish(parts + 1) };
            self.parts.truncate(parts);
            return Part::Defaulted { name, otherwise: self.alloc(otherwise), quoted };
        }
        let assigns = operator.starts_with('=')
            || operator.starts_with(":=")
            || (is_element && (operator.contains("]=") || operator.contains("]:=")));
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
        self.opaque(parts, opaque)
    }

    /// Makes one part of those since the mark.
    pub(super) fn opaque(&mut self, parts: usize, opaque: Opaque<'a>) -> Part<'a> {
        let inner = self.parts.finish(parts);
        Part::Opaque(self.alloc(Opaque { inner, ..opaque }))
    }

    /// Adds a pair of brackets, and what they hold.
    pub(super) fn bracketed(&mut self, enclosure: Enclosure) {
        let open = self.take(1);
        self.add(Part::Quoted(open));
        if self.enclosed(enclosure) {
            let close = self.text_from(self.cursor.at - 1);
            self.add(Part::Quoted(close));
        }
    }

    /// Adds what follows an opening bracket. It passes the closing one, and says if there was one.
    pub(super) fn enclosed(&mut self, enclosure: Enclosure) -> bool {
        const ENDS: u8 =
            class::EXPANDS | class::SINGLE_QUOTE | class::DOUBLE_QUOTE | class::BRACKET;
        let (open, close) = match enclosure {
            // Bash does not count plain braces.
            Enclosure::Parameter => (None, b'}'),
            Enclosure::Subscript => (Some(b'['), b']'),
            Enclosure::Arithmetic | Enclosure::Group => (Some(b'('), b')'),
        };
        let mut depth = 0_usize;
        while let Some(byte) = self.cursor.peek() {
            let opens_process =
                enclosure != Enclosure::Arithmetic && self.cursor.peek_at(1) == Some(b'(');
            match byte {
                b'\\' if self.cursor.eat(CONTINUATION) => {}
                b'\\' => self.escaped_character(),
                b'\'' => self.enclosed_single_quoted(),
                b'"' => self.double_quoted(Quoting::Enclosed),
                b'$' | b'`' => self.expansion(Quoting::Enclosed),
                b'<' | b'>' if opens_process => self.expansion(Quoting::Enclosed),
                _ if byte == close && depth == 0 => {
                    self.cursor.at += 1;
                    return true;
                }
                _ => {
                    depth = depth + usize::from(Some(byte) == open) - usize::from(byte == close);
                    self.quoted_text(ENDS);
                }
            }
        }
        self.refuse(UNCLOSED);
        false
    }
}

/// Whether it can do so itself, whatever it holds.
fn runs_or_assigns(part: &Part<'_>) -> bool {
    match part {
        Part::Output { .. } | Part::Process { .. } => true,
        Part::Opaque(opaque) => opaque.has_arithmetic || opaque.sets.is_some(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use crate::parser::testing::{assert_held, assert_read};

    #[test]
    fn parameters() {
        assert_read(&[
            ("a $b.$12 \"${c}\" $", "[a ${b}.${1}2 \"${c} ‹$›]"),
            ("a ${b:-c $d} ${e:-}", "[a ${b or ‹c ›\"${d}} ${e or }]"),
            ("a ${b:=c} ${d[0]=e}", "[a opaque(‹b:=c› sets b) math(‹d[0]=e› sets d)]"),
            ("a ${b#{}c}", "[a opaque(‹b#{›)c}]"),
        ]);
        assert_held(&["a ${b", "a ${ b; }", "a ${b@P}", "a ${!b:=c}", "a $\\\n(b)", "a $b\\\nc"]);
    }

    #[test]
    fn substitutions() {
        assert_read(&[
            ("a $(b # )\n) x<(c) >(d)", "[a $[b] x<[c] >[d]]"),
            ("a $(case b in c) esac)", "[a ${test(‹b›); {if(test(‹c›): {}, {})}}]"),
            (r#"a "`b \"c\" \`d\``""#, "[a \"$[b ‹c› $[d]]]"),
        ]);
        assert_held(&["a $(b", "a $(b; fi)", "a `b", "a `b )`"]);
    }

    #[test]
    fn arithmetic_is_told_from_a_substitution_by_its_end() {
        assert_read(&[
            ("a $((b<(1))) $[c[1]]", "[a math(‹b<(1)›) math(‹c[1]›)]"),
            ("a $((b); (c))", "[a ${sub([b]); sub([c])}]"),
        ]);
        assert_held(&["a $((b", "a $(( $(case b in c) d;; esac) ))", "a $((b #))\n))"]);
    }
}
