//! The filters of jq and yq.

use callgate_model::{Unknown, Word};

/// How the names start that read the environment or another file, or that run something.
const OUTWARD_NAMES: [&str; 8] =
    ["env", "ENV", "strenv", "import", "include", "load", "eval", "system"];

/// Whether a filter may use more than its input.
pub(crate) fn reaches_out(filter: &Word<'_>) -> bool {
    if filter.unknown > Unknown::Number {
        return true;
    }
    // With no escape and no comment, every other piece between its quotes is a string.
    match filter.text.known().filter(|code| !code.contains(['\\', '#'])) {
        Some(code) => code.split('"').step_by(2).any(has_outward_name),
        None => filter.text.known_parts().any(has_outward_name),
    }
}

/// A name after a dot is a field, as in `.env`, and one before a colon is a key, as in `{env: 1}`.
fn has_outward_name(code: &str) -> bool {
    let ends_path =
        |character: char| !character.is_ascii_alphanumeric() && !"_.".contains(character);
    let mut paths = code.split_inclusive(ends_path).filter(|path| *path != "env:");
    paths.any(|path| OUTWARD_NAMES.iter().any(|name| path.starts_with(name)))
}
