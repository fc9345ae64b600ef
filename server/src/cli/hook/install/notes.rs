//! What a person should know once the hook is installed: what weakens it, and what is left to do.

use std::io::Write;
use std::path::{self, Path, PathBuf};

use jsonc_parser::ParseOptions;

use super::{Target, entries, file, hooks_in, json, switches};
use crate::cli::backend::Backend;
use crate::cli::hook::{Agent, Args, settings, workspace};
use crate::cli::print::shown;

pub fn write(mut out: impl Write, notes: &[String]) -> anyhow::Result<()> {
    for note in notes {
        writeln!(out, "{note}")?;
    }
    Ok(())
}

pub fn on_policy(target: &Target, args: &Args, backend: &Backend) -> Vec<String> {
    let mut notes = Vec::new();
    match (backend.server, &args.backend.policies) {
        (Some(remote), _) if remote.key.is_some() && remote.key_file.is_none() => notes.push(
            "note: The key is left out: start the agent with CALLGATE_KEY, or use --key-file."
                .into(),
        ),
        (Some(_), _) => {}
        (None, None) => notes.push(
            "note: The built-in defaults apply. For a policy, run `callgate init` and install again."
                .into(),
        ),
        (None, Some(policies)) if !target.is_for_project && is_in_repository(policies) => {
            notes.push(
                "note: This policy now applies in every project, and a checkout in its repository \
                 can change it."
                    .into(),
            );
        }
        (None, Some(_)) => {}
    }
    if backend.policy.needs_past() {
        notes.push(
            "warning: The policy has limits or marks, which need a session, and only a server keeps \
             one. Each call that would mark or that depends on the past will be held. Install with \
             --server instead."
                .into(),
        );
    }
    notes
}

fn is_in_repository(path: &Path) -> bool {
    path::absolute(path).is_ok_and(|path| workspace::repository(&path).is_some())
}

pub fn on_agent(target: &Target) -> Vec<String> {
    let mut notes = on_other_hooks(target);
    notes.extend(on_syntax(target));
    notes.extend(switches::warnings(target, &settings_files(target)));
    if target.is_for_project {
        notes.push(on_project(target.agent).into());
    }
    notes.push(next_step(target.agent).into());
    notes
}

/// Hooks of callgate's that this run did not touch.
pub fn on_other_hooks(target: &Target) -> Vec<String> {
    let mut notes = Vec::new();
    let mut paths = settings_files(target);
    if target.agent == Agent::Opencode {
        paths = Vec::from_iter(settings::user_file(target.agent));
        paths.push(settings::project_file(target.agent, &target.project));
        paths.dedup();
    }
    for path in paths {
        let Ok(Some(text)) = file::read(&path) else { continue };
        let is_target = path.canonicalize().ok() == target.file.canonicalize().ok();
        if !is_target && hooks_in(target.agent, Some(&text)).is_ok_and(|lines| !lines.is_empty()) {
            notes.push(format!("note: {} has a callgate hook too, which runs.", shown(&path)));
        }
        if target.agent != Agent::Opencode && entries::has_wrapped_hook(&text) {
            let path = shown(&path);
            notes.push(format!(
                "note: A longer command in {path} runs callgate. It was left there."
            ));
        }
    }
    notes
}

/// What the file has that its agent does not read. It was so before, and is the user's to change.
fn on_syntax(target: &Target) -> Vec<String> {
    let Ok(Some(text)) = file::read(&target.file) else { return Vec::new() };
    let (reads_bom, reads_comments) = match target.agent {
        Agent::ClaudeCode => (true, false),
        Agent::Codex => (false, false),
        Agent::Gemini => (false, true),
        Agent::Opencode => return Vec::new(),
    };
    let (bom, text) = json::split_bom(&text);
    let fails = |syntax| jsonc_parser::parse_to_value(text, &syntax).is_err();
    let mut forms = Vec::new();
    if !reads_bom && !bom.is_empty() {
        forms.push("byte order mark");
    }
    if !reads_comments && fails(ParseOptions { allow_comments: false, ..json::SYNTAX }) {
        forms.push("comments");
    }
    if fails(ParseOptions { allow_trailing_commas: false, ..json::SYNTAX }) {
        forms.push("trailing commas");
    }
    let path = shown(&target.file);
    let warning = |form| {
        format!(
            "warning: The hook will not run until you remove the {form} from {path}: the agent refuses such a file."
        )
    };
    forms.into_iter().map(warning).collect()
}

/// The files that the agent reads settings from, each once.
fn settings_files(target: &Target) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in settings::all(target.agent, &target.project) {
        let inside = match path.read_dir() {
            Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
            Err(_) => vec![path],
        };
        for file in inside {
            if !files.contains(&file) {
                files.push(file);
            }
        }
    }
    files
}

fn on_project(agent: Agent) -> &'static str {
    match agent {
        Agent::ClaudeCode | Agent::Gemini => {
            "warning: The agent does not load a project's hook when it starts in a subfolder. It \
             does load one that is installed without --project."
        }
        Agent::Codex => "note: Codex loads a project's hook only if you trust the project.",
        Agent::Opencode => "note: The plugin has this machine's paths, so do not commit it.",
    }
}

fn next_step(agent: Agent) -> &'static str {
    match agent {
        Agent::ClaudeCode => "Next: start Claude Code again. /hooks lists the hook.",
        Agent::Codex => {
            "Next: start Codex and trust the hook in /hooks, now and after each change. Until then \
             Codex skips it without a word."
        }
        Agent::Gemini => {
            "Next: start Gemini CLI again, and trust the folder. It runs no hook in a folder that \
             you do not trust."
        }
        Agent::Opencode => "Next: start opencode again.",
    }
}
