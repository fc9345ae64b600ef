//! `--install` and `--uninstall`, always in a home folder of the test's own.

mod command;
mod files;
mod notes;
mod plugin;

use std::process::Command;

use serde_json::Value;

use crate::support::{Finished, Folder, callgate};
use crate::{POLICY, feed};

const CLAUDE_CODE: &str = "home/.claude/settings.json";
const CODEX: &str = "home/.codex/hooks.json";
const GEMINI: &str = "home/.gemini/settings.json";
const OPENCODE: &str = "home/.config/opencode/plugins/callgate.js";

/// Each agent, and its user's file.
const AGENTS: [(&str, &str); 4] =
    [("claude-code", CLAUDE_CODE), ("codex", CODEX), ("gemini", GEMINI), ("opencode", OPENCODE)];

/// Installing does not connect.
const WITH_SERVER: [&str; 2] = ["--server", "unix:no.sock"];

/// A folder with `home`, and a repository `project` that has a policy and a subfolder.
struct Machine(Folder);

impl Machine {
    fn with(files: &[(&str, &str)]) -> Self {
        let usual = [
            ("home/", ""),
            ("project/.git/", ""),
            ("project/sub/", ""),
            ("project/policies/policy.yaml", POLICY.1),
        ];
        Self(Folder::with(&[&usual, files].concat()))
    }

    /// `callgate hook AGENT`, in the project.
    fn hook(&self, agent: &str) -> Command {
        let mut command = callgate();
        command.args(["hook", agent]).current_dir(self.0.join("project"));
        command.env("HOME", self.0.join("home"));
        command
    }

    fn try_to(&self, action: &str, agent: &str, flags: &[&str]) -> Finished {
        feed(self.hook(agent).arg(action).args(flags), "")
    }

    /// What it printed.
    #[track_caller]
    fn install(&self, agent: &str, flags: &[&str]) -> String {
        succeeded(self.try_to("--install", agent, flags))
    }

    #[track_caller]
    fn uninstall(&self, agent: &str, flags: &[&str]) -> String {
        succeeded(self.try_to("--uninstall", agent, flags))
    }

    fn has(&self, name: &str) -> bool {
        self.0.path().join(name).exists()
    }

    /// The `hooks` of a settings file.
    fn hooks(&self, name: &str) -> Value {
        let text = self.0.read(name);
        let text = text.trim_start_matches('\u{feff}');
        let options =
            jsonc_parser::ParseOptions { allow_missing_commas: false, ..Default::default() };
        let settings: Value = jsonc_parser::parse_to_serde_value(text, &options).unwrap();
        settings["hooks"].clone()
    }
}

#[track_caller]
fn succeeded(finished: Finished) -> String {
    assert_eq!((finished.code, finished.stderr.as_str()), (Some(0), ""), "{finished:?}");
    finished.stdout
}

#[track_caller]
fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
