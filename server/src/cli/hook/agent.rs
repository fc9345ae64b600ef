//! The agents that can run the hook.

use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Agent {
    ClaudeCode,
    Codex,
    Gemini,
    Opencode,
}

/// What to say of any other.
pub const SUPPORTED: &str = "the hook supports only claude-code, codex, gemini and opencode";

impl Agent {
    pub fn parse(word: &str) -> Result<Self, &'static str> {
        Self::from_str(word, false).map_err(|_| SUPPORTED)
    }

    /// What its makers call it.
    pub fn title(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Opencode => "opencode",
        }
    }
}
