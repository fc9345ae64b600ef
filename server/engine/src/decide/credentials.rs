//! The default deny on reading files that look as if they hold credentials.

use std::sync::LazyLock;

use callgate_model::{Budget, FilePath};

use crate::pattern::{Glob, Place, Syntax};
use crate::sets::Places;

/// Where it says that such files are.
pub(super) static PLACES: LazyLock<Places> = LazyLock::new(|| {
    let globs = ["*.env", "*.env.*", "*.pem"].map(|text| Glob::new(text, Syntax::Wildcard));
    Places::new(globs.iter().flat_map(|it| Place::all_of(it, "", &Budget::for_policy())).collect())
});

/// The pattern that denies reading this file, if any does.
pub(super) fn pattern_for(path: &FilePath<'_>) -> Option<&'static str> {
    match path.folded.in_workspace.unwrap_or(path.folded.full) {
        path if path.ends_with(".env.example") => None,
        path if path.ends_with(".env") => Some("*.env"),
        path if path.ends_with(".pem") => Some("*.pem"),
        path if path.contains(".env.") => Some("*.env.*"),
        _ => None,
    }
}
