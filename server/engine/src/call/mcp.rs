//! The names that agents give one MCP tool, and when two of them are the same tool.
//!
//! A person names a server, and the server names its tools. So an allow never rests on a reading
//! that a server could bring about by what it calls a tool. A deny takes any reading.

use std::borrow::Cow;

use crate::pattern::Strictness;

const PREFIX: &str = "mcp_";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Spelling {
    /// `mcp__demo__echo`, in Claude Code and Codex. Codex writes `_` for other punctuation.
    Full,
    /// `mcp_demo_echo`, in Gemini CLI.
    Prefixed,
    /// `demo_echo`, in opencode. A tool that is no MCP tool may be named so too.
    Bare,
}

/// A tool's name, or the text before a pattern's first wildcard, read as an MCP tool's.
#[derive(Debug)]
pub(crate) struct McpName<'a> {
    written: &'a str,
    spelling: Spelling,
    /// The server, one `_` and the tool.
    bare: Cow<'a, str>,
    /// Where that `_` is. Only the full spelling says.
    server_end: Option<usize>,
}

/// Whether a name says that it is an MCP tool's.
pub(crate) fn has_mcp_prefix(name: &str) -> bool {
    name.starts_with(PREFIX)
}

impl<'a> McpName<'a> {
    pub fn new(written: &'a str) -> Self {
        let (spelling, rest) = if let Some(rest) = written.strip_prefix("mcp__") {
            (Spelling::Full, rest)
        } else if let Some(rest) = written.strip_prefix(PREFIX) {
            (Spelling::Prefixed, rest)
        } else {
            (Spelling::Bare, written)
        };
        if spelling == Spelling::Full
            && let Some((server, tool)) = rest.split_once("__")
        {
            let bare = [server, "_", tool].concat().into();
            return Self { written, spelling, bare, server_end: Some(server.len()) };
        }
        Self { written, spelling, bare: rest.into(), server_end: None }
    }

    pub fn bare(&self) -> &str {
        &self.bare
    }

    /// What every spelling of it has in common, to look it up by.
    pub fn key(&self) -> Cow<'_, str> {
        let is_replaced = |character: char| character != '_' && is_separator(character);
        if self.bare.contains(is_replaced) {
            return self.bare.replace(is_replaced, "_").into();
        }
        Cow::Borrowed(&self.bare)
    }

    /// The first word of its server, with the separator after it.
    pub fn first_word(&self) -> Option<&str> {
        self.bare.get(..=self.bare.find(is_separator)?)
    }

    /// Whether this name, in a rule, stands for the tool that is `called`.
    pub fn names(&self, called: &McpName<'_>, strictness: Strictness) -> bool {
        if self.written == called.written {
            return true;
        }
        !self.lacks_server() && self.rest_of(called, strictness) == Some("")
    }

    /// Whether a pattern that starts with this text covers the tool that is `called`. `matches`
    /// tries the pattern on that tool's name, as the pattern would spell it.
    pub fn starts_pattern_for(
        &self,
        called: &McpName<'_>,
        strictness: Strictness,
        matches: &impl Fn(&str) -> bool,
    ) -> bool {
        let Some(rest) = self.rest_of(called, strictness) else { return false };
        // Or a deny of `mcp__*` would stop every tool with a `_` in its name.
        if called.spelling == Spelling::Bare && (self.lacks_server() || !self.bare.contains('_')) {
            return false;
        }
        if self.lacks_server() {
            return self.matches_by_splits(called, strictness, matches);
        }
        if strictness == Strictness::Strict && !self.is_surely_for_server_of(called, rest) {
            return false;
        }
        matches(&[self.written, rest].concat())
    }

    /// The name with a `-` wherever Codex may have written `_` for one in the tool's own name.
    pub fn with_dashes(&self) -> Option<String> {
        let (server, tool) = self.bare.split_at_checked(self.server_end?)?;
        let tool = tool.strip_prefix('_').filter(|tool| tool.contains('_'))?;
        Some(["mcp__", server, "__", &tool.replace('_', "-")].concat())
    }

    /// Whether it starts the full spelling, and ends before the server's name does.
    fn lacks_server(&self) -> bool {
        self.spelling == Spelling::Full && self.server_end.is_none()
    }

    /// What is left of the `called` tool's bare name, if this text is a start of it.
    fn rest_of<'c>(&self, called: &'c McpName<'_>, strictness: Strictness) -> Option<&'c str> {
        let is_strict = strictness == Strictness::Strict;
        let are_both_bare = self.spelling == Spelling::Bare && called.spelling == Spelling::Bare;
        if are_both_bare || called.lacks_server() {
            return None;
        }
        let (start, rest) = called.bare.split_at_checked(self.bare.len())?;
        match (self.server_end, called.server_end) {
            (Some(own), Some(other)) if own != other => return None,
            // The server `demo` could offer `admin_drop`, to pass for the server `demo_admin`.
            (Some(own), None) if is_strict && start.get(..own)?.contains('_') => return None,
            _ => {}
        }
        for ((at, own), other) in self.bare.char_indices().zip(start.chars()) {
            if own == other {
                continue;
            }
            let ends_server = self.server_end == Some(at) || called.server_end == Some(at);
            let is_as_codex_writes = (own == '_' && self.spelling == Spelling::Full)
                || (other == '_' && called.spelling == Spelling::Full);
            let are_separators = is_separator(own) && is_separator(other);
            if !are_separators || ends_server || (is_strict && !is_as_codex_writes) {
                return None;
            }
        }
        Some(rest)
    }

    /// Whether the wildcard after this text stands for no part of the `called` tool's server.
    fn is_surely_for_server_of(&self, called: &McpName<'_>, rest: &str) -> bool {
        let names_a_server = self.bare.contains('_');
        if self.spelling == Spelling::Prefixed && !names_a_server {
            // As `mcp_git*` says, it is about any server that starts so.
            return true;
        }
        match called.server_end {
            Some(end) => self.bare.len() >= end,
            None => names_a_server && !rest.contains('_'),
        }
    }

    /// Tries a pattern such as `mcp__*__get_*` with each place where the server's name may end.
    fn matches_by_splits(
        &self,
        called: &McpName<'_>,
        strictness: Strictness,
        matches: &impl Fn(&str) -> bool,
    ) -> bool {
        let ends = match called.server_end {
            Some(end) => vec![end],
            None => called.bare.match_indices('_').map(|(at, _)| at).collect(),
        };
        let matches_at = |&end: &usize| {
            let parts = called.bare.get(self.bare.len()..end).zip(called.bare.get(end + 1..));
            parts
                .is_some_and(|(server, tool)| matches(&[self.written, server, "__", tool].concat()))
        };
        match strictness {
            Strictness::Strict => !ends.is_empty() && ends.iter().all(matches_at),
            Strictness::Generous => ends.iter().any(matches_at),
        }
    }
}

fn is_separator(character: char) -> bool {
    character.is_ascii() && !character.is_ascii_alphanumeric()
}
