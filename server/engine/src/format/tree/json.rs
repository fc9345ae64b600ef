//! JSON, with comments and trailing commas. The parser refuses more than 512 levels.

use callgate_model::Budget;
use jsonc_parser::ast::{self, ObjectPropName};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};

use super::{Mended, Node, Pair, Problem, Table, Value};
use crate::format::cost;

pub fn parse<'a>(mended: &'a Mended<'_>, budget: &Budget) -> Result<Node<'a>, Problem> {
    // The parser builds its whole tree in one call. One of these marks comes before each node.
    let marks = mended.text.bytes().filter(|byte| matches!(byte, b'[' | b'{' | b',' | b':'));
    budget.charge((1 + marks.count()) * cost::NODE + mended.text.len() * cost::BYTE)?;

    // JSON5's escapes would read `C:\Users` as `C:Users` without a word.
    let options = ParseOptions {
        allow_extended_string_escapes: false,
        allow_missing_commas: false,
        ..ParseOptions::default()
    };
    match jsonc_parser::parse_to_ast(&mended.text, &CollectOptions::default(), &options) {
        Ok(parsed) => Ok(match parsed.value {
            Some(root) => node(root, mended),
            None => Node { at: 0, value: Value::Null },
        }),
        Err(error) => Err(Problem::error(format!("invalid JSON: {}", error.kind()))
            .at(mended.offset_in_file(error.range().start))),
    }
}

fn node<'a>(json: ast::Value<'a>, mended: &Mended<'_>) -> Node<'a> {
    let at = mended.offset_in_file(json.start());
    let value = match json {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::StringLit(string) => Value::Text(string.value),
        ast::Value::NumberLit(number) => Value::Literal(number.value.into()),
        ast::Value::BooleanLit(boolean) => Value::Literal(boolean.value.to_string().into()),
        ast::Value::Array(array) => {
            Value::List(array.elements.into_iter().map(|item| node(item, mended)).collect())
        }
        ast::Value::Object(object) => {
            let pairs = object.properties.into_iter().map(|property| pair(property, mended));
            Value::Table(Table::new(pairs.collect()))
        }
    };
    Node { at, value }
}

fn pair<'a>(property: ast::ObjectProp<'a>, mended: &Mended<'_>) -> Pair<'a> {
    let at = mended.offset_in_file(property.name.start());
    let key = match property.name {
        ObjectPropName::String(string) => string.value,
        ObjectPropName::Word(word) => word.value.into(),
    };
    Pair { key, at, node: node(property.value, mended) }
}
