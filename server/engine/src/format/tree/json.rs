//! JSON, with comments and trailing commas.

use jsonc_parser::ast::{self, ObjectPropName};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};

use super::{Entry, Fault, Node, Value};

pub fn parse(text: &str) -> Result<Node<'_>, Fault> {
    // JSON5's escapes would read `C:\Users` as `C:Users` without a word.
    let options = ParseOptions {
        allow_extended_string_escapes: false,
        allow_missing_commas: false,
        ..ParseOptions::default()
    };
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options).map_err(
        |error| Fault::error(format!("invalid JSON: {}", error.kind())).at(error.range().start),
    )?;
    Ok(parsed.value.map_or(Node { at: 0, value: Value::Null }, node))
}

fn node(json: ast::Value<'_>) -> Node<'_> {
    let at = json.start();
    let value = match json {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::StringLit(string) => Value::Text(string.value),
        ast::Value::NumberLit(number) => Value::Literal(number.value.into()),
        ast::Value::BooleanLit(boolean) => Value::Literal(boolean.value.to_string().into()),
        ast::Value::Array(array) => Value::List(array.elements.into_iter().map(node).collect()),
        ast::Value::Object(map) => Value::Map(map.properties.into_iter().map(entry).collect()),
    };
    Node { at, value }
}

fn entry(property: ast::ObjectProp<'_>) -> Entry<'_> {
    let at = property.name.start();
    let key = match property.name {
        ObjectPropName::String(string) => string.value,
        ObjectPropName::Word(word) => word.value.into(),
    };
    Entry { key, at, node: node(property.value) }
}
