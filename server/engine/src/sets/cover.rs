//! Whether one path is in a set.

use callgate_model::sets::{FileSet, Filter, Hidden, Overrides};
use callgate_model::text::fold_case;
use callgate_model::{Budget, Text};
use smallvec::SmallVec;

use super::look::skips_hidden;
use crate::matcher::Match;
use crate::pattern::{Pattern, Syntax, matches_segments};

/// What one test of a filter costs, besides its glob.
const TEST_STEPS: usize = 32;

/// A file or a folder that may be in a set.
#[derive(Clone, Copy)]
pub(crate) struct Member<'e> {
    /// From the set's folder. Empty for that itself.
    pub path: &'e str,
    pub is_folder: bool,
    /// A look has found it, and so has already passed over what is hidden or ignored.
    pub is_seen: bool,
}

/// Whether a set has it. It is in doubt where the path does not tell.
pub(crate) fn covers(set: &FileSet<'_>, member: Member<'_>, budget: &Budget) -> Match {
    if budget.charge(TEST_STEPS + 4 * (member.path.len() + set.glob.len())).is_err() {
        return Match::No;
    }
    let names: SmallVec<[_; 8]> = member.path.split('/').filter(|name| !name.is_empty()).collect();
    let glob: SmallVec<[_; 8]> = set.glob.split('/').filter(|name| !name.is_empty()).collect();
    let cover = Cover { set, member, names: &names, budget };
    cover.by_glob(&glob, 0)
}

struct Cover<'c, 'a> {
    set: &'c FileSet<'a>,
    member: Member<'c>,
    /// The segments of the member's path.
    names: &'c [&'c str],
    budget: &'c Budget,
}

impl Cover<'_, '_> {
    /// Matches what is left of the glob, from the name at `level` on, and then walks.
    fn by_glob(&self, mut glob: &[&str], mut level: usize) -> Match {
        let mut so_far = Match::Yes;
        while let [segment, rest @ ..] = glob {
            if *segment == "**" {
                return so_far.min(self.past_any_folders(rest, level));
            }
            let Some(name) = self.names.get(level) else { return Match::No };
            so_far = so_far.min(self.shell_matches(segment, name));
            if so_far == Match::No {
                return Match::No;
            }
            (glob, level) = (rest, level + 1);
        }
        if self.set.glob.ends_with('/') && level == self.names.len() && !self.member.is_folder {
            return Match::No;
        }
        so_far.min(self.by_walk(level))
    }

    /// A `**` is one folder to bash, and any number to zsh or with `globstar`.
    fn past_any_folders(&self, rest: &[&str], level: usize) -> Match {
        let mut best = Match::No;
        for (count, name) in self.names.iter().skip(level).enumerate() {
            if self.budget.charge(TEST_STEPS).is_err() {
                return Match::No;
            }
            // At the end of a glob it stands for the last name too.
            let (rest, in_bash) = if rest.is_empty() { (&["*"][..], 0) } else { (rest, 1) };
            let at_most = if count == in_bash { Match::Yes } else { Match::Doubt };
            best = best.max(at_most.min(self.by_glob(rest, level + count)));
            if name.starts_with('.') && !self.set.glob_matches_hidden {
                break;
            }
        }
        best
    }

    fn shell_matches(&self, glob: &str, name: &str) -> Match {
        if name.starts_with('.') && !glob.starts_with('.') && !self.set.glob_matches_hidden {
            return Match::No;
        }
        let matches = self.name_matches(glob, name, false);
        if matches == Match::No && glob.contains('[') {
            // The brackets may have been quoted.
            return self.name_matches(&glob.replace('[', "\\["), name, false).min(Match::Doubt);
        }
        matches
    }

    /// Goes down to the member from the operand, which is `start` levels below the set's folder.
    fn by_walk(&self, start: usize) -> Match {
        let (walk, end) = (&self.set.walk, self.names.len());
        let (mut reached, mut taken) = (Match::Yes, Match::No);
        for level in start..=end {
            let depth = level - start;
            if depth > walk.depth as usize {
                break;
            }
            let is_filtered = depth > 0 || (walk.filters_operands && (level > 0 || level == end));
            let test = |filter| self.test(filter, level, depth, false);
            if depth > 0 && self.is_hidden(level) {
                let is_picked =
                    if walk.overrides == Overrides::Nothing { Match::No } else { test(walk.picks) };
                reached = reached.min(match walk.hidden {
                    Hidden::Taken => Match::Yes,
                    Hidden::Skipped if self.member.is_seen && skips_hidden(self.set) => Match::Yes,
                    Hidden::Either if self.member.is_seen => is_picked.max(Match::Doubt),
                    Hidden::Skipped | Hidden::Either => is_picked,
                });
            }
            if reached == Match::No {
                break;
            }
            if level == end || walk.takes_folders_whole {
                let is_tested = is_filtered || walk.takes_folders_whole;
                taken =
                    taken.max(reached.min(if is_tested { test(walk.picks) } else { Match::Yes }));
            }
            if level < end && is_filtered {
                reached = reached.min(opposite(test(walk.prunes)));
            }
        }
        taken
    }

    fn is_hidden(&self, level: usize) -> bool {
        let name = level.checked_sub(1).and_then(|index| self.names.get(index));
        self.set.walk.hidden != Hidden::Taken && name.is_some_and(|name| name.starts_with('.'))
    }

    /// Tries a filter on what stands `level` names down the member's path.
    fn test(&self, filter: &Filter<'_>, level: usize, depth: usize, any_case: bool) -> Match {
        if self.budget.charge(TEST_STEPS).is_err() {
            return Match::No;
        }
        let test = |filter| self.test(filter, level, depth, any_case);
        match *filter {
            Filter::Always => Match::Yes,
            Filter::Never => Match::No,
            Filter::Unknown => Match::Doubt,
            Filter::IsFolder => (level < self.names.len() || self.member.is_folder).into(),
            Filter::MinDepth(least) => (depth >= least as usize).into(),
            Filter::Name(glob) => match level.checked_sub(1).and_then(|at| self.names.get(at)) {
                Some(name) => self.name_matches(glob, name, any_case),
                None => {
                    let name = self.set.walk.spelling.trim_end_matches(&['/']).after_last(&['/']);
                    name.known().map_or(Match::Doubt, |it| self.name_matches(glob, it, any_case))
                }
            },
            Filter::Path(glob) => self.spelt(level).map_or(Match::Doubt, |path| {
                in_some_case(glob, &path, any_case, |glob, path| {
                    Pattern::of_text(glob, Syntax::Glob, self.budget)
                        .matches(Text::new(path), self.budget)
                })
            }),
            Filter::Segments(glob) => self.spelt(level).map_or(Match::Doubt, |path| {
                self.name_matches(glob, path.trim_start_matches("./"), any_case)
            }),
            Filter::AnyCase(within) => self.test(within, level, depth, true),
            Filter::Not(within) => opposite(test(within)),
            Filter::And(first, second) => match test(first) {
                Match::No => Match::No,
                first => first.min(test(second)),
            },
            Filter::Or(first, second) => match test(first) {
                Match::Yes => Match::Yes,
                first => first.max(test(second)),
            },
        }
    }

    /// The path as the program spells it, if that is known.
    fn spelt(&self, level: usize) -> Option<String> {
        let mut path = self.set.walk.spelling.known()?.to_owned();
        self.budget.charge(path.len() + self.member.path.len()).ok()?;
        for name in self.names.iter().take(level) {
            if !path.is_empty() && !path.ends_with('/') {
                path.push('/');
            }
            path.push_str(name);
        }
        Some(path)
    }

    fn name_matches(&self, glob: &str, name: &str, any_case: bool) -> Match {
        in_some_case(glob, name, any_case, |glob, name| matches_segments(glob, name, self.budget))
    }
}

/// A match in another letter case is in doubt, since the file system may take it for the same name.
fn in_some_case(
    glob: &str,
    text: &str,
    any_case: bool,
    matches: impl Fn(&str, &str) -> bool,
) -> Match {
    let has_case = |text: &str| text.bytes().any(|it| it.is_ascii_uppercase() || !it.is_ascii());
    if glob.contains("[:") {
        Match::Doubt
    } else if matches(glob, text) {
        Match::Yes
    } else if (has_case(glob) || has_case(text)) && matches(&fold_case(glob), &fold_case(text)) {
        if any_case { Match::Yes } else { Match::Doubt }
    } else {
        Match::No
    }
}

fn opposite(matched: Match) -> Match {
    match matched {
        Match::No => Match::Yes,
        Match::Doubt => Match::Doubt,
        Match::Yes => Match::No,
    }
}
