//! The languages of shells.

use schemars::JsonSchema;
use serde::Deserialize;

/// The language that a shell reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    /// That of a user's own shell, which may be bash or zsh.
    #[default]
    Login,
    /// GNU bash.
    Bash,
    /// zsh, whose options can make it split words as bash does. So it is read as `login` is.
    Zsh,
    /// That of `sh`, which may be bash or dash. A form that they read differently is held.
    Posix,
    /// fish or csh, of which only plain words are read.
    Other,
    /// Windows' `cmd`, of which only plain words are read.
    Cmd,
    /// PowerShell.
    PowerShell,
}

impl Dialect {
    /// Whether zsh may be what runs the text.
    pub fn may_be_zsh(self) -> bool {
        matches!(self, Self::Login | Self::Zsh)
    }
}
