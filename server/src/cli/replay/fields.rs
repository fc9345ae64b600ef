//! What an audit entry holds of the fields that `callgate/1` rules read.

use callgate_engine::Judgement;
use serde_json::{Map, Value, json};

/// What keeps an entry from being decided as its call would have been.
pub enum Lack {
    /// Its tool had no row when it was logged.
    Input,
    /// A field that was not logged.
    Missing(String),
    /// A field that is masked, or left out for its size.
    Altered(String),
}

/// The input and the principal of an audit entry, and how far they are those of its call.
pub struct LoggedFields {
    /// The entry's `subject` and `arguments` together.
    input: Map<String, Value>,
    /// The fields that are here if the call had them.
    recorded: Vec<String>,
    /// The values among them that are masked or left out, in lower case.
    altered: Vec<String>,
    /// The members that only `arguments` has.
    beyond_subject: Vec<String>,
}

impl LoggedFields {
    pub fn new(
        subject: Map<String, Value>,
        arguments: Map<String, Value>,
        mut recorded: Vec<String>,
        altered: Vec<String>,
    ) -> Self {
        recorded.push("principal.id".into());
        let altered = altered.iter().map(|name| name.to_lowercase()).collect();
        let beyond_subject = arguments.keys().filter(|key| !subject.contains_key(*key));
        let beyond_subject = beyond_subject.cloned().collect();
        let mut this = Self { input: arguments, recorded, altered, beyond_subject };
        for (key, essential) in subject {
            this.add_essential(key, essential);
        }
        this
    }

    pub fn input_json(&self) -> String {
        json!(self.input).to_string()
    }

    pub fn has_altered(&self) -> bool {
        !self.altered.is_empty()
    }

    /// The first field that a judgement of the logged call rests on, and that is not as it was sent.
    pub fn lack_in(&self, call: &Judgement<'_>) -> Option<Lack> {
        let mut read = call.rule_fields().names;
        // A row of the new policy may read more than the subject has.
        let essential = call.essential_input().value;
        for key in self.beyond_subject.iter().filter(|key| essential.get(key).is_some()) {
            read.push(format!("input.{key}"));
        }
        let field = read.into_iter().find(|field| !self.is_exact(field))?;
        Some(if self.is_altered(&field) { Lack::Altered(field) } else { Lack::Missing(field) })
    }

    /// Adds a member of the subject, which has what the call's actions are read from.
    fn add_essential(&mut self, key: String, essential: Value) {
        let name = format!("input.{key}");
        let Some(mut logged) = self.input.remove(&key) else {
            // A subject has text whole, unless file contents were cut from it.
            let is_whole = |text: &str| !["<<", "***", "…"].iter().any(|it| text.contains(it));
            if essential.as_str().is_some_and(is_whole) {
                self.recorded.push(name);
            }
            self.input.insert(key, essential);
            return;
        };
        if !self.is_exact(&name) && !self.merge(&mut logged, essential.clone(), &name) {
            self.altered.push(name.to_lowercase());
            logged = essential;
        }
        self.input.insert(key, logged);
    }

    /// Joins two cuts of the field `name`. False if their lists have other items, so that it cannot.
    fn merge(&self, logged: &mut Value, essential: Value, name: &str) -> bool {
        match (logged, essential) {
            (Value::Object(members), Value::Object(others)) => {
                others.into_iter().all(|(key, other)| {
                    let name = format!("{name}.{key}");
                    self.merge(members.entry(key).or_insert(Value::Null), other, &name)
                })
            }
            (Value::Array(items), Value::Array(others)) => {
                items.len() == others.len()
                    && items
                        .iter_mut()
                        .zip(others)
                        .all(|(item, other)| self.merge(item, other, name))
            }
            (logged, essential) => {
                if !self.is_exact(name) {
                    *logged = essential;
                }
                true
            }
        }
    }

    /// Whether a field is here as it was sent, or is missing as it was.
    pub fn is_exact(&self, field: &str) -> bool {
        self.recorded.iter().any(|name| is_within(field, name)) && !self.is_altered(field)
    }

    /// Whether some of a field is masked or left out. Rules read a key in any letter case.
    fn is_altered(&self, field: &str) -> bool {
        let field = field.to_lowercase();
        self.altered.iter().any(|name| is_within(&field, name) || is_within(name, &field))
    }
}

fn is_within(field: &str, outer: &str) -> bool {
    field.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
