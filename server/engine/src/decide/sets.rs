//! Judges sets of files. Each comes down to some paths, which are judged as any others are: those
//! that the caller saw on its disk, or else those at which the rules say that a file is.

use bumpalo::collections::Vec as List;
use callgate_model::sets::{Disk, FileSet, Look, Seen};
use callgate_model::{Access, Action, Certainty, FilePath, PathResolver, Role, Subject, Text};

use super::credentials;
use super::judge::Judge;
use super::ruling::{Basis, Outcome, RuledAction, Ruling};
use crate::matcher::Match;
use crate::pattern::Exclusion;
use crate::sets::{self, Member, Places, Suspects};

/// The most exclusions that a reason lists.
const MAX_EXCLUSIONS: usize = 24;

/// Why a file of a set stops its call.
#[derive(Debug)]
pub(super) struct InSet<'a> {
    /// What is said of the file itself.
    pub ruling: Ruling<'a>,
    /// The file is there, and the set has it.
    pub is_sure: bool,
    /// How the call would pass.
    pub advice: &'a str,
}

/// The files of one set that stop its call.
#[derive(Default)]
struct Hits<'a> {
    /// The one that is cited, with whether it is sure.
    worst: Option<(RuledAction<'a>, bool)>,
    exclusions: Vec<Exclusion>,
}

/// One set, while it is judged.
struct JudgedSet<'c, 'a> {
    set: &'a FileSet<'a>,
    paths: &'a PathResolver<'a>,
    places: &'c [&'a Places],
    hits: Hits<'a>,
}

impl<'a: 's, 's> Judge<'a, 's> {
    /// Adds a ruling for each set that has, or may have, a file which stops the call. Adds to
    /// `looks` what the caller should look for first, if it has offered to.
    pub(super) fn rule_sets(
        &mut self,
        paths: &'a PathResolver<'a>,
        disk: Disk<'a>,
        ruled: &mut List<'a, RuledAction<'a>>,
        looks: &mut Vec<Look>,
    ) {
        let budget = self.context.scratch.budget;
        let mut stopped = Vec::new();
        for set in self.reading.sets {
            let places = self.places(set.access);
            if places.is_empty() {
                continue;
            }
            let look = match disk {
                Disk::Unseen => None,
                _ => sets::look_for(set, places.iter().flat_map(|it| &it.all), budget),
            };
            let seen =
                look.as_ref().and_then(|it| disk.seen().iter().find(|seen| seen.id == it.id));
            let mut judged = JudgedSet { set, paths, places: &places, hits: Hits::default() };
            if let Some(seen) = seen {
                self.try_seen(&mut judged, seen);
            }
            if !seen.is_some_and(|seen| seen.complete) {
                self.try_suspects(&mut judged);
            }
            if judged.hits.worst.is_some() {
                stopped.push((set, judged.hits));
            }
            if let (Disk::Offered, Some(look)) = (disk, look) {
                ask_for(look, looks);
            }
        }
        // The sets of one command share their advice, which then leaves out all that stops it.
        let command = |set: &FileSet<'a>| set.parent.and_then(Subject::command).map(|it| it.text);
        for of_one in stopped.chunk_by(|(one, _), (next, _)| command(one) == command(next)) {
            ruled.extend(self.ruling_of(of_one));
        }
    }

    /// Lifts what stops a glob or a name filter for its spelling, if the disk shows that it matches
    /// nothing. Adds to `looks` what would show that, if the caller has offered to look.
    pub(super) fn spare_unmatched(
        &self,
        disk: Disk<'a>,
        ruled: &mut [RuledAction<'a>],
        looks: &mut Vec<Look>,
    ) {
        let budget = self.context.scratch.budget;
        for RuledAction { action, ruling, .. } in ruled {
            let matched = action.stands_for.and_then(|it| self.reading.matches.get(it as usize));
            let Some(matched) = matched else { continue };
            let is_stopped = ruling.outcome > Outcome::SoftAsk;
            // Outside the workspace, the ruling may also stand for the boundary's ask.
            let is_inside = action.subject.path().is_some_and(FilePath::is_inside);
            if !is_stopped || !is_inside {
                continue;
            }
            let mut wanted = matched.iter().map(|set| sets::look_for_any(set, budget));
            match disk {
                Disk::Unseen => return,
                Disk::Offered => {
                    if let Some(wanted) = wanted.collect::<Option<Vec<_>>>()
                        && wanted.into_iter().all(|look| ask_for(look, looks))
                    {
                        // A denied call would be decided with no look.
                        ruling.outcome = ruling.outcome.min(Outcome::Hold);
                    }
                }
                Disk::Seen(answers) => {
                    let is_empty = |set| {
                        let look = wanted.next().flatten();
                        let seen = look.and_then(|it| answers.iter().find(|seen| seen.id == it.id));
                        seen.is_some_and(|seen| sets::is_empty(set, seen, budget))
                    };
                    if matched.iter().all(is_empty) {
                        *ruling = Ruling::FREE;
                    }
                }
            }
        }
    }

    /// Where the denies and firm asks of this kind of access say that files are.
    fn places(&mut self, access: Access) -> Vec<&'a Places> {
        let mut places = Vec::new();
        if access == Access::Read && self.policy.has_built_in_denies {
            places.push(&*credentials::PLACES);
        }
        let tool =
            self.policy.tool(if access == Access::Read { "read_file" } else { "write_file" });
        for (depth, layer) in self.policy.layers().iter().enumerate() {
            layer.add_places(access, &tool, depth, self.context.scratch.budget, &mut places);
        }
        self.add_conditional_places(access, &tool, &mut places);
        places
    }

    fn try_suspects(&mut self, judged: &mut JudgedSet<'_, 'a>) {
        let (suspects, budget) =
            (Suspects::new(judged.set, judged.paths), self.context.scratch.budget);
        for (place, starts) in judged.places.iter().flat_map(|places| suspects.among(places)) {
            // A later place may still be one that marks or counts.
            if (judged.hits.is_settled() && !self.policy.needs_past()) || budget.is_empty() {
                return;
            }
            for path in suspects.at(place, starts) {
                let member = Member { path: &path, is_folder: false, is_seen: false };
                if sets::covers(judged.set, member, budget) != Match::No {
                    self.try_member(judged, &path, "", false);
                }
            }
        }
    }

    fn try_seen(&mut self, judged: &mut JudgedSet<'_, 'a>, seen: &'a Seen) {
        let (set, budget) = (judged.set, self.context.scratch.budget);
        for (path, target) in &seen.found {
            let is_folder = path.ends_with('/');
            // To read a folder is only to list it.
            if is_folder && set.access == Access::Read {
                continue;
            }
            let path = path.trim_end_matches('/');
            let covered = sets::covers(set, Member { path, is_folder, is_seen: true }, budget);
            if covered == Match::No {
                continue;
            }
            // A copy of a link is made where the link is copied to.
            let target = if set.copied_to.is_none() { target } else { "" };
            self.try_member(judged, path, target, set.is_sure && covered == Match::Yes);
        }
    }

    /// Judges the file at `path` from the top of the set, and the `target` that it leads to, if any.
    fn try_member(
        &mut self,
        judged: &mut JudgedSet<'_, 'a>,
        path: &str,
        target: &'a str,
        is_sure: bool,
    ) {
        let (scratch, top) = (judged.paths.scratch(), judged.set.top().exact.full);
        // The `./` keeps a name such as `~` from meaning more.
        let from_top = Text::concat(scratch, ["./".into(), Text::new(self.arena.alloc_str(path))]);
        let mut files = judged.paths.locate(top, from_top);
        if !target.is_empty() {
            files.extend(judged.paths.locate(top, Text::new(target)));
        }
        for file in files {
            let noted_before = self.notes.session_rules.len();
            let ruled = self.rule_member(judged.set, file);
            for noted in self.notes.session_rules.iter_mut().skip(noted_before) {
                noted.is_sure &= is_sure;
                // Files that are not sure to be there are only samples, which count as one.
                if !is_sure && noted.counted.address.is_some() {
                    noted.counted.address = Some(std::ptr::from_ref(judged.set).addr());
                }
            }
            if ruled.ruling.outcome > Outcome::SoftAsk {
                let exclusions =
                    judged.places.iter().flat_map(|it| &it.all).map(|it| &it.exclusion);
                let exclusion = sets::exclusion_for(path, exclusions, scratch.budget);
                judged.hits.add(ruled, is_sure, exclusion);
            }
        }
    }

    fn rule_member(&mut self, set: &FileSet<'a>, file: &'a FilePath<'a>) -> RuledAction<'a> {
        self.rule_alone(self.arena.alloc(Action {
            subject: Subject::Path(set.access, file),
            role: Role::Operand,
            certainty: if set.is_guess { Certainty::Guess } else { Certainty::Possible },
            parent: set.parent,
            branch: None,
            stands_for: None,
        }))
    }

    fn ruling_of(&self, stopped: &[(&FileSet<'a>, Hits<'a>)]) -> Option<RuledAction<'a>> {
        let mut all = Hits::default();
        for (_, hits) in stopped {
            let (ruled, is_sure) = hits.worst?;
            hits.exclusions.iter().for_each(|it| all.add(ruled, is_sure, it.clone()));
        }
        let ((worst, is_sure), (set, _)) = (all.worst?, stopped.first()?);
        let advice = self.arena.alloc_str(&sets::advice(set, &all.exclusions));
        let in_set = self.arena.alloc(InSet { ruling: worst.ruling, is_sure, advice });
        let ruling = Ruling::new(outcome(&worst, is_sure), Basis::InSet(in_set));
        Some(RuledAction { ruling, ..worst })
    }
}

impl<'a> Hits<'a> {
    /// Whether no further suspect could change the outcome or the advice.
    fn is_settled(&self) -> bool {
        self.exclusions.len() == MAX_EXCLUSIONS
            && self.worst.is_some_and(|(worst, is_sure)| outcome(&worst, is_sure) >= Outcome::Hold)
    }

    fn add(&mut self, ruled: RuledAction<'a>, is_sure: bool, exclusion: Exclusion) {
        let is_worse = |(worst, was_sure)| outcome(&ruled, is_sure) > outcome(&worst, was_sure);
        if self.worst.is_none_or(is_worse) {
            self.worst = Some((ruled, is_sure));
        }
        if self.exclusions.len() < MAX_EXCLUSIONS && !self.exclusions.contains(&exclusion) {
            self.exclusions.push(exclusion);
        }
    }
}

/// Adds a look if there is room, and says whether the caller will be asked for it.
fn ask_for(look: Look, looks: &mut Vec<Look>) -> bool {
    if looks.contains(&look) {
        return true;
    }
    let has_room = looks.len() < Look::MAX_PER_CALL;
    if has_room {
        looks.push(look);
    }
    has_room
}

/// What would deny a file that is not sure to be touched holds the call.
fn outcome(ruled: &RuledAction<'_>, is_sure: bool) -> Outcome {
    if is_sure { ruled.ruling.outcome } else { ruled.ruling.outcome.min(Outcome::Hold) }
}
