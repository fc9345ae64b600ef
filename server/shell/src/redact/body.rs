//! What is kept of one heredoc, here-string or patch.

use std::ops::Range;

use callgate_model::{Text, patch};

use crate::trace::TypedInput;

/// What stands for the text of a here-string, which cannot be empty.
const ELLIPSIS: &str = "…";
/// The lines of a patch that hold neither a file's name nor its content.
const PATCH_FRAME: [&str; 3] = ["*** Begin Patch", "*** End Patch", "*** End of File"];

/// A range to cut, and what takes its place.
pub(super) type Cut = (Range<usize>, String);

/// The cuts in a body's source that leave just its expansions, and its markers if it is a patch.
pub(super) fn cuts_in(input: &TypedInput<'_>, text: &str, is_patch: bool) -> Vec<Cut> {
    let span = input.body.span.clone();
    let mut kept = input.body.expansions.to_vec();
    if is_patch && !input.is_heredoc && kept.is_empty() {
        return vec![(span, single_quoted(&patch_outline(input.value)))];
    }
    if is_patch && input.is_heredoc {
        let lines = outline_ranges(text).into_iter();
        kept.extend(lines.map(|line| span.start + line.start..span.start + line.end));
    }
    kept.sort_by_key(|range| range.start);
    kept.push(span.end..span.end);

    let mut cuts = Vec::new();
    let mut done = span.start;
    for range in kept {
        if range.start > done {
            // What is kept of a heredoc stands on lines of its own.
            let starts_line = input.body.source.get(..done).is_some_and(|it| it.ends_with('\n'));
            let filler = match (input.is_heredoc, starts_line) {
                (false, _) => ELLIPSIS,
                (true, false) => "\n",
                (true, true) => "",
            };
            cuts.push((done..range.start, filler.to_owned()));
        }
        done = done.max(range.end);
    }
    cuts
}

/// The whole lines of a patch that are its markers or its frame.
fn outline_ranges(text: &str) -> Vec<Range<usize>> {
    let mut markers = patch::markers(Text::new(text)).peekable();
    let mut ranges = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let is_this_line = |marker: &patch::Marker<'_>| {
            marker.line.trim_end_matches(&['\r'])
                == line.trim_start().trim_end_matches(['\r', '\n'])
        };
        if markers.next_if(is_this_line).is_some() || PATCH_FRAME.contains(&line.trim_end()) {
            ranges.push(start..start + line.len());
        }
        start += line.len();
    }
    ranges
}

/// A patch with just its markers and its frame.
pub(super) fn patch_outline(patch: Text<'_>) -> String {
    let text = patch.to_string();
    outline_ranges(&text).into_iter().filter_map(|range| text.get(range)).collect()
}

pub(super) fn single_quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
