//! What each agent means by an event, what it does by itself, and what it makes of an answer.

mod claude_code;
mod codex;
mod gemini;
mod opencode;

use std::path::{Path, PathBuf};

use callgate_engine::{Outline, TouchedPath};
use serde_json::Value;

use super::agent::Agent;
use super::event::Event;
use crate::service::Call;

pub trait Contract {
    /// The folder that the agent was started in. An event's `cwd` can be anywhere.
    fn start(&self, event: &Event) -> anyhow::Result<PathBuf>;

    /// Adds to a call what the agent says in a way of its own.
    fn complete(&self, _event: &Event, _call: &mut Call) {}

    /// Whether an answer can make it prompt. `--interactive` says that a person is always there.
    fn prompting(&self, _event: &Event, _is_interactive: bool) -> Prompting {
        Prompting::Never
    }

    /// Whether, with its default settings, it would prompt for the call or refuse it. In doubt, no.
    fn stops_by_default(&self, event: &Event, call: &Foreseen) -> bool;

    /// What to print, if there is anything to say.
    fn render(&self, event: &Event, answer: Answer) -> Option<Value>;
}

pub fn of(agent: Agent) -> &'static dyn Contract {
    match agent {
        Agent::ClaudeCode => &claude_code::ClaudeCode,
        Agent::Codex => &codex::Codex,
        Agent::Gemini => &gemini::Gemini,
        Agent::Opencode => &opencode::Opencode,
    }
}

/// What comes of telling an agent to prompt.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prompting {
    /// A person is asked.
    Attended,
    /// It refuses the call, unless a program that runs it answers.
    Unattended,
    /// It must not be told to: it would run the call, or hang.
    Never,
}

/// A call whose ask may be left to the agent.
pub struct Foreseen<'a> {
    pub tool: &'a str,
    pub outline: Outline,
    /// All that the agent may take for its own folder.
    pub project: &'a Path,
}

impl Foreseen<'_> {
    fn paths_outside(&self) -> impl Iterator<Item = &TouchedPath> {
        self.outline.paths.iter().filter(|each| !Path::new(&each.path).starts_with(self.project))
    }

    fn leaves_project(&self) -> bool {
        self.paths_outside().next().is_some()
    }

    fn leaves_project_by(&self, programs: &[&str]) -> bool {
        let mut given_to = self.paths_outside().filter_map(|each| each.program.as_deref());
        given_to.any(|program| programs.contains(&program))
    }
}

/// What an agent is told of a call.
pub struct Answer {
    pub permission: Permission,
    /// For a deny it ends in the rules' messages.
    pub reason: String,
    /// For the model: the messages of any other verdict.
    pub context: Option<String>,
    /// For the person, and not the model: how to approve an ask that was blocked.
    pub hint: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Permission {
    Allow,
    /// Left to the agent's own prompt, rules and modes.
    Defer,
    /// Never for [`Prompting::Never`].
    Prompt,
    Deny,
}
