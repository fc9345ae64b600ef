//! Puts actions to the `callgate/1` rules, and keeps what is learnt besides their findings.

use std::ptr;

use callgate_model::{Access, Action, Certainty};

use super::judge::Judge;
use super::passes::Say;
use super::past::{Counted, SessionRule};
use crate::call::Tool;
use crate::condition::Conditions;
use crate::evaluator::Tried;
use crate::matcher::PreparedSubject;
use crate::policy::{Askers, Cited, Finding, Note, Query, Question};
use crate::rule::Effect;
use crate::sets::Places;

/// What it costs to keep a note.
const NOTE_STEPS: usize = 128;

/// What the `callgate/1` rules say of a call, besides its rulings.
#[derive(Debug, Default)]
pub(super) struct Notes<'a> {
    /// Allows that are in doubt, each with the action that it would have allowed.
    pub missed: Vec<(&'a Action<'a>, Cited<'a>)>,
    /// A rule is here once for each time that an action was put to it.
    pub session_rules: Vec<SessionRule<'a>>,
    /// A shadow rule may be about the call.
    pub met_shadow: bool,
}

/// Why an action is put to the rules.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AskedFor {
    /// For its own ruling.
    Ruling,
    /// To see whether its allow covers another action too.
    Cover,
}

impl<'a: 's, 's> Judge<'a, 's> {
    /// What the `callgate/1` rules of the layer at `depth` say of the action that a query is about.
    pub(super) fn ask_conditional(
        &mut self,
        action: &'a Action<'a>,
        asked_for: AskedFor,
        query: Query<'_, 's>,
        depth: usize,
    ) -> Finding<'a> {
        let say = self.pass.say_of(depth, self.reading.tool);
        let Some(layer) = self.policy.layers().get(depth).filter(|_| say != Say::Nothing) else {
            return Finding::default();
        };
        let subject: &PreparedSubject<'s> = query.subject;
        let (facts, tried) = (self.facts, Tried { action, subject });
        let bash = self.is_another_shell().then(|| self.policy.tool("bash"));
        let askers = self.askers(query.tool, bash.as_ref(), depth);
        let is_for_cover = asked_for == AskedFor::Cover;
        let (premises, pass) = (self.premises, self.pass_number);
        let session_part_holds = &|conditions: &Conditions| premises.session_part_holds(conditions);
        let question =
            Question { facts, tried, askers, rules: query.rules, is_for_cover, session_part_holds };
        let (notes, reminders) = (&mut *self.notes, &mut *self.reminders);
        let finding = layer.find_conditional(question, |file, note| match note {
            Note::Shadow => notes.met_shadow = true,
            Note::Matched(_, rule) if rule.message.is_none() => {}
            _ if facts.scratch.charge(NOTE_STEPS).is_err() => {}
            Note::Matched(number, rule) => reminders.push(((depth, file, number), rule)),
            Note::Missed(cited) | Note::NeedsSession(cited, _) if !say.hears(cited.rule) => {}
            // Only an allow counts in a cover.
            Note::Missed(_) if is_for_cover => {}
            Note::NeedsSession(cited, _) if is_for_cover && cited.rule.effect != Effect::Allow => {}
            Note::Missed(cited) => notes.missed.push((action, cited)),
            Note::NeedsSession(cited, evaluator) => {
                let amount = evaluator.amount(facts, tried);
                let address =
                    evaluator.conditions.action_kind.map(|_| ptr::from_ref(action).addr());
                let (counted, is_sure) =
                    (Counted { pass, address }, action.certainty != Certainty::Guess);
                notes.session_rules.push(SessionRule {
                    depth,
                    cited,
                    evaluator,
                    counted,
                    branch: address.and(action.branch),
                    amount,
                    is_sure,
                });
            }
        });
        say.part_of(finding)
    }

    /// Adds where the `callgate/1` rules on this kind of access, whose file tool is `tool`, say
    /// that files are.
    pub(super) fn add_conditional_places(
        &mut self,
        access: Access,
        tool: &Tool<'_>,
        places: &mut Vec<&'a Places>,
    ) {
        for (depth, layer) in self.policy.layers().iter().enumerate() {
            if layer.has_conditional_rules() {
                let bash = self.is_another_shell().then(|| self.policy.tool("bash"));
                let askers = self.askers(Some(tool), bash.as_ref(), depth);
                self.notes.met_shadow |=
                    layer.add_conditional_places(access, self.facts, askers, places);
            }
        }
    }

    fn askers<'q>(
        &self,
        acting: Option<&'q Tool<'q>>,
        bash: Option<&'q Tool<'q>>,
        depth: usize,
    ) -> Askers<'q>
    where
        'a: 'q,
    {
        let (called, enforces_shadows) = (self.reading.tool, self.premises.enforces_shadows);
        Askers { called, acting, bash, depth, enforces_shadows }
    }
}

impl<'a> Notes<'a> {
    /// The first allow that a doubt kept from an action.
    pub fn missed_by(&self, action: &Action<'_>) -> Option<Cited<'a>> {
        self.missed.iter().find(|(other, _)| ptr::addr_eq(*other, action)).map(|(_, cited)| *cited)
    }
}
