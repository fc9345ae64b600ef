//! Collects the actions of a call.

use std::fmt::Display;
use std::ops::Range;

use bumpalo::collections::Vec as List;

use super::{Action, Need, Origin, Place, Site, Subject, ToolName};
use crate::rule::Access;
use crate::text::UNKNOWN;

const MAX_ACTIONS: usize = 20_000;
const MAX_PATH: usize = 8 * 1024;

pub(crate) struct Actions<'a> {
    pub site: Site<'a>,
    /// The parts of the command that are only written to files.
    pub contents: List<'a, &'a str>,
    list: List<'a, Action<'a>>,
    unreadable: Option<&'a str>,
}

impl<'a> Actions<'a> {
    pub fn new(site: Site<'a>) -> Self {
        Self {
            site,
            contents: List::new_in(site.arena),
            list: List::with_capacity_in(6, site.arena),
            unreadable: None,
        }
    }

    pub fn push(&mut self, action: Action<'a>) {
        if self.list.len() < MAX_ACTIONS {
            self.list.push(action);
        } else {
            self.hold(format_args!("it takes more than {MAX_ACTIONS} actions"));
        }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Moves these actions after all that were added since.
    pub fn move_to_end(&mut self, range: Range<usize>) {
        if let Some(tail) = self.list.get_mut(range.start..) {
            tail.rotate_left(range.len().min(tail.len()));
        }
    }

    /// Notes that part of the call cannot be read. The rest is still judged, as a deny beats a hold.
    pub fn hold(&mut self, why: impl Display) {
        if self.unreadable.is_none() {
            self.unreadable = Some(self.site.arena.alloc_str(&why.to_string()));
        }
    }

    /// Where `path` leads from `directory`: as spelt, and through each symlink that is known.
    pub fn places(
        &mut self,
        directory: &'a str,
        path: &'a str,
    ) -> impl Iterator<Item = &'a Place<'a>> + use<'a> {
        let fits = directory.len() + path.len() <= MAX_PATH;
        if !fits {
            self.hold(format_args!("a path is longer than {MAX_PATH} bytes"));
        }
        let ends = fits.then(|| self.site.ends(self.site.locate(directory, path)));
        ends.into_iter().flatten()
    }

    /// Adds an access that is judged as `read_file` or `write_file` would be.
    pub fn touch(
        &mut self,
        access: Access,
        directory: &'a str,
        path: &'a str,
        need: Need,
        origin: Origin,
    ) {
        for place in self.places(directory, path) {
            self.push(Action::effect(access, place, need, origin));
        }
    }

    /// Tries against denies what is known of a path that has stars or unknown parts.
    pub fn touch_known_parts(
        &mut self,
        access: Access,
        directory: &'a str,
        path: &'a str,
        origin: Origin,
    ) {
        let (arena, start) = (self.site.arena, self.site.cwd);
        let mut guess = |directory, path: &'a str| {
            if !path.is_empty() && !path.ends_with('/') {
                self.touch(access, directory, path, Need::Nothing, origin);
            }
        };
        let vague = ['*', UNKNOWN];
        if path.contains(vague) {
            let bare = path.trim_start_matches(|each| vague.contains(&each) || each == '/');
            let path = if path.starts_with('/') { path } else { bare };
            guess(directory, arena.alloc_str(&path.replace(vague, "")));
        } else if directory.contains(UNKNOWN) && !path.starts_with(['/', '~']) {
            guess(start, path);
        }
    }

    /// The actions, with one for the tool itself if none is its own, and why they may not be all.
    pub fn finish(mut self, tool: ToolName<'a>) -> (&'a [Action<'a>], Option<&'a str>) {
        let is_own =
            |action: &Action<'_>| action.origin == Origin::Tool && action.need != Need::Nothing;
        if self.unreadable.is_some() || !self.list.iter().any(is_own) {
            self.list.push(Action::new(tool, Subject::None));
        }
        (self.list.into_bump_slice(), self.unreadable)
    }
}
