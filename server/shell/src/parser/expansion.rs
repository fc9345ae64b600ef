//! What starts with `$`, a backquote, `<(` or `>(`.

use std::mem;

use bumpalo::collections::String as ArenaString;

use super::quotes::Quoting;
use super::{COMMAND_STEPS, Parser, SYNTAX_ERROR, UNCLEAR_EXPANSION, UNCLOSED};
use crate::lexer::{CONTINUATION, Cursor, Token, class};
use crate::syntax::{Node, Part};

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
                self.add_for_zsh(&Part::Quoted("$"));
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
        self.check_after_dollar();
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
        self.check_after_variable(name);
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
        let (miscounts, fed) = (self.miscounts, self.cursor.peek() == Some(b'>'));
        // Bash finds the end of `<((` by counting parentheses.
        let is_counted = self.cursor.peek_at(2) == Some(b'(');
        let of = self.substitution();
        if is_counted {
            self.check_count(miscounts);
        }
        Part::Process { of, fed }
    }

    /// The commands that `inside` holds, as a substitution.
    pub(super) fn script_in(&mut self, inside: Cursor<'a>) -> &'a Node<'a> {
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
            self.miscounts += 1;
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
    fn substitutions() {
        assert_read(&[
            ("a $(b # )\n) x<(c) >(d)", "[a $[b] x<[c] >[d]]"),
            ("a $(case b in c) esac)", "[a ${test(‹b›); {if(test(‹c›): {}, {})}}]"),
            (r#"a "`b \"c\" \`d\``""#, "[a \"$[b ‹c› $[d]]]"),
        ]);
        assert_held(&["a $(b", "a $(b; fi)", "a `b", "a `b )`"]);
    }
}
