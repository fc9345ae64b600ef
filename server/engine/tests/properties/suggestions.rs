//! A suggestion does what it says, and no more.

use callgate_engine::{Mode, Policy, Suggestion, Verdict};
use proptest::prelude::*;
use serde_json::json;

use crate::calls::{call, files, shell_call};
use crate::{Call, decide, plainly, policy, seeded};

const EITHER: [fn(&Suggestion) -> &str; 2] = [|it| &it.pattern, |it| &it.narrow_pattern];

/// Programs that no generated call runs, in the places where one could hide.
const STRANGERS: [&str; 9] = [
    "gitk",
    "other git status",
    "abc push",
    "my",
    "sudo other",
    "timeout 5 other",
    "A=1 other git status",
    "B=x other make",
    "env -C /opt other",
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn after_either_is_granted_the_call_is_allowed(files in files(), calls in prop::collection::vec(call(), 8)) {
        for (policy, call) in [policy(&files), Policy::default()].iter().flat_map(|policy| calls.iter().map(move |call| (policy, call))) {
            let suggestions = plainly(policy, call).suggestions;
            for pattern in EITHER.into_iter().filter(|_| !suggestions.is_empty()) {
                let grants: Vec<_> = suggestions.iter().map(|it| (it.tool.as_str(), pattern(it))).collect();
                let decision = decide(policy, call, Mode::Standard, &grants, false);
                prop_assert_eq!(decision.verdict, Verdict::Allow, "{:?} {:?}: {}", call, grants, decision.reason);
            }
        }
    }

    #[test]
    fn none_covers_another_program(call in shell_call()) {
        let policy = Policy::default();
        let suggestions = plainly(&policy, &call).suggestions;
        for pattern in EITHER {
            let grants: Vec<_> = suggestions.iter().map(|it| (it.tool.as_str(), pattern(it))).collect();
            for line in STRANGERS {
                let stranger = Call { tool: "bash", input: json!({ "command": line }) };
                prop_assert_eq!(decide(&policy, &stranger, Mode::Standard, &grants, false).verdict, Verdict::Ask, "{} {:?}", line, grants);
            }
        }
    }
}
