//! Which rules each role answers to. Whatever its role, an action is stopped by the guard, a deny or a
//! firm ask.

use callgate_model::{Action, Certainty, Role};

/// What an action must have, besides no deny or firm ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Need {
    Nothing,
    /// Its path is in the workspace.
    Workspace,
    /// That, and no soft ask names its path.
    WorkspaceAndNoAsk,
    /// An allow, and a path in the workspace.
    Allow,
}

/// Whose rules an action on a path answers to, besides the `filesystem` rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PathRules {
    /// The tool that was called.
    CalledTool,
    /// `read_file` or `write_file`.
    ReadOrWriteFile,
    FilesystemOnly,
}

/// How an action is judged.
#[derive(Clone, Copy, Debug)]
pub(super) struct Duty {
    pub need: Need,
    pub path_rules: PathRules,
    /// A soft ask is lifted by a catch-all allow of the shell, or by an allow of the `cd`.
    pub is_covered_by_shell: bool,
}

impl Duty {
    pub fn of(action: &Action<'_>) -> Self {
        use PathRules::{CalledTool, FilesystemOnly, ReadOrWriteFile};
        let (need, path_rules, is_covered_by_shell) = match action.role {
            Role::Main => (Need::Allow, CalledTool, false),
            Role::Helper | Role::Wrapper => (Need::Nothing, CalledTool, false),
            Role::Implied | Role::Launched => (Need::Nothing, ReadOrWriteFile, false),
            Role::Operand => (Need::Workspace, ReadOrWriteFile, true),
            Role::Output => (Need::Allow, ReadOrWriteFile, true),
            Role::Listed => (Need::Nothing, FilesystemOnly, false),
            Role::Searched => (Need::WorkspaceAndNoAsk, ReadOrWriteFile, false),
            Role::Edited => (Need::WorkspaceAndNoAsk, FilesystemOnly, false),
        };
        let need = if action.certainty == Certainty::Sure { need } else { Need::Nothing };
        Self { need, path_rules, is_covered_by_shell }
    }
}
