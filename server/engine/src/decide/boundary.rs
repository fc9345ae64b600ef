//! Tells the reader of a call which directories a policy has added to the workspace.

use callgate_model::path::AddedDirectories;
use callgate_model::{Access, Arena, Budget, FilePath, Scratch, Subject, Text};

use crate::matcher::{MatchContext, PreparedSubject};
use crate::policy::{Finding, Policy, Query, RuleSet};
use crate::rule::Effect;

/// The rules of a policy about paths outside the workspace.
#[derive(Debug)]
pub(super) struct Boundary<'a> {
    policy: &'a Policy,
    home: Text<'a>,
    /// Its own, so that no layer's rules can spend the share on which the call is read.
    budget: Budget,
}

impl<'a> Boundary<'a> {
    pub fn new(policy: &'a Policy, home: Text<'a>) -> Self {
        Self { policy, home, budget: Budget::new(Budget::QUICK_SHARE) }
    }
}

impl AddedDirectories for Boundary<'_> {
    fn cover(&self, path: &FilePath<'_>) -> bool {
        let scratch = Scratch { arena: &Arena::new(), budget: &self.budget };
        let context = &MatchContext { scratch, home: self.home, commands: &[], programs: None };
        let subject = &PreparedSubject::new(Subject::Path(Access::Chdir, path), context);
        let query = Query { subject, tool: None, rules: RuleSet::Outside };
        let mut found = Finding::default();
        for (depth, layer) in self.policy.layers().iter().enumerate() {
            found = found.around(layer.find(query, depth, |_, _| {}));
        }
        found.effect() == Some(Effect::Allow) && found.hold.is_none() && !self.budget.is_empty()
    }
}
