//! Finds the commands and files that are named in a program's own little language.

mod awk;
mod sed;

use bumpalo::Bump;
use schemars::JsonSchema;
use serde::Deserialize;

use super::command::{Arg, Doubt};
use super::programs::Kind;
use crate::text::join;

/// What a program's `code` is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Language {
    Sed,
    Awk,
}

/// Shell text that the code runs, or a file that it opens.
struct Mention<'a> {
    kind: Kind,
    text: &'a str,
    /// False if more is added to the text as the code runs.
    is_whole: bool,
}

impl Language {
    pub fn mentions<'a>(
        self,
        arena: &'a Bump,
        code: Arg<'a>,
    ) -> impl Iterator<Item = (Kind, Arg<'a>)> {
        let found = match self {
            Self::Sed => sed::mentions(code.text),
            Self::Awk => awk::mentions(code.text),
        };
        found.into_iter().map(move |Mention { kind, text, is_whole }| match is_whole {
            true => (kind, Arg { is_glob: false, ..code.part(text) }),
            false => (kind, Arg::unknown(Doubt::Word).part(join(arena, [text, "\0"], ""))),
        })
    }
}
