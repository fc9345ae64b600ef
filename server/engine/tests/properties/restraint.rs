//! Nothing loosens what a deny has tightened.

use callgate_engine::{Mode, Verdict};
use proptest::prelude::*;
use proptest::sample::select;

use crate::calls::{bucket_file, bucket_rule, call, files};
use crate::{decide, plainly, policy, seeded};

const EVERYTHING: [(&str, &str); 3] = [("*", "*"), ("*", "/*"), ("*", "~/*")];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn adding_a_bucket_deny_never_loosens_a_verdict(others in files(), mut file in bucket_file(), deny in bucket_rule(), calls in prop::collection::vec(call(), 8)) {
        let before = policy(&[others.clone(), vec![file.to_string()]].concat());
        file["deny"].as_array_mut().unwrap().push(deny);
        let after = policy(&[others, vec![file.to_string()]].concat());
        for call in &calls {
            prop_assert!(plainly(&after, call).verdict >= plainly(&before, call).verdict, "{call:?}");
        }
    }

    #[test]
    fn no_grant_mode_or_approval_lifts_a_deny(files in files(), calls in prop::collection::vec(call(), 8), mode in select(&[Mode::Yolo, Mode::Bypass][..])) {
        let policy = policy(&files);
        for call in calls.iter().filter(|call| plainly(&policy, call).verdict == Verdict::Deny) {
            prop_assert_eq!(decide(&policy, call, mode, &EVERYTHING, true).verdict, Verdict::Deny, "{:?}", call);
        }
    }
}
