//! Follows the paths that `find` and its like print, to the command that is given them.

use bumpalo::collections::Vec as List;
use callgate_model::program::Kind;
use callgate_model::sets::{FileSet, Links, Manner, Walk};
use callgate_model::{Access, Command, Found, Text, Unknown, Word};

use super::{Interpreter, Sets, filters};
use crate::interpreter::found_paths::roots_of;
use crate::reading::Reading;

/// A command of the line whose paths are used.
#[derive(Clone, Copy)]
pub(in crate::interpreter) struct Finder<'a> {
    command: &'a Command<'a>,
    cwd: Text<'a>,
    sets: &'a [FileSet<'a>],
    /// The words that stand for its paths.
    paths: &'a [Word<'a>],
}

impl<'a> Interpreter<'a, '_> {
    /// Globs for the paths that a command finds, each of which knows its finder.
    pub(in crate::interpreter) fn paths_of_finder(
        &mut self,
        command: &'a Command<'a>,
        reading: &Reading<'a>,
        cwd: Text<'a>,
    ) -> &'a [Word<'a>] {
        if !self.pay(self.finders.len() * (16 + command.text.len() / 16)) {
            return &[];
        }
        // A loop, or a `cd` that may fail, meets the same command again. It must give the same words.
        let is_same = |it: &Finder<'a>| {
            it.command.position == command.position && it.command.words == command.words
        };
        if let Some(index) = self.finders.iter().position(is_same) {
            return self.find_again(index, reading, cwd);
        }
        let Ok(finder) = u8::try_from(self.finders.len()) else {
            self.hold("too many commands in it pass paths on");
            return &[];
        };
        let paths = self.marked(
            self.found_paths(reading, true),
            Found { first: finder, last: finder, is_filtered: false },
        );
        let sets = self.scratch.arena.alloc_slice_copy(&self.found_sets(command, reading, cwd));
        self.finders.push(Finder { command, cwd, sets, paths });
        paths
    }

    /// Adds to a finder's sets those that it has in another directory.
    fn find_again(&mut self, index: usize, reading: &Reading<'a>, cwd: Text<'a>) -> &'a [Word<'a>] {
        let Some(&finder) = self.finders.get(index) else { return &[] };
        if finder.cwd != cwd && self.pay(size_of_val(finder.sets)) {
            let mut sets = self.found_sets(finder.command, reading, cwd);
            sets.extend_from_slice(finder.sets);
            let sets = self.scratch.arena.alloc_slice_copy(&sets);
            self.finders.splice(index..=index, [Finder { cwd, sets, ..finder }]);
        }
        finder.paths
    }

    /// The same paths, after a command that may have dropped some.
    pub(in crate::interpreter) fn filtered(&self, paths: &'a [Word<'a>]) -> &'a [Word<'a>] {
        match paths.first().and_then(|path| path.found) {
            Some(found) => self.marked(paths, Found { is_filtered: true, ..found }),
            None => paths,
        }
    }

    /// The paths that a word such as `<(find .)` holds, if a finder printed them.
    pub(in crate::interpreter) fn paths_held_by(&self, word: &Word<'a>) -> Option<&'a [Word<'a>]> {
        let found = word.found?;
        let paths =
            self.finders_of(found)?.iter().flat_map(|finder| self.marked(finder.paths, found));
        Some(List::from_iter_in(paths.copied(), self.scratch.arena).into_bump_slice())
    }

    fn finders_of(&self, found: Found) -> Option<&[Finder<'a>]> {
        self.finders.get(usize::from(found.first)..=usize::from(found.last))
    }

    fn marked(&self, paths: &[Word<'a>], found: Found) -> &'a [Word<'a>] {
        if !self.pay(size_of_val(paths)) {
            return &[];
        }
        let marked = paths.iter().map(|path| Word { found: Some(found), ..*path });
        List::from_iter_in(marked, self.scratch.arena).into_bump_slice()
    }

    /// What a command finds.
    pub(super) fn found_sets(
        &mut self,
        command: &Command<'a>,
        reading: &Reading<'a>,
        cwd: Text<'a>,
    ) -> Sets<'a> {
        let (mut walk, mut is_exact) = filters::walk_of(self.scratch, command, reading);
        match walk.manner {
            // What git lists is the project, which is no set.
            Manner::Git => return Sets::new(),
            Manner::Plain | Manner::Fd if walk.links == Links::Skipped => {
                walk.links = Links::Opened
            }
            _ => {}
        }
        // What a search lists depends on what is in the files.
        is_exact &= matches!(walk.manner, Manner::Find | Manner::Fd);
        // An expression that is not followed may print a link.
        walk.stops_at_links &= is_exact;

        let mut roots = roots_of(reading);
        // With `-files0-from`, it is not known where it starts.
        if walk.manner == Manner::Find && reading.has(Kind::File) {
            roots.push(Word::of(Text::UNKNOWN, Unknown::Word));
        }
        let mut sets = Sets::new();
        for root in &roots {
            let found = self.sets_found_for(Access::Read, root, walk);
            sets.extend(found.unwrap_or_else(|| self.walks_from(Access::Read, cwd, root, walk)));
        }
        sets.iter_mut().for_each(|set| set.is_sure &= is_exact);
        sets
    }

    /// If `path` is one that a finder printed, all that it may be, for a program that walks so.
    pub(super) fn sets_found_for(
        &self,
        access: Access,
        path: &Word<'a>,
        walk: Walk<'a>,
    ) -> Option<Sets<'a>> {
        let found = path.found?;
        let (mut sets, mut is_printed) = (Sets::new(), false);
        for finder in self.finders_of(found)? {
            let bytes = size_of_val(finder) + size_of_val(finder.paths) + size_of_val(finder.sets);
            self.scratch.charge(bytes).ok()?;
            if path.text == Text::UNKNOWN || finder.paths.iter().any(|it| it.text == path.text) {
                sets.extend_from_slice(finder.sets);
                is_printed = true;
            }
        }
        for set in &mut sets {
            set.access = access;
            set.walk.takes_folders_whole |= walk.depth > 0;
            // A filter may have put a `/` after a link's name.
            let stops_too = walk.stops_at_links && !found.is_filtered;
            set.walk.stops_at_links &= set.walk.links == Links::Skipped || stops_too;
            // The second program's own filters are not followed.
            set.is_sure &= !found.is_filtered && !filters::leaves_some_out(&walk);
        }
        is_printed.then_some(sets)
    }
}
