//! Pages of other sites.

use http::Version;

use super::*;

fn call() -> Post {
    Post::new(DECIDE, make_call(""))
}

#[tokio::test]
async fn a_server_without_keys_answers_only_its_own_pages() {
    let server = Server::start(&[], &[]);
    for version in VERSIONS {
        let from =
            |origin| call().version(version).header("host", "localhost:7").header("origin", origin);
        for origin in ["http://localhost:7", "https://localhost:7"] {
            from(origin).send(&server).await.json();
        }
        for origin in ["http://other.test", "http://localhost:8", "http://localhost", "null", ""] {
            from(origin).send(&server).await.assert_refused(403, "permission_denied", "origin");
        }
    }
}

#[tokio::test]
async fn on_loopback_it_answers_only_under_a_name_for_loopback() {
    let server = Server::start(&[], &[]);
    for version in VERSIONS {
        let under = |host| {
            call().version(version).header("host", host).header("origin", &format!("http://{host}"))
        };
        for host in ["localhost", "LOCALHOST:1", "127.0.0.1:50051", "[::1]:50051"] {
            under(host).send(&server).await.json();
        }
        for host in ["other.test:50051", "localhost.other.test", "127.0.0.1.other.test", "0.0.0.0"]
        {
            for post in [under(host), Post::new("/", "").method("GET").header("host", host)] {
                post.send(&server).await.assert_refused(403, "permission_denied", "host");
            }
        }
    }
}

#[tokio::test]
async fn elsewhere_a_page_needs_a_name_that_no_other_site_can_have() {
    let folder = Folder::with(&[]);
    let path = folder.join("gate.sock");
    let _server = Server::start(&[], &["--listen", &format!("unix:{path}")]);
    for (scheme, host, status) in [
        ("http", "localhost:50051", 200),
        ("http", "192.0.2.7:50051", 200),
        ("https", "gate.test", 200),
        ("http", "gate.test", 403),
    ] {
        let post = call().header("host", host).header("origin", &format!("{scheme}://{host}"));
        let reply = post.send_on(tokio::net::UnixStream::connect(&path).await.unwrap()).await;
        assert_eq!(reply.status, status, "{scheme}://{host}");
    }
}

#[tokio::test]
async fn a_page_gets_no_further_by_speaking_grpc() {
    let server = Server::start(&[], &[]);
    let grpc = call().header("content-type", "application/grpc").header("host", "other.test");
    grpc.clone().send(&server).await.assert_refused(403, "permission_denied", "host");
    let from_a_page = grpc.version(Version::HTTP_2).header("origin", "https://other.test");
    assert_eq!(from_a_page.send(&server).await.headers["grpc-status"], "7");
}

#[tokio::test]
async fn what_a_form_can_send_is_refused_and_no_other_origin_is_given_leave() {
    let server = Server::start(&[], &[]);
    for version in VERSIONS {
        for kind in ["text/plain", "text/plain; application/json", "multipart/form-data", ""] {
            let reply = call().version(version).header("content-type", kind).send(&server).await;
            reply.assert_refused(415, "invalid_argument", "content-type");
        }
    }
    let preflight = call().method("OPTIONS").header("origin", "http://other.test");
    assert_eq!(preflight.send(&server).await.headers.get("access-control-allow-origin"), None);
}

#[tokio::test]
async fn a_server_with_keys_may_have_any_name() {
    let keys = Folder::with(&[]);
    let key = keys.keygen("all", &["--all-tenants"]);
    let server = Server::start(&[], &["--keys", &keys.join("keys.yaml")]);
    call().key(&key).header("host", "gate.test").send(&server).await.json();
}
