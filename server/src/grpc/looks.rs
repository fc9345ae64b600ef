//! Between the engine's looks at a disk and the API's.

use callgate_engine::{Look, Seen};
use callgate_proto::v1;

pub fn look_to_api(from: Look) -> v1::Look {
    v1::Look {
        id: from.id,
        root: from.root,
        steps: from.steps,
        depth: from.depth,
        skips_hidden: from.skips_hidden,
        ignore_files: from.ignore_files,
        follows_links: from.follows_links,
        opens_links: from.opens_links,
        skipped_folders: from.skipped_folders,
        names: from.names,
        names_override: from.names_override,
        wanted: from.wanted,
        root_alias: from.root_alias,
        takes_tracked: from.takes_tracked,
        stops_at_links: from.stops_at_links,
    }
}

pub fn seen_from_api(from: v1::Seen) -> Seen {
    Seen { id: from.id, found: from.found, complete: from.complete }
}
