//! Edits to JSON with comments that leave every other byte alone. `remove` undoes `append` exactly.
//!
//! The parser gives the places. Its own editor is not used, since it lays out again any list of
//! one line that it adds to.

use std::ops::Range;

use anyhow::anyhow;
use jsonc_parser::ast::{Array, Object, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions};
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};

/// JSON, with comments and trailing commas.
pub const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// The text's value, or `None` if it has only space and comments.
pub fn parse(text: &str) -> anyhow::Result<Option<Value<'_>>> {
    match jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &SYNTAX) {
        Ok(parsed) => Ok(parsed.value),
        Err(error) => Err(anyhow!("it is not valid JSON: {error}")),
    }
}

/// The byte order mark, if there is one, and the rest.
pub fn split_bom(text: &str) -> (&str, &str) {
    text.strip_prefix('\u{feff}').map_or(("", text), |rest| ("\u{feff}", rest))
}

pub fn place(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

/// Where an object or an array is in the text, and each of its properties or elements.
#[derive(Clone)]
pub struct List {
    pub place: Range<usize>,
    items: Vec<Range<usize>>,
}

impl List {
    pub fn of_object(object: &Object) -> Self {
        Self { place: place(object), items: object.properties.iter().map(place).collect() }
    }

    pub fn of_array(array: &Array) -> Self {
        Self { place: place(array), items: array.elements.iter().map(place).collect() }
    }

    pub fn index_of(&self, item: &Range<usize>) -> Option<usize> {
        self.items.iter().position(|other| other == item)
    }

    /// Whether it has one item, and no comment.
    pub fn has_only_one_item(&self, text: &str) -> bool {
        let [item] = self.items.as_slice() else { return false };
        let around = [&text[self.place.start + 1..item.start], &text[item.end..self.place.end - 1]];
        around.iter().all(|part| matches!(part.trim(), "" | ","))
    }

    /// Whether it was there, empty, before `append` gave it an item. Only then does `append` put
    /// an item right against the bracket.
    pub fn was_empty(&self) -> bool {
        self.items.first().is_some_and(|item| item.start == self.place.start + 1)
    }

    /// The text with one more element or, given a name, one more property.
    pub fn append(
        &self,
        text: &str,
        name: Option<&str>,
        value: &impl Serialize,
    ) -> anyhow::Result<String> {
        let close = self.place.end - 1;
        // After any comment, which stays with what it is about.
        let end = text[..close].trim_end().len();
        let (gap, indent) = if end == self.place.start + 1 {
            (String::new(), indent_at(text, end).to_owned())
        } else if text[end..close].contains(['\n', '\r']) {
            let indent = format!("{}{}", indent_at(text, close), indent_unit(text));
            (format!("{}{indent}", newline(text)), indent)
        } else {
            (" ".into(), indent_at(text, end).to_owned())
        };
        let label = name.map_or(String::new(), |name| format!("\"{name}\": "));
        let item = format!("{gap}{label}{}", render(text, &indent, value)?);

        let mut edited = text.to_owned();
        edited.insert_str(end, &item);
        if let Some(last) = self.items.last() {
            let has_trailing_comma = comma_after(text, last.end).is_some();
            edited.insert(if has_trailing_comma { end + item.len() } else { last.end }, ',');
        }
        Ok(edited)
    }

    /// The text without the item at `item`.
    pub fn remove(&self, text: &str, item: Range<usize>) -> String {
        let mut edited = text.to_owned();
        let own_comma = comma_after(text, item.end);
        if let Some(comma) = own_comma {
            edited.remove(comma);
        }

        let gap = text[..item.start].trim_end().len();
        let starts_line = text[gap..item.start].contains(['\n', '\r']);
        let rest_of_line = edited[item.end..].split(['\n', '\r']).next();
        let ends_line = rest_of_line.is_none_or(|rest| rest.trim().is_empty());
        // The line above may end in a comment, which would swallow the rest of this one.
        let start = if starts_line && !ends_line { item.start } else { gap };
        edited.replace_range(start..item.end, "");

        let previous = self.items.iter().rfind(|other| other.end <= item.start);
        if own_comma.is_none()
            && let Some(comma) = previous.and_then(|previous| comma_after(text, previous.end))
        {
            edited.remove(comma);
        }
        edited
    }
}

/// The text with another value at `old`.
pub fn replace(text: &str, old: Range<usize>, new: &impl Serialize) -> anyhow::Result<String> {
    let new = render(text, indent_at(text, old.start), new)?;
    Ok([&text[..old.start], &new, &text[old.end..]].concat())
}

/// A value in the style of `text`, to start on a line that has this indent.
pub fn render(text: &str, indent: &str, value: &impl Serialize) -> anyhow::Result<String> {
    let mut json = Vec::new();
    let formatter = PrettyFormatter::with_indent(indent_unit(text).as_bytes());
    value.serialize(&mut Serializer::with_formatter(&mut json, formatter))?;
    Ok(String::from_utf8(json)?.replace('\n', &format!("{}{indent}", newline(text))))
}

pub fn newline(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// The indent of the first property that has one.
fn indent_unit(text: &str) -> &str {
    let property = text.lines().find(|line| line.starts_with([' ', '\t']) && line.contains("\":"));
    property.map_or("  ", indent_of)
}

fn indent_at(text: &str, offset: usize) -> &str {
    let line_start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    indent_of(&text[line_start..])
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Where the comma is that follows `offset`, with nothing but space and comments between.
fn comma_after(text: &str, offset: usize) -> Option<usize> {
    let mut scanner = Scanner::new(&text[offset..], &ScannerOptions::default());
    loop {
        match scanner.scan().ok()?? {
            Token::CommentLine(_) | Token::CommentBlock(_) => {}
            Token::Comma => return Some(offset + scanner.token_start()),
            _ => return None,
        }
    }
}
