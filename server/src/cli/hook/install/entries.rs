//! The hook's entries in the settings of Claude Code, Codex and Gemini CLI, which share a shape:
//!
//! ```text
//! {"hooks": {EVENT: [GROUP, …]}}      a GROUP is {"matcher": "*", "hooks": [ENTRY, …]}
//! ```
//!
//! Each edit moves what follows it, so the text is parsed again for the next one.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{bail, ensure};
use jsonc_parser::ast::{Array, Object, ObjectProp, Value};
use serde::Serialize;

use super::command::{self, HookCommand, OR_BLOCK, OR_GO_ON};
use super::json::{self, List, place};
use crate::cli::hook::Agent;

/// What Gemini CLI shows while the hook runs, and switches it off by.
pub const NAME: &str = "callgate";

const HOOKS: &str = "hooks";
const BEFORE_AGENT: &str = "BeforeAgent";
const SESSION_START: &str = "SessionStart";

#[derive(Serialize)]
struct Group<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    matcher: Option<&'static str>,
    hooks: [&'a Entry; 1],
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "command", rename_all = "camelCase")]
struct Entry {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'static str>,
    command: String,
    timeout: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    on_failure: Option<&'static str>,
}

/// An entry in a text.
struct Found {
    event: String,
    line: String,
    is_ours: bool,
    /// Whether its group's matcher lets everything through.
    is_for_all: bool,
    entry: Item,
    /// Its group, that group's event, and the `hooks` property.
    holders: [Item; 3],
}

struct Item {
    list: List,
    place: Range<usize>,
}

/// The settings with the entries for `command`, and no other of callgate's.
pub fn with_hook(old: Option<&str>, command: &HookCommand) -> anyhow::Result<String> {
    let (bom, text) = json::split_bom(old.unwrap_or(""));
    let mut text = text.to_owned();
    let wanted = entries(command)?;
    for (event, entry) in &wanted {
        text = match find(&text)?.iter().find(|found| found.serves(event)) {
            None => add(&text, event, entry)?,
            Some(found) if is_same(&text[found.entry.place.clone()], entry)? => continue,
            Some(found) => json::replace(&text, found.entry.place.clone(), entry)?,
        };
    }
    let events = Vec::from_iter(wanted.iter().map(|(event, _)| *event));
    while let Some(found) = last_unwanted(&text, &events)? {
        text = found.remove_from(&text);
    }
    Ok(match old {
        None => format!("{}\n", text.trim_start()),
        Some(_) => format!("{bom}{text}"),
    })
}

/// The settings without callgate's entries, or `None` if the file holds nothing else.
pub fn without_hook(old: &str) -> anyhow::Result<Option<String>> {
    let (bom, text) = json::split_bom(old);
    let mut text = text.to_owned();
    while let Some(found) = last_unwanted(&text, &[])? {
        if found.is_all_there_is(&text) {
            let [.., Item { list: root, .. }] = &found.holders;
            let (before, after) = (&text[..root.place.start], &text[root.place.end..]);
            // As `add` leaves a file that had no value.
            if let (Some(blank), "") = (before.strip_suffix(json::newline(&text)), after) {
                return Ok(Some(format!("{bom}{blank}")));
            }
            if before.is_empty() && after.trim().is_empty() {
                return Ok(None);
            }
        }
        text = found.remove_from(&text);
    }
    Ok(Some(format!("{bom}{text}")))
}

/// The different command lines in callgate's entries.
pub fn hooks_in(text: &str) -> anyhow::Result<Vec<String>> {
    let mut lines = Vec::new();
    for found in find(json::split_bom(text).1)? {
        if !lines.contains(&found.line) {
            lines.push(found.line);
        }
    }
    Ok(lines)
}

/// Whether callgate's hook is part of a longer command, which is its author's to change.
pub fn has_wrapped_hook(text: &str) -> bool {
    let Ok(commands) = commands(json::split_bom(text).1) else { return false };
    let names_hook = |line: &str| line.contains("callgate") && line.contains(" hook ");
    commands.iter().any(|found| !found.is_ours && names_hook(&found.line))
}

/// The index of the group that has callgate's entry for an event, and of the entry within it.
pub fn position(text: &str, event: &str) -> Option<(usize, usize)> {
    let found = find(text).ok()?.into_iter().find(|found| found.serves(event))?;
    let [group, ..] = &found.holders;
    Some((group.list.index_of(&group.place)?, found.entry.list.index_of(&found.entry.place)?))
}

/// Each event that the command should hear of, with its entry.
fn entries(command: &HookCommand) -> anyhow::Result<Vec<(&'static str, Entry)>> {
    let is_gemini = command.agent == Agent::Gemini;
    let (before_tool, after_tool) =
        if is_gemini { ("BeforeTool", "AfterTool") } else { ("PreToolUse", "PostToolUse") };
    let line = command.line()?;
    let entry = |last_resort, on_failure| Entry {
        name: is_gemini.then_some(NAME),
        command: format!("{line}{last_resort}"),
        timeout: command.timeout.as_secs() * if is_gemini { 1000 } else { 1 },
        on_failure,
    };
    // Gemini CLI cannot be told to block when a hook times out.
    let mut entries = vec![(before_tool, entry(OR_BLOCK, (!is_gemini).then_some("block")))];
    if command.has_server {
        entries.push((SESSION_START, entry(OR_GO_ON, None)));
        entries.push((after_tool, entry(OR_GO_ON, None)));
        match command.agent {
            // A call that fails has run too.
            Agent::ClaudeCode => entries.push(("PostToolUseFailure", entry(OR_GO_ON, None))),
            // Its events name no turn, so this one has to clear the repeat counts.
            Agent::Gemini => entries.push((BEFORE_AGENT, entry(OR_GO_ON, None))),
            Agent::Codex | Agent::Opencode => {}
        }
    }
    Ok(entries)
}

fn is_same(written: &str, entry: &Entry) -> anyhow::Result<bool> {
    let written: serde_json::Value = jsonc_parser::parse_to_serde_value(written, &json::SYNTAX)?;
    Ok(written == serde_json::to_value(entry)?)
}

/// Adds a group for the entry, last: Codex trusts a hook by its position.
fn add(text: &str, event: &str, entry: &Entry) -> anyhow::Result<String> {
    let is_about_tools = ![SESSION_START, BEFORE_AGENT].contains(&event);
    let group = Group { matcher: is_about_tools.then_some("*"), hooks: [entry] };
    let new_events = BTreeMap::from([(event, [&group])]);
    let Some(root) = root(text)? else {
        let new_root = json::render(text, "", &BTreeMap::from([(HOOKS, new_events)]))?;
        return Ok([text, json::newline(text), &new_root].concat());
    };
    let Some((_, events)) = events(&root)? else {
        return List::of_object(&root).append(text, Some(HOOKS), &new_events);
    };
    match property(events, event)?.map(|property| &property.value) {
        None => List::of_object(events).append(text, Some(event), &[&group]),
        Some(Value::Array(groups)) => List::of_array(groups).append(text, None, &group),
        Some(_) => bail!("its {event:?} is not a list"),
    }
}

/// The last of callgate's entries, apart from the first that serves each of these events.
fn last_unwanted(text: &str, events: &[&str]) -> anyhow::Result<Option<Found>> {
    let mut all = find(text)?;
    for event in events {
        if let Some(wanted) = all.iter().position(|found| found.serves(event)) {
            all.remove(wanted);
        }
    }
    Ok(all.pop())
}

/// callgate's entries.
fn find(text: &str) -> anyhow::Result<Vec<Found>> {
    Ok(commands(text)?.into_iter().filter(|found| found.is_ours).collect())
}

/// Every entry that runs a command.
fn commands(text: &str) -> anyhow::Result<Vec<Found>> {
    let mut found = Vec::new();
    let Some(root) = root(text)? else { return Ok(found) };
    let Some((hooks, events)) = events(&root)? else { return Ok(found) };
    for event in &events.properties {
        let Value::Array(groups) = &event.value else { continue };
        for group in objects(groups) {
            let Some(entries) = group.get_array(HOOKS) else { continue };
            let matcher = group.get_string("matcher").map_or("", |matcher| &matcher.value);
            for entry in objects(entries) {
                let Some(command) = entry.get_string("command") else { continue };
                let ours = command::recognize(&command.value);
                found.push(Found {
                    event: event.name.as_str().into(),
                    line: ours.unwrap_or(&command.value).into(),
                    is_ours: ours.is_some(),
                    is_for_all: matches!(matcher, "" | "*"),
                    entry: Item { list: List::of_array(entries), place: place(entry) },
                    holders: [
                        Item { list: List::of_array(groups), place: place(group) },
                        Item { list: List::of_object(events), place: place(event) },
                        Item { list: List::of_object(&root), place: place(hooks) },
                    ],
                });
            }
        }
    }
    Ok(found)
}

impl Found {
    fn serves(&self, event: &str) -> bool {
        self.event == event && self.is_for_all
    }

    /// Removes the entry, with whatever is there only to hold it.
    fn remove_from(&self, text: &str) -> String {
        let mut outermost = &self.entry;
        if self.entry.list.has_only_one_item(text) {
            for holder in &self.holders {
                outermost = holder;
                if !holder.is_all_of_its_list(text) {
                    break;
                }
            }
        }
        outermost.list.remove(text, outermost.place.clone())
    }

    fn is_all_there_is(&self, text: &str) -> bool {
        self.entry.list.has_only_one_item(text)
            && self.holders.iter().all(|holder| holder.is_all_of_its_list(text))
    }
}

impl Item {
    /// Whether its list was made for it.
    fn is_all_of_its_list(&self, text: &str) -> bool {
        self.list.has_only_one_item(text) && !self.list.was_empty()
    }
}

fn root(text: &str) -> anyhow::Result<Option<Object<'_>>> {
    match json::parse(text)? {
        None => Ok(None),
        Some(Value::Object(root)) => Ok(Some(root)),
        Some(_) => bail!("it is not a JSON object"),
    }
}

/// The `hooks` property, and its value.
fn events<'a>(root: &'a Object) -> anyhow::Result<Option<(&'a ObjectProp<'a>, &'a Object<'a>)>> {
    let Some(hooks) = property(root, HOOKS)? else { return Ok(None) };
    let Value::Object(events) = &hooks.value else { bail!("its {HOOKS:?} is not an object") };
    Ok(Some((hooks, events)))
}

/// A name that is given twice is refused, since the agent may read the other one.
fn property<'a>(object: &'a Object, name: &str) -> anyhow::Result<Option<&'a ObjectProp<'a>>> {
    let mut named = object.properties.iter().filter(|property| property.name.as_str() == name);
    let first = named.next();
    ensure!(named.next().is_none(), "it has {name:?} twice; merge the two");
    Ok(first)
}

fn objects<'a>(array: &'a Array) -> impl Iterator<Item = &'a Object<'a>> {
    array.elements.iter().filter_map(Value::as_object)
}
