//! What a caller that sees the disk is to look for.

use std::hash::{Hash, Hasher};

use callgate_model::Budget;
use callgate_model::path::is_absolute;
use callgate_model::sets::{FileSet, Hidden, Links, Look, Manner, Overrides, Seen};
use siphasher::sip::SipHasher13;

use super::cover::{Member, covers};
use super::names;
use crate::matcher::Match;
use crate::pattern::{Place, matches_segments, outline, pieces_of_glob};

/// What a byte of a look costs: it is copied, hashed and sent.
const BYTE_STEPS: usize = 16;

/// The look that finds every file of a set which may be at one of these places. It may find more.
/// There is none if it is not known where the set is.
pub(crate) fn look_for<'p>(
    set: &FileSet<'_>,
    places: impl Iterator<Item = &'p Place>,
    budget: &Budget,
) -> Option<Look> {
    look_wanting(set, places.map(|place| place.outline.as_str()), budget)
}

/// The look that finds every file of a set, whatever the rules say of it.
pub(crate) fn look_for_any(set: &FileSet<'_>, budget: &Budget) -> Option<Look> {
    // To some shells `.*` matches `.` and `..`, which no look lists.
    for segment in set.glob.split('/').filter(|segment| segment.starts_with('.')) {
        let matches = |name| matches_segments(segment, name, budget);
        if segment.contains("[:") || matches(".") || matches("..") {
            return None;
        }
    }
    look_wanting(set, ["*"].into_iter(), budget)
}

/// Whether the answer to [`look_for_any`] shows that a set has nothing in it.
pub(crate) fn is_empty(set: &FileSet<'_>, seen: &Seen, budget: &Budget) -> bool {
    // The shell may have been given `dotglob` before this call.
    let set = &FileSet { glob_matches_hidden: true, ..*set };
    for path in seen.found.keys() {
        let is_folder = path.ends_with('/');
        let member = Member { path: path.trim_end_matches('/'), is_folder, is_seen: true };
        // The folder that a walk starts from is judged by its own name.
        if path != "/" && covers(set, member, budget) != Match::No {
            return false;
        }
    }
    seen.complete && !budget.is_empty()
}

fn look_wanting<'w>(
    set: &FileSet<'_>,
    wanted: impl Iterator<Item = &'w str>,
    budget: &Budget,
) -> Option<Look> {
    let (walk, root) = (&set.walk, set.folder.exact.full);
    let mut look = Look {
        root: root.known().filter(|_| is_absolute(root))?.into(),
        root_alias: set.copied_to.map_or(Some(""), |to| to.exact.full.known())?.into(),
        depth: walk.depth,
        skips_hidden: skips_hidden(set),
        ignore_files: walk.ignore_files.iter().map(|name| name.to_string()).collect(),
        follows_links: walk.links == Links::Followed
            || (walk.links == Links::Opened && walk.takes_folders_whole),
        opens_links: walk.links == Links::Opened,
        takes_tracked: walk.manner == Manner::Git && !walk.ignore_files.is_empty(),
        ..Look::default()
    };
    for pattern in wanted {
        budget.charge(BYTE_STEPS * (8 + pattern.len())).ok()?;
        look.wanted.push(pattern.into());
    }
    look.wanted.sort_unstable();
    look.wanted.dedup();

    let mut goes_anywhere = walk.takes_folders_whole;
    for segment in set.glob.split('/').filter(|segment| !segment.is_empty()) {
        if segment == "**" {
            (goes_anywhere, look.follows_links) = (true, true);
            break;
        }
        // Brackets may have been quoted, and so stand for more than one character.
        let step = pieces_of_glob(segment, budget).pop().filter(|_| !segment.contains("[:"));
        look.steps.push(step.map_or("*".into(), |pieces| outline(&pieces)));
    }
    if goes_anywhere {
        look.depth = u32::MAX;
        look.ignore_files.clear();
    } else {
        look.stops_at_links = walk.stops_at_links;
        names::add_pruned(walk.prunes, &mut look.skipped_folders, budget);
        look.names_override = walk.overrides == Overrides::HiddenAndIgnored;
        match names::picked(walk.picks, budget) {
            Some(names) => look.names.extend(names.iter().map(|name| outline(name))),
            None if look.names_override => look.names.push("*".into()),
            None => {}
        }
    }

    let mut hasher = SipHasher13::new();
    look.hash(&mut hasher);
    look.id = format!("{:016x}", hasher.finish());
    Some(look)
}

/// Whether the look for a set passes over just the hidden names that its program does.
pub(super) fn skips_hidden(set: &FileSet<'_>) -> bool {
    let walk = &set.walk;
    walk.hidden == Hidden::Skipped
        && walk.overrides != Overrides::Hidden
        && !walk.takes_folders_whole
        && !set.glob.contains("**")
}
