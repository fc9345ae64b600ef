//! Finds the commands and files that are named in a program's own little language.

mod awk;
pub(crate) mod console;
pub(crate) mod jq;
pub(crate) mod literals;
mod sed;

use callgate_model::program::{Kind, Language};
use callgate_model::{Scratch, Text, Unknown, Word};

/// What a byte of code costs, in time and in memory: each may be a token or a mention.
const BYTE_STEPS: usize = 32;

/// Shell text that the code runs, or a file that it opens.
struct Mention<'a> {
    kind: Kind,
    text: Text<'a>,
    /// False if more is added to the text as the code runs.
    is_whole: bool,
}

impl Mention<'_> {
    /// A command that is made as the code runs.
    const UNKNOWN_SCRIPT: Self = Self { kind: Kind::Script, text: Text::new(""), is_whole: false };
}

/// The scripts that `code` runs and the files that it opens, in order.
pub(crate) fn mentions<'a>(
    scratch: Scratch<'a>,
    language: Language,
    code: &Word<'a>,
) -> Vec<(Kind, Word<'a>)> {
    if scratch.charge(BYTE_STEPS * code.text.len()).is_err() {
        return Vec::new();
    }
    let found = match language {
        Language::Sed => sed::mentions(code.text),
        Language::Awk => awk::mentions(code.text),
        Language::Jq | Language::Console | Language::Other => Vec::new(),
    };
    let to_word = |Mention { kind, text, is_whole }| {
        if is_whole {
            return (kind, Word { is_glob: false, ..code.part(text) });
        }
        (kind, Word::of(Text::concat(scratch, [text, Text::UNKNOWN]), Unknown::Word))
    };
    found.into_iter().map(to_word).collect()
}
