//! `${…}`.

use callgate_model::text::is_name;

use super::enclosure::Enclosure;
use super::{Parser, UNCLEAR_EXPANSION};
use crate::lexer::{CONTINUATION, class};
use crate::syntax::{Opaque, Part, TypedWord};

impl<'a> Parser<'a> {
    pub(super) fn parameter(&mut self, quoted: bool) -> Part<'a> {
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
        self.check_parameter(text, quoted);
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
}
