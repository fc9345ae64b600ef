//! A key file that is broken, gone or half written.

use std::fs;

use super::*;
use crate::support::Folder;

fn serve(keys: &Folder) -> Server {
    Server::start(&[], &["--keys", &keys.join("keys.yaml"), "--metrics-listen", "127.0.0.1:0"])
}

async fn works(server: &Server, key: &str) -> bool {
    server.decisions().decide(with_key(key, bash("", "ls"))).await.is_ok()
}

async fn until_faults_are(server: &mut Server, faults: usize) {
    let series = format!("callgate_key_faults {faults}\n");
    eventually(&series, async || metrics(server).contains(&series)).await;
}

/// A new key's secret, and its document.
fn new_key(name: &str) -> (String, String) {
    let folder = Folder::with(&[]);
    (folder.keygen(name, &["--all-tenants"]), folder.read("keys.yaml"))
}

#[tokio::test]
async fn a_fault_in_one_document_shuts_out_that_key_alone_and_keeps_no_withdrawn_one() {
    let [first, faulty, withdrawn, last] = ["first", "faulty", "withdrawn", "last"].map(new_key);
    let all = [&*first.1, &faulty.1, &withdrawn.1, &last.1].concat();
    let keys = Folder::with(&[("keys.yaml", &all)]);
    let mut server = serve(&keys);
    let good = &faulty.1;
    for (broken, faults) in [
        (good.replace("roles", "rolls"), 1),
        (good.replace("name: ", "name: [\""), 1),
        (good.replace("version: 1", "\tversion: 1"), 1),
        (format!("{good}{}", good.replace("faulty", "twin")), 2),
        (format!("{good}{}", new_key("faulty").1), 2),
    ] {
        keys.write("keys.yaml", &[&*first.1, &broken, &last.1].concat());
        until_faults_are(&mut server, faults).await;
        eventually("the withdrawn key is refused", async || !works(&server, &withdrawn.0).await)
            .await;
        eventually("the faulty key is refused", async || !works(&server, &faulty.0).await).await;
        assert!(works(&server, &first.0).await && works(&server, &last.0).await, "{broken}");

        keys.write("keys.yaml", &all);
        until_faults_are(&mut server, 0).await;
        assert!(works(&server, &faulty.0).await);
    }
}

#[tokio::test]
async fn a_file_that_is_gone_or_unreadable_admits_nobody_until_it_is_back() {
    let (key, document) = new_key("only");
    let keys = Folder::with(&[("keys.yaml", &document)]);
    let (mut server, path) = (serve(&keys), keys.join("keys.yaml"));
    fs::remove_file(&path).unwrap();
    until_faults_are(&mut server, 1).await;
    eventually("the key is refused", async || !works(&server, &key).await).await;

    fs::create_dir(&path).unwrap();
    until_logged(&server, "Is a directory").await;
    assert!(!works(&server, &key).await);

    fs::remove_dir(&path).unwrap();
    keys.write("keys.yaml", &document);
    until_faults_are(&mut server, 0).await;
    assert!(works(&server, &key).await);
}

#[tokio::test]
async fn a_writer_that_pauses_half_way_locks_nobody_out() {
    let (key, document) = new_key("only");
    let keys = Folder::with(&[("keys.yaml", &document)]);
    let mut server = serve(&keys);
    // A loaded machine may pause for longer than the server waits, so this tries again.
    eventually("the key works during a pause", async || {
        keys.write("keys.yaml", document.split_at(document.len() / 2).0);
        until_faults_are(&mut server, 1).await;
        let worked = works(&server, &key).await;
        keys.write("keys.yaml", &document);
        until_faults_are(&mut server, 0).await;
        worked
    })
    .await;
    assert!(works(&server, &key).await);
}

#[tokio::test]
async fn a_server_starts_with_the_valid_keys_and_names_the_line_of_a_fault() {
    let (good, faulty) = (new_key("good"), new_key("faulty"));
    let text = format!("%YAML 1.2\n{}...\n{}", good.1, faulty.1.replace("roles", "rolls"));
    let line = 1 + text.lines().position(|line| line == "rolls:").unwrap();
    let keys = Folder::with(&[("keys.yaml", &text)]);
    let mut server = serve(&keys);
    assert!(works(&server, &good.0).await && !works(&server, &faulty.0).await);
    assert!(server.log().contains(&format!("line {line} ")), "{}", server.log());
    until_faults_are(&mut server, 1).await;
}
