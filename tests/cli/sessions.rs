//! `callgate grant` and `callgate reset-turn`.

use callgate_client::Client;

use crate::support::{Finished, Folder, PATIENCE, Server, eventually};
use crate::{POLICY, assert_fails, no_server, parsed, run};

/// A server, and commands that name one session of one tenant on it.
struct Chat(Server);

impl Chat {
    fn start() -> Self {
        Self(Server::start(&[POLICY, ("tenants/acme/", "")], &[]))
    }

    fn run(&self, args: &[&str]) -> Finished {
        let flags = ["--server", &self.0.url(), "--tenant", "acme", "--session", "chat"];
        run(&self.0.policies, &[args, &flags].concat())
    }

    fn allows(&self, command: &str, flags: &[&str]) -> bool {
        let report = parsed(&self.run(&[&["check", "--json", "bash", command], flags].concat()));
        report["verdict"] == "allow"
    }
}

#[tokio::test]
async fn a_grant_lifts_the_asks_that_it_matches_and_prints_its_id() {
    let chat = Chat::start();
    let granted = chat.run(&["grant", "bash", "cargo test *", "--actor", "operator"]);

    assert!(chat.allows("ls && cargo test", &[]), "{granted:?}");
    assert!(!chat.allows("cargo publish", &[]));
    let client = Client::builder(chat.0.url()).deadline(PATIENCE).build().unwrap();
    let listed = client.session("chat").tenant("acme").grants().await.unwrap();
    assert_eq!(granted.stdout, format!("{}\n", listed[0].id));
    assert_eq!(listed[0].actor, "operator");
}

#[tokio::test]
async fn a_grant_lapses_after_its_ttl() {
    let chat = Chat::start();
    assert_eq!(chat.run(&["grant", "bash", "cargo *", "--ttl", "1h"]).code, Some(0));
    assert_eq!(chat.run(&["grant", "bash", "make *", "--ttl", "1s"]).code, Some(0));

    eventually("the grant lapses", async || !chat.allows("make", &["--dry-run"])).await;
    assert!(chat.allows("cargo test", &[]));
}

#[test]
fn once_approves_the_ask_that_check_names() {
    let chat = Chat::start();
    let asked = chat.run(&["check", "bash", "git push"]).stdout;
    let (_, id) = asked.trim().rsplit_once("decision: ").unwrap();

    assert_eq!(chat.run(&["grant", "--once", id]).code, Some(0));
    assert!(chat.allows("git push", &[]));
    assert!(!chat.allows("git push", &[]));
}

#[test]
fn reset_turn_clears_the_repeats_of_one_agent() {
    let chat = Chat::start();
    let helper = ["--agent", "helper"];
    assert_eq!([(); 3].map(|()| chat.allows("ls", &helper)), [true, true, false]);

    assert_eq!(chat.run(&["reset-turn"]).code, Some(0));
    assert!(!chat.allows("ls", &helper));
    assert_eq!(chat.run(&["reset-turn", "--agent", "helper"]).code, Some(0));
    assert!(chat.allows("ls", &helper));
}

#[test]
fn what_cannot_be_done_is_an_error_that_says_why() {
    let chat = Chat::start();
    assert_fails(&chat.run(&["grant", "bash"]), 2, "<PATTERN>");
    assert_fails(&chat.run(&["grant", "bash", "make", "*"]), 2, "unexpected argument");
    assert_fails(&chat.run(&["grant", "bash", ""]), 1, "pattern");
    assert_fails(&chat.run(&["grant", "bash", "make", "--ttl", "soon"]), 2, "--ttl");

    let folder = Folder::with(&[]);
    let down = run(&folder, &["reset-turn", "--session", "chat", "--server", &no_server(&folder)]);
    assert_fails(&down, 1, "cannot reach the server");
}
