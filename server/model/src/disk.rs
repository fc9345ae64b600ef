//! What a caller that sees the disk is asked to look for, and what it answers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// What a request says of the files on its caller's disk.
#[derive(Clone, Copy, Debug, Default)]
pub enum Disk<'a> {
    /// Nothing.
    #[default]
    Unseen,
    /// The caller can look, if it is told what for.
    Offered,
    /// It has looked.
    Seen(&'a [Seen]),
}

/// What to look for. The API's message of this name describes each field.
#[expect(missing_docs, reason = "see `proto/callgate/v1/decision.proto`")]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Look {
    pub id: String,
    pub root: String,
    pub steps: Vec<String>,
    pub depth: u32,
    pub skips_hidden: bool,
    pub ignore_files: Vec<String>,
    pub follows_links: bool,
    pub opens_links: bool,
    pub skipped_folders: Vec<String>,
    pub names: Vec<String>,
    pub names_override: bool,
    pub wanted: Vec<String>,
    pub root_alias: String,
    pub takes_tracked: bool,
    pub stops_at_links: bool,
}

/// The answer to a [`Look`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Seen {
    /// The look's own.
    pub id: String,
    /// Each path from the look's root, with where it leads if that is through a symlink. A folder's
    /// ends in `/`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub found: BTreeMap<String, String>,
    /// The look got to its end, so nothing else is there.
    pub complete: bool,
}

impl Look {
    /// The rest of a call's sets are judged with no disk.
    pub const MAX_PER_CALL: usize = 64;
}

impl<'a> Disk<'a> {
    /// The answers, if there are any.
    pub fn seen(self) -> &'a [Seen] {
        if let Self::Seen(seen) = self { seen } else { &[] }
    }
}
