//! The inbox over HTTP, where a watch is a Connect stream.

use super::client::Envelopes;
use super::*;

const WATCH: &str = "/callgate.v1.DecisionService/WatchAsks";

fn post(rpc: &str, json: Value) -> Post {
    Post::new(&format!("/callgate.v1.DecisionService/{rpc}"), json)
}

/// A call that is put before reviewers, in the session `s`.
fn reviewed() -> Post {
    let mut call = make_call("");
    (call["session"], call["review"]) = (json!("s"), json!(true));
    Post::new(DECIDE, call)
}

/// The next change, and the id of its first ask.
async fn next_change(watch: &mut Envelopes) -> (Value, Value) {
    let (flags, message) = watch.next().await;
    assert_eq!(flags, 0, "{message}");
    (message["change"].clone(), message["asks"][0]["decisionId"].clone())
}

async fn caught_up(post: Post, server: &Server) -> Envelopes {
    let mut watch = post.watch(server).await;
    assert_eq!(next_change(&mut watch).await, (json!("ASK_CHANGE_CAUGHT_UP"), Value::Null));
    watch
}

#[tokio::test]
async fn a_key_sees_and_answers_only_its_own_tenants_asks() {
    let keys = Folder::with(&[]);
    let [acme, beta] = ["acme", "beta"]
        .map(|name| keys.keygen(name, &["--tenant", name, "--role", "decide,grant"]));
    for version in VERSIONS {
        let tenants = [("tenants/acme/", ""), ("tenants/beta/", "")];
        let server = Server::start(&tenants, &["--keys", &keys.join("keys.yaml")]);
        let watch = |key| Post::for_stream(WATCH, "{}").version(version).key(key);
        let mut of_acme = caught_up(watch(&acme), &server).await;
        let mut of_beta = caught_up(watch(&beta), &server).await;

        let id = reviewed().key(&acme).send(&server).await.json()["decisionId"].take();
        assert_eq!(next_change(&mut of_acme).await, (json!("ASK_CHANGE_ADDED"), id.clone()));
        let list = post("ListAsks", json!({}));
        assert_eq!(list.clone().key(&beta).send(&server).await.json(), json!({}));
        assert_eq!(list.key(&acme).send(&server).await.json()["asks"][0]["decisionId"], id);

        let wait = post("AwaitAnswer", json!({"session": "s", "decisionId": id}));
        assert_eq!(
            wait.clone().key(&beta).send(&server).await.json()["state"],
            "ASK_STATE_UNKNOWN"
        );
        let approve = post("Resolve", json!({"session": "s", "decisionId": id, "approved": true}));
        approve.clone().key(&beta).send(&server).await.assert_refused(404, "not_found", "");
        let (waited, _) =
            tokio::join!(wait.key(&acme).send(&server), approve.key(&acme).send(&server));
        assert_eq!(waited.json()["state"], "ASK_STATE_APPROVED");
        assert_eq!(next_change(&mut of_acme).await, (json!("ASK_CHANGE_APPROVED"), id));

        // The first that the other tenant hears of is its own.
        let own = reviewed().key(&beta).send(&server).await.json()["decisionId"].take();
        assert_eq!(next_change(&mut of_beta).await, (json!("ASK_CHANGE_ADDED"), own));
    }
}

#[tokio::test]
async fn a_stream_says_why_it_ended() {
    let mut server = Server::start(&[], &["--drain-timeout", "1h"]);
    let bare = Post::new(WATCH, "{}").header("content-type", "application/connect+json");
    bare.send(&server).await.assert_refused(200, "invalid_argument", "a zero byte");

    let timed = Post::for_stream(WATCH, "{}").header("connect-timeout-ms", "2000");
    let (flags, end) = caught_up(timed, &server).await.next().await;
    assert_eq!((flags, &end["error"]["code"]), (2, &json!("deadline_exceeded")));

    let mut drained = caught_up(Post::for_stream(WATCH, "{}"), &server).await;
    server.terminate();
    let (flags, end) = drained.next().await;
    assert_eq!((flags, &end["error"]["code"]), (2, &json!("unavailable")));
    drop(drained);
    assert!(server.wait().success());
}

#[tokio::test]
async fn a_watcher_that_hangs_up_gives_its_place_back() {
    let server = Server::start(&[], &["--max-watchers", "1"]);
    let watch = Post::for_stream(WATCH, "{}");
    let first = caught_up(watch.clone(), &server).await;
    watch.clone().send(&server).await.assert_refused(200, "resource_exhausted", "");
    drop(first);
    let is_admitted = async || watch.clone().watch(&server).await.next().await.0 == 0;
    eventually("there is room again", is_admitted).await;
}
