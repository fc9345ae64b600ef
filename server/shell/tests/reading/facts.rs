//! The role, certainty and parent of each action.

use callgate_model::{Action, Certainty, Subject};

use crate::read;

fn shown(subject: Subject<'_>) -> String {
    match subject {
        Subject::Command(command) if command.words.is_empty() => {
            command.assignments[0].word.text.to_string()
        }
        Subject::Command(command) => command.text.to_string(),
        Subject::Path(access, path) => format!("{access:?} {}", path.exact.full),
        other => format!("{other:?}"),
    }
}

/// `Role subject < parent`, with a `?` after the role if it is only possible.
fn described(action: &Action<'_>) -> String {
    let doubt = if action.certainty == Certainty::Possible { "?" } else { "" };
    let parent = action.parent.map_or(String::new(), |parent| format!(" < {}", shown(parent)));
    format!("{:?}{doubt} {}{parent}", action.role, shown(action.subject))
}

#[track_caller]
fn check(line: &str, expected: &[&str]) {
    read(line, |actions, hold| {
        assert_eq!(Vec::from_iter(actions.iter().map(described)), expected);
        assert_eq!(hold, None);
    });
}

#[test]
fn a_command_that_only_serves_another_is_a_helper() {
    check("make | head -1 && echo ok", &["Main make", "Helper head -1", "Helper echo ok"]);
    check("head a", &["Main head a", "Operand Read /ws/a < head a"]);
    check("LD_PRELOAD=x true; ./true", &["Main true", "Main ./true"]);
}

#[test]
fn a_wrapper_is_the_parent_of_what_it_runs() {
    check(
        "timeout 5 sudo id",
        &["Wrapper timeout 5 sudo id", "Main sudo id < timeout 5 sudo id", "Main id < sudo id"],
    );
    check("f() { make; }; time f", &["Wrapper time", "Wrapper f", "Main make"]);
    read("nice nohup make", |actions, _| {
        let make = actions[2].subject.command().unwrap();
        assert_eq!(make.wrapper.unwrap().wrapper.unwrap().name, "nice");
    });
}

#[test]
fn a_file_belongs_to_the_command_that_is_given_it() {
    check(
        "sort a <b >$(id)",
        &[
            "Main sort a",
            "Operand Read /ws/a < sort a",
            "Operand Read /ws/b < sort a",
            "Main id",
            "Output Write … < sort a",
        ],
    );
    check("{ id; } >a", &["Output Write /ws/a", "Main id"]);
    check("ls src", &["Main ls src", "Listed Read /ws/src < ls src"]);
    check("git show HEAD:a", &["Main git show HEAD:a", "Operand? Read /ws/a < git show HEAD:a"]);
    read("git --no-pager log >a", |actions, _| {
        let (git, parent) = (actions[0].subject.command(), actions[1].parent.unwrap().command());
        assert!(std::ptr::eq(git.unwrap(), parent.unwrap()));
        assert_eq!(git.unwrap().first_operand, 2);
    });
}

#[test]
fn a_directory_belongs_to_the_cd_that_names_it_in_full() {
    check("cd src", &["Helper cd src", "Operand Chdir /ws/src < cd /ws/src"]);
    check("cd ..", &["Helper cd ..", "Implied cd /", "Operand Chdir / < cd /"]);
    check("git -C /opt log", &["Main git -C /opt log", "Implied Chdir /opt < cd /opt"]);
}

#[test]
fn an_export_implies_its_assignment() {
    check("export CI=1", &["Helper export CI=1"]);
    check("export A=1", &["Implied A=1", "Main export A=1"]);
    read("export A=1 CI=1 B $c", |actions, _| {
        let export = actions.last().unwrap().subject.command().unwrap();
        assert_eq!(export.exports, ["A=", "B", "$c"]);
    });
}

#[test]
fn what_a_launcher_runs_and_touches_is_launched() {
    check(
        "npx rm a",
        &["Main npx rm a", "Launched rm a < npx rm a", "Launched Write /ws/a < rm a"],
    );
    check("npx ls a", &["Main npx ls a", "Launched ls a < npx ls a", "Listed Read /ws/a < ls a"]);
}

#[test]
fn stored_text_and_known_items_are_only_possible() {
    check("PAGER='rm a' man", &["Main man", "Launched? rm a", "Launched? Write /ws/a < rm a"]);
    check(
        "xargs id <<<u",
        &["Wrapper xargs id", "Launched? id u < xargs id", "Main id … < xargs id"],
    );
}

#[test]
fn an_unknown_argument_is_also_tried_with_its_default() {
    check("id ${1:-root}", &["Main id …", "Main id root"]);
}

#[test]
fn a_patch_that_moves_a_file_may_read_it() {
    check(
        "apply_patch <<E\n*** Update File: a\n*** Move to: b\nE",
        &[
            "Main apply_patch",
            "Output Read /ws/a < apply_patch",
            "Output Write /ws/a < apply_patch",
            "Output Write /ws/b < apply_patch",
            "Operand? Read /ws/a < apply_patch",
        ],
    );
}

#[test]
fn a_file_url_is_decoded() {
    read("curl file:///ws/%2eenv", |actions, _| {
        assert_eq!(shown(actions[1].subject), "Read /ws/.env");
    });
}
