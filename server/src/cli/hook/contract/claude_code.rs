//! Claude Code. Its `ask` overrides the person's own rules, and offers no "don't ask again".

use std::env;
use std::path::PathBuf;

use callgate_engine::Mode;
use serde_json::{Value, json};

use super::{Answer, Contract, Foreseen, Permission, Prompting};
use crate::cli::hook::event::Event;
use crate::cli::hook::settings::variable;
use crate::service::Call;

/// A mode that is newer than these may run anything.
const KNOWN_MODES: [&str; 6] = ["default", "manual", "plan", "acceptEdits", "auto", "dontAsk"];

/// It runs commands that only read unasked, but keeps these to its folders. Others, such as `du`,
/// it does not.
const FENCED_READERS: [&str; 20] = [
    "cat", "cd", "cut", "diff", "file", "find", "grep", "head", "jq", "ls", "nl", "od", "rg",
    "sed", "sort", "stat", "tac", "tail", "uniq", "wc",
];

/// It fetches documentation unasked, from hosts in these domains. It publishes no list of them.
const DOCUMENTATION_DOMAINS: &str = "agentskills.io amazon.com android.com angular.io ansible.com \
    anthropic.com apache.org apple.com asp.net blazor.net bun.sh claude.com cppreference.com \
    cypress.io d3js.org djangoproject.com docker.com expressjs.com flutter.dev getbootstrap.com \
    git-scm.com github.com go.dev google.com gradle.org graphql.org heroku.com hibernate.org \
    huggingface.co jestjs.io jquery.com js.org jupyter.org kaggle.com keras.io kotlinlang.org \
    kubernetes.io laravel.com matplotlib.org microsoft.com modelcontextprotocol.io mongodb.com \
    mozilla.org mysql.com netlify.com nextjs.org nginx.org nodejs.org nuget.org numpy.org \
    oracle.com palletsprojects.com php.net postgresql.org prisma.io pydata.org python.org \
    pytorch.org react.dev reactnative.dev reactrouter.com readthedocs.io redis.io ruby-doc.org \
    rust-lang.org scikit-learn.org selenium.dev spring.io sqlite.org swift.org symfony.com \
    tailwindcss.com tensorflow.org terraform.io threejs.org tiangolo.com typescriptlang.org \
    unity.com unrealengine.com vercel.com vuejs.org wix.com wordpress.org";

pub struct ClaudeCode;

impl Contract for ClaudeCode {
    fn start(&self, event: &Event) -> anyhow::Result<PathBuf> {
        Ok(variable("CLAUDE_PROJECT_DIR").unwrap_or_else(|| event.cwd().into()))
    }

    fn complete(&self, event: &Event, call: &mut Call) {
        if mode(event) == "bypassPermissions" {
            call.mode = Mode::Yolo;
            call.headless = true;
        }
    }

    fn prompting(&self, event: &Event, _: bool) -> Prompting {
        // Under bypassPermissions some releases run a call that a hook asks about.
        if matches!(mode(event), "dontAsk" | "bypassPermissions") {
            return Prompting::Never;
        }
        // It is 0 under `-p`.
        match env::var("CLAUDE_CODE_SESSION_ATTENDED").as_deref() {
            Ok("0") => Prompting::Unattended,
            _ => Prompting::Attended,
        }
    }

    fn stops_by_default(&self, event: &Event, call: &Foreseen) -> bool {
        if !KNOWN_MODES.contains(&mode(event)) {
            return false;
        }
        match call.tool {
            "Edit" | "MultiEdit" | "NotebookEdit" | "Write" | "WebSearch" => true,
            "Bash" | "Monitor" => {
                call.outline.does_more_than_read || call.leaves_project_by(&FENCED_READERS)
            }
            "Read" | "Glob" | "Grep" => call.leaves_project(),
            "WebFetch" => call.outline.hosts.iter().any(|host| !is_documentation(host)),
            tool => tool.starts_with("mcp__"),
        }
    }

    fn render(&self, event: &Event, answer: Answer) -> Option<Value> {
        let permission = match answer.permission {
            // An allow would skip the check that keeps a plan from changing anything.
            Permission::Allow if mode(event) == "plan" => None,
            Permission::Allow => Some("allow"),
            Permission::Defer => None,
            Permission::Prompt => Some("ask"),
            Permission::Deny => Some("deny"),
        };
        output(permission, answer)
    }
}

/// An answer in Claude Code's shape. With no `permission`, the agent's own settings apply.
pub(super) fn output(permission: Option<&str>, answer: Answer) -> Option<Value> {
    if permission.is_none() && answer.context.is_none() {
        return None;
    }
    // Codex runs the tool if it finds a field that it does not expect.
    let mut specific = serde_json::Map::new();
    specific.insert("hookEventName".into(), "PreToolUse".into());
    if let Some(permission) = permission {
        specific.insert("permissionDecision".into(), permission.into());
        specific.insert("permissionDecisionReason".into(), answer.reason.into());
    }
    if let Some(context) = answer.context {
        specific.insert("additionalContext".into(), context.into());
    }
    Some(match answer.hint {
        Some(hint) => json!({"hookSpecificOutput": specific, "systemMessage": hint}),
        None => json!({"hookSpecificOutput": specific}),
    })
}

fn mode<'e>(event: &'e Event) -> &'e str {
    event.permission_mode.as_deref().unwrap_or("default")
}

fn is_documentation(host: &str) -> bool {
    let is_within = |domain| host == domain || host.ends_with(&format!(".{domain}"));
    DOCUMENTATION_DOMAINS.split_whitespace().any(is_within)
}
