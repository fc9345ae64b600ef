//! What a condition looks at.

use std::fmt;

use callgate_model::Access;
use callgate_model::program::CommandEffect;

/// The values of `command.effect`.
pub(crate) const EFFECTS: [(&str, CommandEffect); 4] = [
    ("read", CommandEffect::Read),
    ("write", CommandEffect::Write),
    ("destroy", CommandEffect::Destroy),
    ("secret", CommandEffect::Secret),
];

/// Something that is known of a call.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    // They are tested in this order, so that those which fail soonest and cheapest come first.
    /// `command.program`.
    Program,
    /// `command.subcommand`.
    Subcommand,
    /// `command`: the whole of one simple command.
    Command,
    /// `command.effect`.
    Effect,
    /// `command.options.OPTION`, with the option's dashes.
    Option(Box<str>),
    /// `url.host`.
    Host,
    /// `url`.
    Url,
    /// `file.read`.
    FileRead,
    /// `file.write`.
    FileWrite,
    /// `principal.id`.
    PrincipalId,
    /// `principal.roles`.
    Roles,
    /// `principal.attributes.NAME`.
    Attribute(Box<str>),
    /// `input.NAME.NAME`, with the dots between those names.
    Input(Box<str>),
    /// `session.marks`.
    Marks,
}

/// The kind of action that a field is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    /// One command.
    Command,
    /// One fetch.
    Url,
    /// One file that is read, or one that is written.
    File(Access),
}

impl Field {
    /// Every field, as the manual writes it.
    pub const NAMES: [&str; 14] = [
        "input.NAME",
        "principal.id",
        "principal.roles",
        "principal.attributes.NAME",
        "session.marks",
        "command",
        "command.program",
        "command.subcommand",
        "command.effect",
        "command.options.OPTION",
        "url",
        "url.host",
        "file.read",
        "file.write",
    ];

    /// The field of this name, if there is one.
    pub fn named(name: &str) -> Option<Self> {
        let after = |start: &str| name.strip_prefix(start).filter(|rest| !rest.is_empty());
        if let Some(path) = after("input.") {
            return Some(Self::Input(path.into()));
        }
        if let Some(attribute) = after("principal.attributes.") {
            return Some(Self::Attribute(attribute.into()));
        }
        if let Some(option) = after("command.options.") {
            return Some(Self::Option(option.into()));
        }
        Some(match name {
            "principal.id" => Self::PrincipalId,
            "principal.roles" => Self::Roles,
            "session.marks" => Self::Marks,
            "command" => Self::Command,
            "command.program" => Self::Program,
            "command.subcommand" => Self::Subcommand,
            "command.effect" => Self::Effect,
            "url" => Self::Url,
            "url.host" => Self::Host,
            "file.read" => Self::FileRead,
            "file.write" => Self::FileWrite,
            _ => return None,
        })
    }

    /// None for a field of the whole call.
    pub fn action_kind(&self) -> Option<ActionKind> {
        match self {
            Self::Program | Self::Subcommand | Self::Command | Self::Effect | Self::Option(_) => {
                Some(ActionKind::Command)
            }
            Self::Host | Self::Url => Some(ActionKind::Url),
            Self::FileRead => Some(ActionKind::File(Access::Read)),
            Self::FileWrite => Some(ActionKind::File(Access::Write)),
            Self::PrincipalId | Self::Roles | Self::Attribute(_) | Self::Input(_) | Self::Marks => {
                None
            }
        }
    }

    /// Whether it is a value of the request's input or principal.
    pub fn is_sent(&self) -> bool {
        matches!(self, Self::Input(_) | Self::PrincipalId | Self::Roles | Self::Attribute(_))
    }

    /// Whether a test holds if any of its members passes, and otherwise fails.
    pub fn is_set(&self) -> bool {
        matches!(self, Self::Roles | Self::Marks)
    }

    /// Whether its value may be a number or a boolean. To any other, `5` and `true` are text.
    pub fn has_types(&self) -> bool {
        matches!(self, Self::Input(_) | Self::Option(_))
    }
}

impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Program => out.write_str("command.program"),
            Self::Subcommand => out.write_str("command.subcommand"),
            Self::Command => out.write_str("command"),
            Self::Effect => out.write_str("command.effect"),
            Self::Option(option) => write!(out, "command.options.{option}"),
            Self::Host => out.write_str("url.host"),
            Self::Url => out.write_str("url"),
            Self::FileRead => out.write_str("file.read"),
            Self::FileWrite => out.write_str("file.write"),
            Self::PrincipalId => out.write_str("principal.id"),
            Self::Roles => out.write_str("principal.roles"),
            Self::Attribute(name) => write!(out, "principal.attributes.{name}"),
            Self::Input(path) => write!(out, "input.{path}"),
            Self::Marks => out.write_str("session.marks"),
        }
    }
}
