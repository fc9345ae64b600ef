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

/// Patch tools forgive space around a marker, so it is forgiven here too.
pub(crate) fn markers(patch: &str) -> impl Iterator<Item = Marker<'_>> {
    patch.lines().filter_map(|line| {
        let rest = line.trim_start().strip_prefix("***")?.trim_start();
        let (path, edits) =
            MARKERS.iter().find_map(|&(name, edits)| Some((rest.strip_prefix(name)?, edits)))?;
        Some(Marker { line, path: path.trim(), edits })
    })
}
