//! Which asks may be left to the agent's own prompt, rules and modes.

use callgate_model::program::CommandEffect;
use callgate_model::{Access, Subject};

use super::ruling::{Basis, Outcome, RuledAction};
use super::{Judgement, SessionState, credentials};
use crate::matcher::MatchContext;
use crate::request::Mode;

impl Judgement<'_> {
    /// For a call whose ask is soft. The agent may run it unasked, so it takes what yolo takes.
    pub(super) fn is_deferrable<'s>(
        &self,
        actions: &[RuledAction<'s>],
        context: &MatchContext<'s>,
        session: &SessionState,
    ) -> bool {
        if session.degraded || !self.policy.permits(Mode::Yolo) {
            return false;
        }
        let mut asking = actions.iter().filter(|each| each.ruling.outcome > Outcome::Allow);
        asking.all(|each| is_routine(each, context)) && !self.budget.ran_out()
    }
}

/// Whether an action asks only because nothing allows it, and not for anything that was found in it.
fn is_routine<'s>(ruled: &RuledAction<'s>, context: &MatchContext<'s>) -> bool {
    let is_general = match ruled.ruling.basis {
        Basis::Default | Basis::Outside => true,
        Basis::Rule(cited) => cited.rule.is_catch_all(),
        _ => false,
    };
    let is_suspect = match ruled.action.subject {
        Subject::Command(command) => {
            let meaning = callgate_shell::meaning(context.scratch, context.programs, command);
            let prints_secret =
                meaning.forms.iter().any(|form| form.effect == Some(CommandEffect::Secret));
            prints_secret || command.has_risky_assignment()
        }
        Subject::Path(Access::Read, path) => credentials::pattern_for(path).is_some(),
        _ => false,
    };
    is_general && !is_suspect && !ruled.has_narrow_ask
}
