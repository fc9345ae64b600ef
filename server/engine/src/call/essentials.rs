//! A call's input, cut down to what its decision rests on.

use callgate_model::program::Programs;
use callgate_model::{Command, Context, PathResolver, Scratch, Text, patch};
use callgate_shell::Line;
use serde_json::{Map, Value};
use smallvec::SmallVec;

use super::fields::members_named;
use super::guess::{Likeness, is_free_text, likeness};
use super::input::{Input, Json, Members};
use super::row::{Fields, InputField, Within};
use super::{Tool, ToolRow};

/// A call's input with only the fields that were read, and no file contents.
#[derive(Clone, Debug, PartialEq)]
pub struct EssentialInput {
    /// A JSON object.
    pub value: Value,
    /// It is judged as the whole input is. If not, more had to be cut than file contents.
    pub is_exact: bool,
    /// Some text may be missing from a field that was read.
    pub has_cuts: bool,
}

/// What is cut out of a field.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cut {
    Nothing,
    /// The file contents in a line, or in the words of a command.
    FromCommand,
    /// Those in each line of a list.
    FromLines,
    /// All but its markers.
    FromPatch,
    /// All but the fact that something was typed.
    Keys,
    /// The values of variables, which are often secrets.
    Values,
}

struct Cutter<'a, 'c> {
    scratch: Scratch<'a>,
    context: &'c Context<'a>,
    programs: Option<&'a Programs>,
    judges_input: &'c dyn Fn(&Command<'_>) -> bool,
    is_exact: bool,
    has_cuts: bool,
}

/// `judges_input` says whether the text on a command's input bears on its ruling.
pub(crate) fn essential_input<'a>(
    input: Input<'a>,
    tool: &Tool<'_>,
    programs: Option<&'a Programs>,
    scratch: Scratch<'a>,
    context: &Context<'a>,
    judges_input: &dyn Fn(&Command<'_>) -> bool,
) -> EssentialInput {
    let lone_url = tool.all_rows().find_map(|row| row.lone_url(input));
    let find = |field: &InputField| {
        scratch.charge(input.lookup_steps()).ok().and_then(|()| input.get(&field.key))
    };
    let mut wanted = SmallVec::<[_; 4]>::new();
    for field in lone_url.iter().flat_map(Fields::iter) {
        wanted.extend(find(field).map(|json| (Cut::Nothing, field, json)));
    }
    for row in tool.all_rows() {
        let has_url = row.url.iter().any(|field| input.get(&field.key).is_some());
        for fields in row.fields() {
            if fields.is_empty() || (has_url && *fields == row.urls_in) {
                continue;
            }
            for field in fields.iter() {
                if let Some(json) = find(field) {
                    wanted.push((cut_for(row, fields), field, json));
                }
            }
        }
    }
    // Where two rows read one field, the one that cuts more comes last and stands.
    wanted.sort_by_key(|(cut, ..)| *cut);

    let is_exact = input.members.is_some();
    let mut cutter = Cutter { scratch, context, programs, judges_input, is_exact, has_cuts: false };
    let mut kept = match input.members {
        Some(members) if tool.is_guessed_at() => cutter.guessed_members(members),
        _ => Map::new(),
    };
    for (cut, field, json) in wanted {
        cutter.keep(field, json, cut, kept.entry(&*field.key).or_insert(Value::Null));
    }
    kept.retain(|_, value| !value.is_null());
    let is_exact = cutter.is_exact && !scratch.budget.ran_out();
    EssentialInput { value: Value::Object(kept), is_exact, has_cuts: cutter.has_cuts || !is_exact }
}

fn cut_for(row: &ToolRow, fields: &Fields) -> Cut {
    let cuts = [
        (&row.command, Cut::FromCommand),
        (&row.lines, Cut::FromLines),
        (&row.patch, Cut::FromPatch),
        (&row.keys, Cut::Keys),
        (&row.environment, Cut::Values),
    ];
    let found = cuts.into_iter().find(|(other, _)| *other == fields);
    found.map_or(Cut::Nothing, |(_, cut)| cut)
}

impl<'a> Cutter<'a, '_> {
    /// The members that guesses are made from, at any depth.
    fn guessed_members(&mut self, members: Members<'a>) -> Map<String, Value> {
        let mut kept = Map::new();
        for (name, member) in members {
            let likeness = likeness(self.scratch, name, members);
            if let Some(value) = self.guessed(*member, likeness) {
                self.is_exact &= kept.insert((*name).into(), value).is_none();
            }
        }
        kept
    }

    fn guessed(&mut self, json: Json<'a>, likeness: Option<Likeness>) -> Option<Value> {
        let scratch = self.scratch;
        let is_command = likeness == Some(Likeness::Command);
        if let Some(text) = json.string() {
            let cut = if is_command { Cut::FromCommand } else { Cut::Nothing };
            let is_guessed_from = is_command || (likeness.is_some() && !is_free_text(text));
            return is_guessed_from.then(|| self.text(text, cut).into());
        }
        if let Some(members) = json.members(scratch) {
            let kept = self.guessed_members(members);
            return (!kept.is_empty()).then_some(Value::Object(kept));
        }
        let items = json.items(scratch)?;
        let kept = Vec::from_iter(items.iter().filter_map(|item| self.guessed(*item, likeness)));
        (!kept.is_empty()).then_some(Value::Array(kept))
    }

    /// Adds what `field` is of `json` to what is `kept` of it.
    fn keep(&mut self, field: &InputField, json: Json<'a>, cut: Cut, kept: &mut Value) {
        let scratch = self.scratch;
        match (&field.within, json.items(scratch)) {
            (Within::Whole | Within::EachItem, _) => *kept = self.value(json, cut),
            (Within::MemberOfEach(name), Some(items)) => {
                if !kept.is_array() {
                    *kept = vec![Value::Object(Map::new()); items.len()].into();
                }
                for (item, kept) in items.iter().zip(kept.as_array_mut().into_iter().flatten()) {
                    self.keep_member(*item, name, cut, kept);
                }
            }
            (Within::Member(name), _) => self.keep_member(json, name, cut, kept),
            (Within::MemberOfEach(name), None) => {
                self.keep_member(json, name, cut, kept);
                // The call is held for want of a list, which it would not be without the field.
                self.is_exact &= !kept.is_null();
            }
        }
    }

    fn keep_member(&mut self, object: Json<'a>, name: &str, cut: Cut, kept: &mut Value) {
        let found = members_named(self.scratch, object, name);
        self.is_exact &= found.len() <= 1;
        let Some(&member) = found.last() else { return };
        if kept.is_null() {
            *kept = Value::Object(Map::new());
        }
        if let Some(kept) = kept.as_object_mut() {
            kept.insert(name.into(), self.value(member, cut));
        }
    }

    fn value(&mut self, json: Json<'a>, cut: Cut) -> Value {
        let scratch = self.scratch;
        let raw = match json {
            Json::String(text) => return self.text(text, cut).into(),
            Json::Raw(raw) => raw,
        };
        if let Some(items) = json.items(scratch) {
            let words: Option<Vec<&str>> = items.iter().map(|item| item.string()).collect();
            return match words.filter(|_| cut == Cut::FromCommand) {
                Some(words) => {
                    self.command(Line::Words(scratch.arena.alloc_slice_copy(&words))).into()
                }
                None => items.iter().map(|item| self.value(*item, cut)).collect(),
            };
        }
        if let Some(members) = json.members(scratch) {
            return members.iter().map(|(key, member)| (*key, self.value(*member, cut))).collect();
        }
        match raw {
            "null" => Value::Null,
            "true" | "false" => Value::Bool(raw == "true"),
            // Text that is not Unicode, or that the budget could not pay for.
            _ if raw.starts_with(['"', '[', '{']) => {
                self.is_exact = false;
                "…".into()
            }
            // A number with more digits than a JSON reader keeps is written as text.
            _ => json.number().map_or_else(|| raw.into(), Value::Number),
        }
    }

    fn text(&mut self, text: &'a str, cut: Cut) -> String {
        if self.scratch.charge(text.len()).is_err() {
            return "…".into();
        }
        self.has_cuts |= matches!(cut, Cut::FromPatch | Cut::Keys);
        match cut {
            Cut::Nothing => text.into(),
            Cut::FromCommand | Cut::FromLines => self.command(Line::Text(text)).concat(),
            Cut::FromPatch => {
                let markers = patch::markers(Text::new(text));
                let paid = markers.take_while(|_| self.scratch.charge(256).is_ok());
                Vec::from_iter(paid.map(|marker| marker.line.to_string())).join("\n")
            }
            Cut::Keys if text.is_empty() => String::new(),
            Cut::Keys => "…".into(),
            Cut::Values => {
                self.is_exact = false;
                "…".into()
            }
        }
    }

    fn command(&mut self, line: Line<'a>) -> Vec<String> {
        let texts = match &line {
            Line::Text(text) | Line::In(_, text) => std::slice::from_ref(text),
            Line::Words(words) => words,
        };
        if !texts.iter().any(|text| callgate_shell::may_hold_contents(text)) {
            return texts.iter().map(|&text| text.into()).collect();
        }
        let Ok(paths) = PathResolver::new(self.scratch, self.context) else {
            self.is_exact = false;
            return vec!["…".into()];
        };
        let paths = self.scratch.arena.alloc(paths);
        let redacted =
            callgate_shell::without_contents(line, self.programs, paths, self.judges_input);
        self.is_exact &= redacted.is_exact;
        self.has_cuts |= redacted.texts != texts;
        redacted.texts
    }
}
