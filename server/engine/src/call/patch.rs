//! The files that a patch touches.

/// A line of a patch that names a file.
pub(crate) struct Marker<'a> {
    pub line: &'a str,
    pub path: &'a str,
    /// The file's old content is read.
    pub edits: bool,
}

const MARKERS: [(&str, bool); 4] =
    [("Add File:", false), ("Update File:", true), ("Delete File:", false), ("Move to:", false)];

/// Patch tools forgive space around a marker, so it is forgiven here too, except among the
/// changes to a file, where a leading space marks a line of context.
pub(crate) fn markers(patch: &str) -> impl Iterator<Item = Marker<'_>> {
    let mut is_in_changes = false;
    patch.lines().filter_map(move |written| {
        let line =
            Some(written.trim_start()).filter(|_| !is_in_changes || !written.starts_with(' '))?;
        let rest = line.strip_prefix("***")?.trim_start();
        let changes = rest.starts_with("Update File:") || rest.starts_with("Move to:");
        is_in_changes = changes && line.len() == written.len();
        let (path, edits) =
            MARKERS.iter().find_map(|&(name, edits)| Some((rest.strip_prefix(name)?, edits)))?;
        Some(Marker { line, path: path.trim(), edits })
    })
}
