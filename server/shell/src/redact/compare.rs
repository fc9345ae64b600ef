//! Whether a line still does the same once its contents are cut.

use callgate_model::{Action, Command, Redirect, Scratch, Subject, Word};

use super::ReadLine;

pub(super) fn do_the_same(
    scratch: Scratch<'_>,
    whole: &ReadLine<'_>,
    left: &ReadLine<'_>,
    judges_input: &dyn Fn(&Command<'_>) -> bool,
) -> bool {
    !scratch.budget.is_empty()
        && whole.hold == left.hold
        && all_alike(whole.actions, left.actions, |one, two| same_action(one, two, judges_input))
}

fn all_alike<A, B>(whole: &[A], left: &[B], are_alike: impl Fn(&A, &B) -> bool) -> bool {
    whole.len() == left.len() && whole.iter().zip(left).all(|(one, two)| are_alike(one, two))
}

fn same_action(
    whole: &Action<'_>,
    left: &Action<'_>,
    judges_input: &dyn Fn(&Command<'_>) -> bool,
) -> bool {
    let same_subject = match (whole.subject, left.subject) {
        (Subject::Command(whole), Subject::Command(left)) => {
            same_command(whole, left) && (whole.input == left.input || !judges_input(whole))
        }
        (Subject::Path(access, whole), Subject::Path(other, left)) => {
            access == other && whole.exact.full == left.exact.full
        }
        (Subject::Hazard(whole), Subject::Hazard(left)) => whole == left,
        (Subject::Caution(whole), Subject::Caution(left)) => whole == left,
        (Subject::Url(whole), Subject::Url(left)) => whole.text == left.text,
        _ => false,
    };
    same_subject && whole.role == left.role && whole.certainty == left.certainty
}

fn same_command(whole: &Command<'_>, left: &Command<'_>) -> bool {
    all_alike(whole.words, left.words, same_word)
        && all_alike(whole.assignments, left.assignments, |one, two| {
            same_word(&one.word, &two.word)
        })
        && all_alike(whole.redirects, left.redirects, same_redirect)
}

fn same_word(whole: &Word<'_>, left: &Word<'_>) -> bool {
    // A script or a patch is shorter now. What it does is in the other actions.
    let both_hold = |mark| whole.text.contains(mark) && left.text.contains(mark);
    whole.unknown == left.unknown
        && (whole.text == left.text || both_hold("<<") || both_hold("***"))
}

fn same_redirect(whole: &Redirect<'_>, left: &Redirect<'_>) -> bool {
    whole.operator == left.operator
        && (whole.operator.ends_with("<<<") || whole.target.text == left.target.text)
}
