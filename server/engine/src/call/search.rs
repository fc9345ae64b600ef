//! The actions of a search: the search itself, and a read of each place where it looks.

use super::fields::Lists;
use super::input::Value;
use super::read::Reader;
use super::{Action, Arguments, Need, Origin, Place, Subject};
use crate::braces::Braces;
use crate::rule::Access;

impl<'a> Reader<'a> {
    /// With `is_glob`, the pattern is itself a glob for paths.
    pub fn search(&mut self, pattern: &'a str, is_glob: bool) {
        let (site, row) = (self.actions.site, self.row);
        let include = self.text(&row.include).filter(|include| !include.is_empty());
        let given = self.values(&row.search, Lists::Allowed);
        for &path in given.iter().flat_map(Value::as_slice).chain(given.is_empty().then_some(&"")) {
            for place in self.actions.places(site.cwd, path) {
                // A search of the whole workspace names no path.
                let named = (!path.is_empty() || !site.starts_at_root()).then_some(place);
                let arguments =
                    site.arena.alloc(Arguments { path: named, include, ..Arguments::default() });
                let search = Action::new(self.tool, Subject::Text(pattern));
                self.actions.push(Action { arguments: Some(arguments), ..search });
                named.into_iter().for_each(|place| self.look_in(place));
            }
            let directory = site.join(site.cwd, path);
            for glob in if is_glob { self.spellings(pattern) } else { Vec::new() } {
                self.look_below(directory, glob);
            }
            let includes = include.map(|include| self.spellings(include)).unwrap_or_default();
            // Hosts take a list here too, and `!` leaves files out.
            let includes = includes.iter().flat_map(|globs| globs.split([' ', ',']));
            for glob in includes.filter(|glob| !glob.is_empty() && !glob.starts_with('!')) {
                self.look_below(directory, glob);
                self.actions.touch(Access::Read, directory, glob, Need::Nothing, Origin::Search);
                self.actions.touch_known_parts(Access::Read, directory, glob, Origin::Search);
            }
        }
    }

    fn look_in(&mut self, place: &Place<'a>) {
        let place = self.actions.site.arena.alloc(Place { is_searched: true, ..*place });
        self.actions.push(Action::effect(Access::Read, place, Need::Named, Origin::Search));
    }

    /// Looks in the directory that a glob starts with, if it names one.
    fn look_below(&mut self, directory: &'a str, glob: &'a str) {
        let fixed = glob.split(['*', '?', '[']).next().unwrap_or_default();
        let top = if glob.contains("../") {
            Some(glob)
        } else {
            fixed.rfind('/').and_then(|at| fixed.get(..=at))
        };
        for place in top.map(|top| self.actions.places(directory, top)).into_iter().flatten() {
            self.look_in(place);
        }
    }

    /// What a glob's braces stand for.
    fn spellings(&mut self, glob: &'a str) -> Vec<&'a str> {
        let marks: Vec<usize> = glob.match_indices(['{', ',', '}']).map(|(at, _)| at).collect();
        let braces = Braces { text: glob, marks: &marks, lone: |item| Some(vec![item.into()]) };
        let texts = braces.expand().unwrap_or_else(|_| {
            self.actions.hold("a glob's braces stand for too many names");
            Vec::new()
        });
        texts.iter().map(|text| &*self.actions.site.arena.alloc_str(text)).collect()
    }
}
