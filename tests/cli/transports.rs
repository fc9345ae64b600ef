//! Keys, TLS and sockets, through each kind of command that reaches a server.

use crate::support::{Authority, Finished, Folder, Server};
use crate::{POLICY, assert_fails, callgate_in, feed, hook, run};

/// Each command with the flags, and the code that it fails with.
fn every_command(folder: &Folder, flags: &[&str]) -> Vec<(Finished, i32)> {
    let event = hook::bash(folder, "ls").to_string();
    let hook = |agent| feed(callgate_in(folder).args(["hook", agent]).args(flags), &event);
    let other = |args: &[&str]| run(folder, &[args, &["--session", "chat"], flags].concat());
    vec![
        (other(&["check", "bash", "ls"]), 1),
        (other(&["grant", "bash", "make"]), 1),
        (other(&["reset-turn"]), 1),
        (run(folder, &[&["asks", "list"], flags].concat()), 1),
        (hook("claude-code"), 2),
        (hook("codex"), 2),
    ]
}

#[track_caller]
fn all_succeed(folder: &Folder, flags: &[&str]) {
    for (finished, _) in every_command(folder, flags) {
        assert_eq!(finished.code, Some(0), "{finished:?}");
    }
}

#[track_caller]
fn all_fail(folder: &Folder, flags: &[&str], cause: &str) {
    for (finished, code) in every_command(folder, flags) {
        assert_fails(&finished, code, cause);
    }
}

/// A TLS server, and a folder with its authority, a client's identity and a stranger's authority.
fn tls_server(mutual: bool) -> (Server, Folder) {
    let authority = Authority::generate();
    let (server, client) = (authority.issue(), authority.issue());
    let folder = Folder::with(&[
        ("ca.pem", &authority.pem()),
        ("other-ca.pem", &Authority::generate().pem()),
        ("server.pem", &server.0),
        ("server.key", &server.1),
        ("client.pem", &client.0),
        ("client.key", &client.1),
    ]);
    let [certificate, key, ca] = ["server.pem", "server.key", "ca.pem"].map(|f| folder.join(f));
    let mut flags = vec!["--tls-cert", &certificate, "--tls-key", &key];
    if mutual {
        flags.extend(["--tls-client-ca", &ca]);
    }
    (Server::start(&[POLICY], &flags), folder)
}

#[test]
fn a_key_comes_from_a_flag_a_file_or_a_variable() {
    let folder = Folder::with(&[]);
    let key = folder.keygen("agent", &["--tenant", "acme", "--role", "decide,grant"]);
    folder.write("key", &format!("\u{feff}{key}\r\n"));
    let keys = ["--keys", &folder.join("keys.yaml")];
    let server = Server::start(&[POLICY, ("tenants/acme/", "")], &keys);
    let url = server.url();

    all_succeed(&folder, &["--server", &url, "--key", &key]);
    all_succeed(&folder, &["--server", &url, "--key-file", "key"]);
    let mut command = callgate_in(&folder);
    command.env("CALLGATE_KEY", &key).args(["check", "--server", &url, "bash", "ls"]);
    assert_eq!(feed(&mut command, "").code, Some(0));
    command.env("CALLGATE_KEY", "stale").args(["--key-file", "key"]);
    assert_eq!(feed(&mut command, "").code, Some(0));
    assert!(!feed(command.arg("--help"), "").stdout.contains("stale"));

    all_fail(&folder, &["--server", &url], "Unauthenticated");
    all_fail(&folder, &["--server", &url, "--key", "wrong"], "Unauthenticated");
    all_fail(&folder, &["--server", &url, "--key-file", "lost"], "cannot read \"lost\"");
}

#[test]
fn tls_trusts_only_the_given_authority() {
    let (server, folder) = tls_server(false);
    let url = format!("https://{}", server.address);

    all_succeed(&folder, &["--server", &url, "--ca-cert", "ca.pem"]);
    all_succeed(&folder, &["--server", &server.address, "--ca-cert", "ca.pem"]);
    all_fail(&folder, &["--server", &url, "--ca-cert", "other-ca.pem"], "certificate");
    all_fail(&folder, &["--server", &server.url(), "--ca-cert", "ca.pem"], "https://");
}

#[test]
fn without_an_authority_tls_trusts_the_systems() {
    let (server, folder) = tls_server(false);
    let check = |roots| {
        let mut command = callgate_in(&folder);
        command.args(["check", "--server", &format!("https://{}", server.address), "bash", "ls"]);
        feed(command.env("SSL_CERT_FILE", roots), "")
    };
    assert_eq!(check("ca.pem").code, Some(0));
    assert_fails(&check("other-ca.pem"), 1, "certificate");
}

#[test]
fn mutual_tls_needs_a_client_certificate() {
    let (server, folder) = tls_server(true);
    let tls = ["--server", &server.address, "--ca-cert", "ca.pem"];
    let identity = ["--client-cert", "client.pem", "--client-key", "client.key"];

    all_succeed(&folder, &[tls, identity].concat());
    all_fail(&folder, &tls, "cannot reach the server");
}

#[test]
fn a_unix_socket_serves_every_command() {
    let folder = Folder::with(&[]);
    let server = Server::start(&[POLICY], &["--listen", &format!("unix:{}", folder.join("s"))]);

    all_succeed(&folder, &["--server", &server.url()]);
    all_succeed(&folder, &["--server", "unix:s"]);
}
