//! The filters of jq and yq.

use callgate_model::{Unknown, Word};

/// How the names start that read the environment or another file, or that run something.
const OUTWARD_NAMES: [&str; 8] =
    ["env", "ENV", "strenv", "import", "include", "load", "eval", "system"];

/// Whether a filter may use more than its input. A name after a dot is a field, as in `.env`.
pub(crate) fn reaches_out(filter: &Word<'_>) -> bool {
    let is_in_path =
        |character: char| character.is_ascii_alphanumeric() || "_.".contains(character);
    let mut paths = filter.text.known_parts().flat_map(|part| part.split(|it| !is_in_path(it)));
    filter.unknown > Unknown::Number
        || paths.any(|path| OUTWARD_NAMES.iter().any(|name| path.starts_with(name)))
}
