//! What is on the disk decides, for a caller that can look.

use std::io::Write;
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use callgate_client::{Call, Client, Verdict, json, v1};
use serde_json::Value;

use crate::support::{Folder, PATIENCE, Server, callgate, eventually};

const POLICY: (&str, &str) = (
    "policy.yaml",
    "permissions: {allow: [Bash], deny: ['Read(./conf/secrets/**)', 'Read(*.key)', 'Edit(./ci/**)']}",
);

fn project() -> Folder {
    let files = [
        "src/main.rs",
        "api/deep/.env",
        "api/a.rs",
        "conf/secrets/db.txt",
        "tls/a.key",
        "ci/a.yml",
    ];
    let folder = Folder::with(&[POLICY, ("ws/.git/", ""), ("ws/.gitignore", "*.key\n")]);
    files.iter().for_each(|file| folder.write(&format!("ws/{file}"), "text\n"));
    folder
}

/// The verdict and the reason of `check`.
fn check(folder: &Folder, workspace: &str, backend: &[&str], call: [&str; 2]) -> (String, String) {
    let flags = ["check", "--json", "--timeout", "60s", "--workspace", workspace];
    let run = folder.run(&[&flags, backend, &call].concat());
    let reply: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
    let text = |key: &str| reply[key].as_str().unwrap().to_owned();
    (text("verdict"), text("reason"))
}

#[test]
fn check_judges_what_is_there_with_or_without_a_server() {
    let (folder, server) = (project(), Server::start(&[POLICY], &[]));
    for backend in [["--policies", "policy.yaml"], ["--server", &server.url()]] {
        for (verdict, tool, subject) in [
            ("deny", "bash", "grep -r KEY api"),
            ("deny", "bash", "cat api/*/.e*"),
            ("deny", "bash", "rg -u KEY tls"),
            ("deny", "bash", "find . -name '*.yml' -delete"),
            ("ask", "bash", "grep -rl KEY api | xargs cat"),
            ("allow", "bash", "cat .e*"),
            ("allow", "bash", "rg KEY api tls"),
            ("allow", "bash", "grep -r --include='*.rs' KEY ."),
            ("allow", "bash", "find . -name '*.o' -delete"),
            ("deny", "grep", r#"{"pattern": "KEY", "path": "conf"}"#),
            ("ask", "grep", r#"{"pattern": "KEY", "path": "api"}"#),
            ("allow", "grep", r#"{"pattern": "KEY", "include": "*.rs"}"#),
        ] {
            let (got, reason) = check(&folder, "ws", &backend, [tool, subject]);
            assert_eq!(got, verdict, "{subject} with {backend:?}: {reason}");
        }
    }
}

#[test]
fn what_is_spelt_like_a_denied_path_passes_only_if_the_disk_shows_that_it_matches_nothing() {
    let (folder, server) = (project(), Server::start(&[POLICY], &[]));
    let local = ["--policies", "policy.yaml"];
    for line in [
        "cat conf/secrets/*.md",
        "cat < conf/secrets/.[a-z]*",
        "cd conf/secrets && head */*",
        "wc -c src/*.key | sort",
        "for f in src/*.pem; do cat \"$f\"; done",
        "grep -r --include=.env KEY src",
        "rg -g '*.pem' KEY api",
        "find src -name .env | xargs cat",
        "find src -name '*.key' -exec cat {} +",
    ] {
        for backend in [local, ["--server", &server.url()]] {
            let (verdict, reason) = check(&folder, "ws", &backend, ["bash", line]);
            assert_eq!(verdict, "allow", "{line} with {backend:?}: {reason}");
        }
        assert_eq!(check(&folder, "absent", &local, ["bash", line]).0, "deny", "{line}");
    }

    folder.write("ws/conf/secrets/.old.yml", "text\n");
    for line in [
        // It matches.
        "cat conf/secrets/*.txt",
        "wc -c tls/*.key",
        "grep -c KEY conf/secrets/*",
        "grep -r --include=.env KEY src api",
        "rg -g '*.key' KEY tls",
        "find api -name .env | xargs cat",
        // It does with `dotglob`, in dash, or in git's history.
        "cat conf/secrets/*.yml",
        "grep -r KEY conf/secrets/.[.]",
        "git log -p -- conf/secrets/*.md",
        // It may by the time that it is read.
        "make keys; cat conf/secrets/*.md",
        "./fetch & cat conf/secrets/*.md",
        "source fetch.sh; cat conf/secrets/*.md",
        "sh fetch.sh; cat conf/secrets/*.md",
        "timeout 5 make; cat conf/secrets/*.md",
        "find src -exec ./fetch {} +; cat conf/secrets/*.md",
        "echo a > src/.env; grep -r --include=.env KEY src",
        "for n in 1 2; do cat src/*.pem; make; done",
        // It is matched somewhere else, or that is not known.
        "docker exec app cat conf/secrets/*.md",
        "cat conf/secrets/$NAME*.md",
        "cat list | xargs grep -r --include=.env KEY src",
        "find -files0-from list -name '*.pem' -exec cat {} +",
        "find src -name '*.rs' -exec cat {}.key ';'",
        // It is no glob, or is written to.
        "cat conf/secrets/a.md",
        "cat 'conf/secrets/*.md'",
        "tee ci/*.md",
    ] {
        assert_ne!(check(&folder, "ws", &local, ["bash", line]).0, "allow", "{line}");
    }
}

#[test]
fn a_link_that_a_glob_matches_is_not_its_target_to_a_program_that_stops_at_links() {
    let folder = project();
    for (link, target) in
        [("db.md", "conf/secrets/db.txt"), ("a.md", "ci/a.yml"), ("jobs", "ci"), ("conf", "conf")]
    {
        symlink(format!("../{target}"), folder.join(&format!("ws/src/{link}"))).unwrap();
    }
    symlink("../src/main.rs", folder.join("ws/ci/link.rs")).unwrap();
    for (verdict, line) in [
        ("allow", "rm -f src/*.md"),
        ("allow", "rm src/j*"),
        ("allow", "git diff HEAD~1 src/*.md src/c*"),
        // The link could be unpacked, and opened there.
        ("deny", "tar cf - src/* | tar xf - -C api"),
        ("deny", "export TAR_OPTIONS=-h; tar czf - src/*"),
        ("allow", "find src/* -name '*.yml' -delete"),
        ("allow", "find src/* -type f | xargs cat"),
        ("allow", "find src -name old -prune -o -type f -print | xargs cat"),
        // These may go through the link.
        ("deny", "tar czhf a.tgz src/*"),
        ("deny", "find -H src/* -name '*.yml' -delete"),
        ("deny", "find src/d* | xargs cat"),
        ("deny", r"find src/d* -exec cat {} \; -type f"),
        ("ask", "find -EL src/d* -type f | xargs cat"),
        ("ask", "find src ! -type f | xargs cat"),
        ("ask", "find src/d* -type f -o -print | xargs cat"),
        ("deny", "find src/d* -print -type f | xargs cat"),
        ("deny", r"find src -exec cat {} -type f \;"),
        ("ask", "find src/c* | sed 's,$,/,' | xargs tar cf -"),
        ("deny", "cat src/*.md"),
        ("ask", "git archive --add-file src/d*.md HEAD"),
        ("deny", "truncate -s 0 src/a*"),
        ("ask", "git diff HEAD~1 src/c*/"),
        ("deny", "rm src/j*/*.yml"),
        ("deny", "mv src/d*.md api; cat api/db.md"),
        // The link is itself in a denied folder.
        ("deny", "rm src/j*/*.rs"),
    ] {
        let (got, reason) = check(&folder, "ws", &["--policies", "policy.yaml"], ["bash", line]);
        assert_eq!(got, verdict, "{line}: {reason}");
    }
}

#[test]
fn a_hook_looks_too() {
    let folder = project();
    let event = json!({
        "hook_event_name": "PreToolUse", "session_id": "chat", "cwd": folder.join("ws"),
        "tool_name": "Bash", "tool_input": {"command": "grep -r KEY api"},
    });
    let mut hook = callgate();
    hook.args([
        "hook",
        "claude-code",
        "--timeout",
        "60s",
        "--policies",
        &folder.join("policy.yaml"),
    ]);
    hook.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut hook = hook.spawn().unwrap();
    hook.stdin.take().unwrap().write_all(event.to_string().as_bytes()).unwrap();
    let answer = String::from_utf8(hook.wait_with_output().unwrap().stdout).unwrap();
    assert!(answer.contains(r#""deny""#) && answer.contains("api/deep/.env"), "{answer}");
}

#[test]
fn the_exclusions_that_a_reason_gives_let_the_command_pass() {
    let folder = project();
    // The second workspace is not there, so it is judged with no disk.
    for workspace in ["ws", "absent"] {
        for line in [
            "grep -r KEY . ‹›",
            "grep -r --include='*.txt' KEY ‹›",
            "rg -uu KEY ‹›",
            "ag -u KEY . ‹›",
            "find . -type f ‹› | xargs cat",
            "fd -u ‹› -x cat",
            "tar cf ../a.tar ‹› .",
            "zip -r ../a.zip . ‹›",
            "rsync -a ‹› ./ ../copy",
            "diff -r . ../copy ‹›",
            "git log -p -- conf ‹›",
        ] {
            let check = |words: &str| {
                let call = ["bash", &line.replace("‹›", words)];
                check(&folder, workspace, &["--policies", "policy.yaml"], call)
            };
            let (verdict, reason) = check("");
            assert_ne!(verdict, "allow", "{line} in {workspace}");
            let (_, advice) = reason.split_once(" add `").unwrap_or_else(|| panic!("{reason}"));
            let (verdict, second) = check(advice.split_once('`').unwrap().0);
            assert_eq!(verdict, "allow", "{line} in {workspace}: {reason} {second}");
        }
    }
}

#[test]
fn past_the_bound_a_set_is_judged_as_with_no_disk() {
    let folder = Folder::with(&[POLICY]);
    let sweep = || check(&folder, "ws", &["--policies", "policy.yaml"], ["bash", "grep -r a ."]).0;
    folder.write("ws/0/.env.example", "");
    assert_eq!(sweep(), "allow");
    (1..300).for_each(|number| folder.write(&format!("ws/{number}/.env.example"), ""));
    assert_eq!(sweep(), "ask");
}

#[tokio::test]
async fn asking_what_to_look_for_is_no_decision() {
    let folder = project();
    let server = Server::start(&[POLICY], &["--audit-log", &folder.join("audit.jsonl")]);
    let client = Client::builder(server.url()).deadline(PATIENCE).build().unwrap();
    let blind = client.session("chat").workspace(folder.join("ws"));
    let seeing = blind.clone().on_this_disk();
    let bash = |command: &str| Call::new("bash", json!({"command": command}));
    let offer = async |command: &str| {
        let request = v1::DecideRequest {
            session: "chat".into(),
            tool: "bash".into(),
            input_json: json!({"command": command}).to_string(),
            context: Some(v1::Context { workspace: folder.join("ws"), ..Default::default() }),
            can_look: true,
            ..Default::default()
        };
        client.decision_service().decide(request).await.unwrap().into_inner()
    };

    // It counts no repeat.
    for _ in 0..4 {
        let reply = offer("cat .e*").await;
        assert_eq!((reply.looks.len(), reply.verdict()), (1, v1::Verdict::Deny));
    }
    assert_eq!(seeing.decide(&bash("cat .e*")).await.unwrap().verdict, Verdict::Allow);
    // A caller that does not look gets the rule for no disk.
    assert_eq!(blind.decide(&bash("cat .e*")).await.unwrap().verdict, Verdict::Ask);

    // It spends no approval.
    let held = "grep -rl KEY api | xargs cat";
    let ask = seeing.decide(&bash(held)).await.unwrap();
    assert_eq!(ask.verdict, Verdict::Ask);
    seeing.resolve(&ask.id, true).await.unwrap();
    assert_eq!(offer(held).await.looks.len(), 1);
    assert_eq!(seeing.decide(&bash(held)).await.unwrap().verdict, Verdict::Allow);

    // A call with no set, or one that is denied anyway, is decided at once.
    assert_eq!(seeing.decide(&bash("grep -r KEY api")).await.unwrap().verdict, Verdict::Deny);
    for command in ["cat src/main.rs", "cat .env *"] {
        assert!(offer(command).await.looks.is_empty());
    }

    // Only the decisions are logged, and they replay as they were made.
    eventually("the last call is logged", async || {
        folder.read("audit.jsonl").contains("cat .env *")
    })
    .await;
    std::fs::remove_dir_all(folder.join("ws")).unwrap();
    let replay = folder.run(&["replay", "audit.jsonl", "--policies", "policy.yaml"]);
    assert!(
        replay.stdout.contains("7 calls: 2 allow (28.6%), 3 ask (42.9%), 2 deny"),
        "{replay:?}"
    );
}

#[test]
fn to_git_an_ignored_file_counts_once_it_is_tracked() {
    let ignored = [("ws/.gitignore", "local/\n"), ("ws/web/local/.env", "text\n")];
    let folder = Folder::with(&[&[POLICY], &ignored[..]].concat());
    let workspace = format!("{}/ws", folder.path().display());
    let ran = folder.path().join("ran");
    let git = |args: &[&str]| {
        assert!(
            Command::new("git").arg("-C").arg(&workspace).args(args).status().unwrap().success()
        );
    };
    let verdict =
        |line| check(&folder, &workspace, &["--policies", "policy.yaml"], ["bash", line]).0;
    git(&["init", "--quiet"]);
    assert_eq!(verdict("git diff web"), "allow");

    git(&["add", "--force", "web"]);
    // Looking must not run what the repository's settings name.
    git(&["config", "core.fsmonitor", &format!("touch {} #", ran.display())]);
    assert_eq!(verdict("git diff web"), "ask");
    assert_eq!(verdict("git grep text -- '*.env'"), "deny");
    assert_eq!(verdict("rg text web"), "allow");
    assert!(!ran.exists());
}
