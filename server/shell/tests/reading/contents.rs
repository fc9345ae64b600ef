//! No file contents are left in a line for the log.

use callgate_model::{Arena, Budget};
use callgate_shell::{Line, Redacted, without_contents};

use crate::paths;

fn redact(line: Line<'_>, share: usize) -> Redacted {
    let (arena, budget) = (Arena::new(), Budget::new(share));
    without_contents(line, None, paths(&arena, &budget), &|command| command.name == "psql")
}

#[track_caller]
fn check(line: &str, left: &str, is_exact: bool) {
    let expected = Redacted { texts: vec![left.into()], is_exact };
    assert_eq!(redact(Line::Text(line), Budget::REQUEST_SHARE), expected);
}

#[test]
fn a_body_is_cut_wherever_it_goes() {
    for (start, end) in [
        ("cat >a <<E\n", "E\nls"),
        ("python3 - <<'E'\n", "E"),
        ("cat <<-E | base64 | tee a\n", "\tE"),
        ("{ cat; } <<E >a\n", "E"),
        ("f() { cat <<E\n", "E\n}"),
        ("$unknown <<E\n", "E"),
        ("cat <<E\n", ""),
        ("bash -c 'cat >a <<E\n", "E'"),
        ("ssh host \"cat >a <<'E'\n", "E\""),
        ("x=`tee a <<E\n", "E\n`"),
        ("bash <<'A'\nls\ncat >a <<E\n", "E\nA"),
    ] {
        check(&format!("{start}secret << 1\nmore\n{end}"), &format!("{start}{end}"), true);
    }
    check("cat <<A <<B\nsecret\nA\nsecret\nB", "cat <<A <<B\nA\nB", true);
    check("tee a <<< 'a secret' && ls", "tee a <<< … && ls", true);
}

#[test]
fn the_substitutions_in_a_body_are_kept() {
    check("cat <<E\nsecret $(id) secret `ls`\nsecret\nE", "cat <<E\n$(id)\n`ls`\nE", true);
    check("cat <<A\n$(tee <<B\nsecret\nB\n) secret\nA", "cat <<A\n$(tee <<B\nB\n)\nA", true);
    check("cat <<<\"secret $(id)\"", "cat <<<…$(id)…", true);
}

#[test]
fn what_the_judgement_rests_on_is_kept() {
    for line in [
        "sh <<E\nrm a\nE",
        "cat <<E | sh\nrm a\nE",
        "eval \"$(cat <<E\nrm a\nE\n)\"",
        "xargs rm <<<a",
        "psql <<E\nDROP TABLE a;\nE",
        "cat <<E | psql\nSELECT 1 << 2;\nE",
        "echo $((1 << 2))\ngrep '<<<<<<<' a\necho '***'",
    ] {
        check(line, line, true);
    }
}

#[test]
fn a_patch_keeps_just_its_markers() {
    let patch = "*** Begin Patch\n*** Update File: a\n@@ secret\n *** Add File: secret\n+secret\n*** End Patch\n";
    let outline = "*** Begin Patch\n*** Update File: a\n*** End Patch\n";
    for form in [
        "apply_patch <<'E'\n#E",
        "apply_patch '#'",
        "apply_patch <<<'#'",
        "apply_patch \"$(cat <<'E'\n#E\n)\"",
        "echo '#' | apply_patch",
        "bash -c \"apply_patch '#'\"",
    ] {
        check(&form.replace('#', patch), &form.replace('#', outline), true);
    }
    let escaped = format!("apply_patch $'{}'", patch.replace('\n', r"\n"));
    check(&escaped, &format!("apply_patch '{outline}'"), true);
    let redacted = redact(Line::Words(&["apply_patch", patch]), Budget::REQUEST_SHARE);
    assert_eq!((&redacted.texts[1][..], redacted.is_exact), (outline, true));
}

#[test]
fn a_script_in_a_list_of_words_is_cut() {
    let redacted = redact(Line::Words(&["sh", "-c", "cat <<E\nsecret\nE"]), Budget::REQUEST_SHARE);
    assert_eq!(redacted.texts, ["sh", "-c", "cat <<E\nE"]);
    assert!(redacted.is_exact);
}

#[test]
fn more_is_cut_where_it_cannot_be_exact() {
    check("sh -c \"cat <<E\n\\\"secret\\\"\nE\"; ls", "sh -c \"cat <<E\n", false);
    check(r"sh -c $'cat <<E\nsecret\nE'", "sh -c $'cat <<E", false);
    check("sh -c \"cat <<< \\\"secret\\\"\"", "sh -c \"cat <<<", false);
    check("unlisted 'cat <<E\nsecret\nE'", "unlisted 'cat <<E\n", false);
    check("echo 'open; cat <<E\nsecret", "echo 'open; cat <<E\n", false);
    check("cat <<A\nsecret\nA\nls )\ncat <<B\nsecret\nB", "cat <<A\nA\nls )\ncat <<B\n", false);
    check("a $(cat <<E\nE) secret\nE\n)", "a $(cat <<E\n", false);
    check("unlisted '*** Begin Patch\n+secret'", "unlisted '", false);
    check("echo \"$(cat <<E\nsecret\nE\n)\" >a", "echo \"$(cat <<E\nE\n)\" >a", false);
}

#[test]
fn nothing_is_left_wherever_the_budget_runs_out() {
    let lines = [
        "sh -c 'tee a <<<secret'; cat <<E\nsecret $(id)\nE\ncat <<<secret",
        "ls; apply_patch '*** Add File: a\n+secret'",
    ];
    for line in lines {
        for share in (1..60_000).step_by(97) {
            let redacted = redact(Line::Text(line), share);
            assert!(!redacted.texts[0].contains("secret"), "{share}: {redacted:?}");
        }
    }
}
