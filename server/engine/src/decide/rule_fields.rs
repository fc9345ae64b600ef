//! The fields of a call that `callgate/1` rules read, so that the call can be decided again.

use std::collections::BTreeSet;

use callgate_model::{Arena, Scratch, Subject};
use serde_json::{Map, Value};

use super::Judgement;
use crate::call::{Json, Members};
use crate::condition::Field;
use crate::evaluator::after_key;
use crate::policy::Askers;

/// The tools whose rules another tool's commands, files and fetches answer to.
const ACTING_TOOLS: [&str; 4] = ["bash", "read_file", "write_file", "web_fetch"];
/// What it costs to copy a value, or to compare a key with a path, besides its bytes.
const VALUE_STEPS: usize = 64;
const KEY_STEPS: usize = 16;

/// Some fields of a call's input and principal, with their values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RuleFields {
    /// Their names, such as `input.amount`. One that has no value here had none in the call.
    pub names: Vec<String>,
    /// The input, cut down to them.
    pub input: Map<String, Value>,
    /// The principal's `roles` and `attributes`, cut down to them.
    pub principal: Map<String, Value>,
    /// The names of the values that are not exactly as they were sent.
    pub altered: BTreeSet<String>,
}

impl RuleFields {
    /// What stands for a value that is left out.
    pub const LEFT_OUT: &str = "…";
}

impl<'a> Judgement<'a> {
    /// The fields that the rules about this call read, shadow rules included.
    pub fn rule_fields(&self) -> RuleFields {
        let read = self.fields_read();
        let mut fields = RuleFields::default();
        let (mut paths, mut attributes) = (Vec::new(), Map::new());
        for field in read {
            match (field, self.request.principal) {
                (Field::Input(path), _) => paths.push(&**path),
                (_, None) => continue,
                (Field::Roles, Some(principal)) => {
                    fields.principal.insert("roles".into(), principal.roles.clone().into());
                }
                (Field::Attribute(name), Some(principal)) => {
                    let found = principal.attributes.get_key_value(&**name);
                    attributes.extend(found.map(|(name, value)| (name.clone(), (&**value).into())));
                }
                _ => {}
            }
            fields.names.push(field.to_string());
        }
        if !attributes.is_empty() {
            fields.principal.insert("attributes".into(), attributes.into());
        }
        if !paths.is_empty() {
            self.copy_input(&paths, &mut fields);
        }
        fields
    }

    /// All that any rule could read: the whole input and the whole principal.
    pub fn all_fields(&self) -> RuleFields {
        let mut fields = RuleFields { names: vec!["input".into()], ..RuleFields::default() };
        if let Some(principal) = self.request.principal {
            fields.names.push("principal".into());
            let attributes = principal.attributes.clone().into_iter().collect();
            fields.principal.insert("roles".into(), principal.roles.clone().into());
            fields.principal.insert("attributes".into(), attributes);
        }
        self.copy_input(&[WHOLE], &mut fields);
        fields
    }

    fn fields_read(&self) -> BTreeSet<&'a Field> {
        let mut read = BTreeSet::new();
        for (depth, layer) in self.policy.layers().iter().enumerate() {
            if !layer.has_conditional_rules() {
                continue;
            }
            let (called, budget) = (self.tool, self.budget.beside());
            let others = Vec::from_iter(self.acting_tools().iter().map(|it| self.policy.tool(it)));
            for acting in others.iter().chain([called]).map(Some) {
                let askers = Askers { called, acting, bash: None, depth, enforces_shadows: true };
                for conditions in layer.reading_request(askers, &budget) {
                    read.extend(conditions.fields().filter(|field| field.is_sent()));
                }
            }
            self.budget.account_for(&budget);
        }
        read
    }

    fn acting_tools(&self) -> &'static [&'static str] {
        let mut subjects = self.actions.iter().map(|each| each.action.subject);
        let only_uses_tool = subjects.all(|it| matches!(it, Subject::Tool | Subject::Arguments(_)));
        if only_uses_tool { &[] } else { &ACTING_TOOLS }
    }

    fn copy_input(&self, paths: &[&str], fields: &mut RuleFields) {
        self.budget.next_share();
        let scratch = Scratch { arena: &Arena::new(), budget: self.budget };
        let mut copier = Copier { scratch, altered: &mut fields.altered };
        if let Some(members) = self.input.members {
            fields.input = copier.members(members, "input", paths);
        }
        if self.input.members.is_none() || self.budget.is_empty() {
            fields.altered.insert("input".into());
        }
    }
}

/// What is left of a path that has been followed to its end.
const WHOLE: &str = "";

struct Copier<'s> {
    scratch: Scratch<'s>,
    altered: &'s mut BTreeSet<String>,
}

impl<'s> Copier<'s> {
    /// The members that `paths` lead to or through, of the object that is the field `name`.
    fn members(&mut self, members: Members<'s>, name: &str, paths: &[&str]) -> Map<String, Value> {
        let mut kept = Map::new();
        for (key, json) in members {
            if self.scratch.charge((KEY_STEPS + key.len()) * paths.len() + name.len()).is_err() {
                break;
            }
            let paths_within = Vec::from_iter(paths.iter().filter_map(|path| within(path, key)));
            if paths_within.is_empty() {
                continue;
            }
            let name = format!("{name}.{key}");
            let value = self.value(*json, &name, &paths_within);
            if kept.insert((*key).into(), value).is_some() {
                self.altered.insert(name);
            }
        }
        kept
    }

    fn value(&mut self, json: Json<'s>, name: &str, paths: &[&str]) -> Value {
        if let Some(items) = json.items(self.scratch) {
            return items.iter().map(|item| self.value(*item, name, paths)).collect();
        }
        if let Some(members) = json.members(self.scratch) {
            return self.members(members, name, paths).into();
        }
        let (Json::String(text) | Json::Raw(text)) = json;
        if json.is_null() {
            return Value::Null;
        }
        // To a path that goes on, all that is not an object is alike.
        if !paths.contains(&WHOLE) || self.scratch.charge(VALUE_STEPS + text.len()).is_err() {
            return RuleFields::LEFT_OUT.into();
        }
        match (json, json.number()) {
            (Json::String(_), _) => text.into(),
            (Json::Raw("true" | "false"), _) => Value::Bool(text == "true"),
            (_, Some(number)) => number.into(),
            // Text that is not Unicode, or a number with more digits than a JSON reader keeps.
            (Json::Raw(_), None) => {
                self.note_altered(name);
                let is_number = !text.starts_with(['"', '[', '{']);
                if is_number { text.into() } else { RuleFields::LEFT_OUT.into() }
            }
        }
    }

    fn note_altered(&mut self, name: &str) {
        if self.scratch.charge(VALUE_STEPS + name.len()).is_ok() {
            self.altered.insert(name.into());
        }
    }
}

/// What is left of a path within the member `key`, if it leads there.
fn within<'p>(path: &'p str, key: &str) -> Option<&'p str> {
    if path == WHOLE {
        return Some(WHOLE);
    }
    let rest = after_key(path, key)?;
    if rest.is_empty() { Some(WHOLE) } else { rest.strip_prefix('.') }
}
