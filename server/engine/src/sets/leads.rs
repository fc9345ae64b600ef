//! What a place must be like for a set to have it. This only saves work: `cover` has the last word.

use std::cell::OnceCell;

use callgate_model::Budget;
use callgate_model::sets::{FileSet, Hidden, Overrides};
use smallvec::SmallVec;

use super::names;
use super::places::{Lead, Shape};
use crate::pattern::{Anchor, outline};

/// What one set asks of the paths in it.
pub(super) struct Demands<'s, 'a> {
    set: &'s FileSet<'a>,
    budget: &'s Budget,
    /// The segments of its glob.
    glob: SmallVec<[&'a str; 4]>,
    /// It may give a place another last name than the plainest.
    changes_names: bool,
    /// The name of each file that its walk picks matches one of these, unless any name will do.
    picked: OnceCell<Option<Vec<String>>>,
}

impl<'s, 'a> Demands<'s, 'a> {
    pub fn new(set: &'s FileSet<'a>, changes_names: bool, budget: &'s Budget) -> Self {
        let glob = set.glob.split('/').filter(|segment| !segment.is_empty()).collect();
        Self { set, budget, glob, changes_names, picked: OnceCell::new() }
    }

    /// Each place of this shape that the set has, `start` levels below its top, fits one of these.
    pub fn leads(&self, shape: Shape, start: usize) -> SmallVec<[Lead<'_>; 2]> {
        let (walk, mut leads) = (&self.set.walk, SmallVec::new());
        if shape.anchor == Anchor::Root || !shape.is_ascii || shape.levels == 0 {
            leads.push(Lead::Any);
            return leads;
        }
        let has_last_name = !shape.is_open && !self.changes_names;
        if self.glob.contains(&"**") {
            let is_flat = walk.depth == 0 && !walk.takes_folders_whole;
            let last = self.glob.last().filter(|_| is_flat && has_last_name);
            leads.push(last.map_or(Lead::Any, |last| lead_of(last, Lead::Ends)));
            return leads;
        }

        let walked = (start + shape.levels).saturating_sub(self.glob.len());
        let has_first_name = shape.levels > 1 || has_last_name;
        if (walked > walk.depth as usize && !walk.takes_folders_whole)
            || (has_first_name && shape.is_hidden && self.skips_hidden_at(start))
        {
            return leads;
        }
        let first = self.glob.get(start).filter(|_| has_first_name);
        let by_glob = first.map_or(Lead::Any, |first| lead_of(first, Lead::FirstNameEnds));
        if matches!(by_glob, Lead::Any)
            && has_last_name
            && walked > 0
            && let Some(picked) = self.picked()
        {
            leads.extend(picked.iter().map(|name| lead_of(name, Lead::Ends)));
        } else {
            leads.push(by_glob);
        }
        leads
    }

    /// Whether it passes over every name with a leading dot in a folder that is `level` levels down.
    fn skips_hidden_at(&self, level: usize) -> bool {
        let walk = &self.set.walk;
        match self.glob.get(level) {
            Some(segment) => !segment.starts_with('.') && !self.set.glob_matches_hidden,
            None => {
                walk.hidden != Hidden::Taken
                    && walk.overrides == Overrides::Nothing
                    && !walk.takes_folders_whole
            }
        }
    }

    fn picked(&self) -> Option<&Vec<String>> {
        let find = || {
            let walk = &self.set.walk;
            if walk.takes_folders_whole || !walk.spelling.is_known() {
                return None;
            }
            let names = names::picked(walk.picks, self.budget)?;
            Some(names.iter().map(|name| outline(name)).collect())
        };
        self.picked.get_or_init(find).as_ref()
    }
}

/// The lead that a glob for one name gives: the plain text at its end, or else its first.
fn lead_of<'g>(glob: &'g str, ends: fn(&'g str) -> Lead<'g>) -> Lead<'g> {
    if glob.contains("[:") {
        return Lead::Any;
    }
    let is_plain = |each: char| each.is_ascii_alphanumeric() || matches!(each, '.' | '_' | '-');
    let (_, ending) = glob.split_at(glob.trim_end_matches(is_plain).len());
    if !ending.is_empty() {
        return ends(ending);
    }
    // What stands in brackets or braces need not be in the name.
    match glob.trim_start_matches(['*', '?']).split(|each| !is_plain(each)).next() {
        Some(part) if !part.is_empty() && glob.is_ascii() => Lead::Holds(part),
        _ => Lead::Any,
    }
}
