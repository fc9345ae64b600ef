//! The files that a patch touches.

use crate::Text;

/// A line of a patch that names a file.
#[derive(Clone, Copy, Debug)]
pub struct Marker<'a> {
    /// The whole line.
    pub line: Text<'a>,
    /// The file.
    pub path: Text<'a>,
    /// What is done to it.
    pub change: Change<'a>,
}

/// What a patch does to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change<'a> {
    /// It is added or deleted.
    Write,
    /// Its old content is read too.
    Edit,
    /// It gets the content of this other file.
    MoveFrom(Text<'a>),
}

/// The markers of a patch, in order.
///
/// Patch tools forgive space around a marker, so it is forgiven here too, except among the changes
/// to a file, where a leading space marks a line of context.
pub fn markers(patch: Text<'_>) -> impl Iterator<Item = Marker<'_>> {
    let (mut is_in_changes, mut updated) = (false, None);
    patch.0.lines().filter_map(move |written| {
        if is_in_changes && written.starts_with(' ') {
            return None;
        }
        let line = written.trim_start();
        let heading = line.strip_prefix("***")?.trim_start();
        let starts_changes = heading.starts_with("Update File:") || heading.starts_with("Move to:");
        is_in_changes = starts_changes && line.len() == written.len();

        let (verb, path) = heading.split_once(':')?;
        let path = Text(path.trim());
        let change = match verb {
            "Add File" | "Delete File" => Change::Write,
            "Update File" => {
                updated = Some(path);
                Change::Edit
            }
            "Move to" => updated.map_or(Change::Write, Change::MoveFrom),
            _ => return None,
        };
        Some(Marker { line: Text(line), path, change })
    })
}
