//! The places of many rules, filed so that a set meets only those that it may have.

use foldhash::HashMap;

use crate::pattern::{Anchor, Place};

/// Places in the order of their rules.
#[derive(Debug)]
pub(crate) struct Places {
    pub all: Box<[Place]>,
    pub(super) groups: Box<[Group]>,
}

/// All that bears on where in a set a place is tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub anchor: Anchor,
    /// How many `/` its plainest path has.
    pub slashes: usize,
    /// How many names that has.
    pub levels: usize,
    /// The first of them starts with a dot.
    pub is_hidden: bool,
    /// The last of them may be any.
    pub is_open: bool,
    pub is_ascii: bool,
    pub is_ssh_key: bool,
    pub is_unlikely: bool,
    pub only_asks: bool,
}

/// What the plainest path of a place must be like, in any letter case, for a set to have it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Lead<'l> {
    Any,
    Starts(&'l str),
    Ends(&'l str),
    Holds(&'l str),
    FirstNameEnds(&'l str),
}

/// The places of one shape.
#[derive(Debug)]
pub(super) struct Group {
    pub shape: Shape,
    /// Where each is in [`Places::all`].
    numbers: Vec<usize>,
    by_start: Sorted,
    /// These two have their text backwards.
    by_end: Sorted,
    by_end_of_first_name: Sorted,
    /// Every path in lower case, in one text, and where each ends in that.
    joined: String,
    ends: Vec<usize>,
}

/// Texts in lower case, each with the number of its place.
#[derive(Debug)]
struct Sorted(Vec<(Vec<u8>, usize)>);

impl Places {
    pub fn new(all: Vec<Place>) -> Self {
        let mut by_shape = HashMap::<Shape, Vec<(&str, usize)>>::default();
        for (number, place) in all.iter().enumerate() {
            by_shape.entry(Shape::of(place)).or_default().push((&place.plainest, number));
        }
        let mut groups =
            Vec::from_iter(by_shape.iter().map(|(shape, paths)| Group::new(*shape, paths)));
        // So that the same call always takes the same steps.
        groups.sort_by_key(|group| group.numbers.first().copied());
        Self { all: all.into(), groups: groups.into() }
    }
}

impl Shape {
    fn of(place: &Place) -> Self {
        let path = &place.plainest;
        Self {
            anchor: place.anchor,
            slashes: path.matches('/').count(),
            levels: levels(path),
            is_hidden: path.starts_with('.'),
            is_open: place.folder.is_some(),
            is_ascii: path.is_ascii(),
            is_ssh_key: place.is_ssh_key(),
            is_unlikely: place.is_unlikely,
            only_asks: place.only_asks,
        }
    }
}

/// How many names a path has.
pub(super) fn levels(path: &str) -> usize {
    path.as_bytes().split(|&byte| byte == b'/').filter(|name| !name.is_empty()).count()
}

impl Group {
    fn new(shape: Shape, paths: &[(&str, usize)]) -> Self {
        let sorted = |key: fn(&str) -> Vec<u8>| {
            let mut keys = Vec::from_iter(paths.iter().map(|&(path, number)| (key(path), number)));
            keys.sort_unstable();
            Sorted(keys)
        };
        let (mut joined, mut ends) = (String::new(), Vec::new());
        for (path, _) in paths {
            joined.push_str(path);
            ends.push(joined.len());
        }
        joined.make_ascii_lowercase();
        Self {
            shape,
            joined,
            ends,
            numbers: paths.iter().map(|(_, number)| *number).collect(),
            by_start: sorted(|path| forwards(path).collect()),
            by_end: sorted(|path| forwards(path).rev().collect()),
            by_end_of_first_name: sorted(|path| {
                forwards(path.split_once('/').map_or(path, |(first, _)| first)).rev().collect()
            }),
        }
    }

    /// What it costs to follow a lead, besides each place that is found.
    pub fn steps(&self, lead: Lead<'_>) -> usize {
        128 + if let Lead::Holds(_) = lead { self.joined.len() } else { 0 }
    }

    /// Tells `found` the number of each place that fits a lead, and maybe of others.
    pub fn find(&self, lead: Lead<'_>, mut found: impl FnMut(usize)) {
        match lead {
            Lead::Holds(part) => {
                let part = part.to_ascii_lowercase();
                let (finder, mut from) = (memchr::memmem::Finder::new(&part), 0);
                while let Some(at) =
                    self.joined.as_bytes().get(from..).and_then(|it| finder.find(it))
                {
                    let index = self.ends.partition_point(|end| *end <= from + at);
                    let Some((number, end)) = self.numbers.get(index).zip(self.ends.get(index))
                    else {
                        break;
                    };
                    found(*number);
                    from = *end;
                }
            }
            Lead::Any => self.numbers.iter().copied().for_each(found),
            Lead::Starts(start) => self.by_start.find(forwards(start), found),
            Lead::Ends(end) => self.by_end.find(forwards(end).rev(), found),
            Lead::FirstNameEnds(end) => self.by_end_of_first_name.find(forwards(end).rev(), found),
        }
    }
}

impl Sorted {
    fn find(&self, start: impl Iterator<Item = u8> + Clone, mut found: impl FnMut(usize)) {
        let first = self.0.partition_point(|(key, _)| key.iter().copied().lt(start.clone()));
        for (key, number) in self.0.iter().skip(first) {
            let mut key = key.iter();
            if !start.clone().all(|byte| key.next() == Some(&byte)) {
                break;
            }
            found(*number);
        }
    }
}

fn forwards(text: &str) -> impl DoubleEndedIterator<Item = u8> + Clone {
    text.bytes().map(|byte| byte.to_ascii_lowercase())
}
