//! A call's input, cut down to what its decision rests on.

use serde_json::{Map, Value};

use super::input::split_field;
use super::{Call, Row, patch};

impl Call<'_> {
    /// The input with only the fields that were read, and no file contents.
    pub fn essential_input(&self) -> Value {
        let mut kept = Map::new();
        for row in self.tool.tool.into_iter().chain(self.tool.chooser).map(|tool| &tool.row) {
            for field in row.fields() {
                let (key, _) = split_field(field);
                if let Some(json) = self.input.get(key) {
                    kept.insert(key.to_owned(), self.essence(row, field, json));
                }
            }
        }
        Value::Object(kept)
    }

    fn essence(&self, row: &Row, field: &str, json: &str) -> Value {
        let is_in = |fields: &str| fields.split_ascii_whitespace().any(|each| each == field);
        let text = |text: &str| match text {
            _ if is_in(&row.patch) => {
                patch::markers(text).map(|marker| marker.line).collect::<Vec<_>>().join("\n")
            }
            _ if is_in(&row.keys) && !text.is_empty() => "…".into(),
            _ => text.into(),
        };
        let item = |item: &Value| match split_field(field) {
            (_, Some(member)) => {
                serde_json::json!({ member: item.get(member).and_then(Value::as_str) })
            }
            _ => item.as_str().map(text).into(),
        };
        match (serde_json::from_str(json), self.bare_command) {
            (Ok(Value::String(_)), [line]) if is_in(&row.command) => (*line).into(),
            (Ok(Value::Array(_)), words @ [_, ..]) if is_in(&row.command) => words.into(),
            (Ok(Value::String(value)), _) if is_in(&row.patch) || is_in(&row.keys) => {
                text(&value).into()
            }
            (Ok(value @ Value::String(_)), _) => value,
            (Ok(Value::Array(items)), _) => items.iter().map(item).collect(),
            // All that mattered is that it is not text.
            _ => false.into(),
        }
    }
}
