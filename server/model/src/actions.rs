//! Collects the actions of a call.

use std::fmt::Display;
use std::ops::Range;

use bumpalo::collections::Vec as List;
use smallvec::SmallVec;

use crate::sets::FileSet;
use crate::text::GAP;
use crate::{
    Access, Action, Branch, Certainty, FilePath, PathResolver, Role, Scratch, Subject, Text,
};

/// What an action costs to read, besides its text. It bounds a call to some 20,000 of them.
const ACTION_STEPS: usize = 2000;
const MAX_PATH_BYTES: usize = 8 * 1024;

/// The actions of a call, as they are found.
pub struct Actions<'a> {
    /// The call's memory and budget.
    pub scratch: Scratch<'a>,
    /// Where the call is made.
    pub paths: &'a PathResolver<'a>,
    /// That of the actions which are added now.
    pub branch: Option<&'a Branch<'a>>,
    /// Some part of the call may make, move or change a file.
    pub may_change_disk: bool,
    forks: usize,
    list: List<'a, Action<'a>>,
    sets: List<'a, FileSet<'a>>,
    matches: List<'a, &'a [FileSet<'a>]>,
    unreadable: Option<&'a str>,
}

/// Why a file is touched: all of its action but the subject.
#[derive(Clone, Copy, Debug)]
pub struct Purpose<'a> {
    /// See [`Action::role`].
    pub role: Role,
    /// See [`Action::certainty`].
    pub certainty: Certainty,
    /// See [`Action::parent`].
    pub parent: Option<Subject<'a>>,
}

/// How far the reading of a call had got.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint<'a> {
    count: usize,
    sets: usize,
    unreadable: Option<&'a str>,
}

impl<'a> Actions<'a> {
    /// None yet.
    pub fn new(paths: &'a PathResolver<'a>) -> Self {
        let scratch = paths.scratch();
        let (list, sets) = (List::with_capacity_in(6, scratch.arena), List::new_in(scratch.arena));
        let matches = List::new_in(scratch.arena);
        Self {
            scratch,
            paths,
            branch: None,
            may_change_disk: false,
            forks: 0,
            list,
            sets,
            matches,
            unreadable: None,
        }
    }

    /// Adds an action, if the budget pays for it.
    pub fn push(&mut self, action: Action<'a>) {
        self.may_change_disk |= matches!(action.subject, Subject::Path(Access::Write, _));
        if self.scratch.charge(ACTION_STEPS).is_ok() {
            self.list.push(Action { branch: self.branch, ..action });
        }
    }

    /// Numbers a new fork. It is higher than that of any fork which it is in.
    pub fn new_fork(&mut self) -> usize {
        self.forks += 1;
        self.forks
    }

    /// Adds a set of files, if the budget pays for it.
    pub fn add_set(&mut self, set: FileSet<'a>) {
        if self.scratch.charge(ACTION_STEPS).is_ok() {
            self.sets.push(set);
        }
    }

    /// Takes the sets of files that have been added.
    pub fn take_sets(&mut self) -> &'a [FileSet<'a>] {
        std::mem::replace(&mut self.sets, List::new_in(self.scratch.arena)).into_bump_slice()
    }

    /// The sets that have been added since `start`.
    pub fn sets_since(&self, start: Checkpoint<'a>) -> &[FileSet<'a>] {
        self.sets.split_at(start.sets).1
    }

    /// Notes that the actions from `first` on [stand for](Action::stands_for) these sets.
    pub fn set_stands_for(&mut self, first: usize, sets: &[FileSet<'a>]) {
        if !sets.is_empty() && self.scratch.charge(size_of_val(sets)).is_ok() {
            let number = u32::try_from(self.matches.len()).ok();
            self.matches.push(self.scratch.arena.alloc_slice_copy(sets));
            self.list.iter_mut().skip(first).for_each(|action| action.stands_for = number);
        }
    }

    /// Takes what each glob and name filter matches. There is none if the call may change that.
    pub fn take_matches(&mut self) -> &'a [&'a [FileSet<'a>]] {
        if self.may_change_disk || self.unreadable.is_some() || self.scratch.budget.is_empty() {
            return &[];
        }
        std::mem::replace(&mut self.matches, List::new_in(self.scratch.arena)).into_bump_slice()
    }

    /// How many there are so far.
    pub fn count(&self) -> usize {
        self.list.len()
    }

    /// Where things stand, for [`Self::make_guesses`].
    pub fn checkpoint(&self) -> Checkpoint<'a> {
        Checkpoint { count: self.list.len(), sets: self.sets.len(), unreadable: self.unreadable }
    }

    /// Makes a guess of each action since `start`. What could not be read of them holds nothing.
    pub fn make_guesses(&mut self, start: Checkpoint<'a>) {
        self.unreadable = start.unreadable;
        self.sets.iter_mut().skip(start.sets).for_each(|set| set.is_guess = true);
        for action in self.list.iter_mut().skip(start.count) {
            action.certainty = Certainty::Guess;
            if action.role != Role::Listed {
                action.role = Role::Launched;
            }
        }
    }

    /// Gives an action a role that was not yet known when it was added.
    pub fn set_role(&mut self, index: usize, role: Role) {
        if let Some(action) = self.list.get_mut(index) {
            action.role = role;
        }
    }

    /// Gives these actions a parent that was not yet known when they were added.
    pub fn set_parent(&mut self, range: Range<usize>, parent: Subject<'a>) {
        for action in self.list.get_mut(range).into_iter().flatten() {
            action.parent = Some(parent);
        }
    }

    /// Moves these actions after all that were added since, which is the order a person reads in.
    pub fn move_to_end(&mut self, range: Range<usize>) {
        if let Some(tail) = self.list.get_mut(range.start..)
            && (1..tail.len()).contains(&range.len())
            && self.scratch.charge(size_of_val(tail) / 4).is_ok()
        {
            tail.rotate_left(range.len());
        }
    }

    /// Notes that part of the call cannot be read. The rest is still judged, as a deny beats a hold.
    pub fn hold(&mut self, why: impl Display) {
        // With the budget spent, text that could not be made looks unknown. The cause is the size.
        if self.unreadable.is_none() && !self.scratch.budget.is_empty() {
            self.unreadable = Some(self.scratch.arena.alloc_str(&why.to_string()));
        }
    }

    /// Where `path` leads from `directory`: as spelt, and through each symlink that is known.
    pub fn locate(
        &mut self,
        directory: Text<'a>,
        path: Text<'a>,
    ) -> SmallVec<[&'a FilePath<'a>; 2]> {
        if directory.len() + path.len() > MAX_PATH_BYTES {
            self.hold(format_args!("a path is longer than {MAX_PATH_BYTES} bytes"));
            return SmallVec::new();
        }
        self.paths.locate(directory, path)
    }

    /// Adds an action on each place that `path` leads to from `directory`.
    pub fn touch(
        &mut self,
        access: Access,
        directory: Text<'a>,
        path: Text<'a>,
        Purpose { role, certainty, parent }: Purpose<'a>,
    ) {
        for path in self.locate(directory, path) {
            self.push(Action {
                certainty,
                parent,
                ..Action::new(Subject::Path(access, path), role)
            });
        }
    }

    /// For a path with stars or gaps, adds the file that it would be if they were empty.
    pub fn touch_known_parts(
        &mut self,
        access: Access,
        mut directory: Text<'a>,
        mut path: Text<'a>,
        purpose: Purpose<'a>,
    ) {
        if path.contains_any(&['*', GAP]) {
            if !path.starts_with("/") {
                path = path.trim_start_matches(&['*', GAP, '/']);
            }
            path = path.fill_gaps(self.scratch, "").replace(self.scratch, "*", Text::default());
        } else if !directory.is_known() && !path.starts_with_any(&['/', '~']) {
            directory = self.paths.cwd();
        } else {
            return;
        }
        if !path.is_empty() && !path.ends_with("/") {
            self.touch(
                access,
                directory,
                path,
                Purpose { certainty: Certainty::Possible, ..purpose },
            );
        }
    }

    /// The actions, and why they may not be all.
    pub fn finish(self) -> (List<'a, Action<'a>>, Option<&'a str>) {
        let too_large = self.scratch.budget.is_empty().then_some("it is too large to read");
        (self.list, self.unreadable.or(too_large))
    }
}
